import numpy as np
from numpy.testing import assert_allclose

import genkern as gk
from support import between, close, golden


def test_wide_series_take_the_dual_form_unasked(rng):
    X = [rng.standard_normal((4, 200_000)) / 400 for _ in range(2)]
    pooled = np.linalg.qr(np.vstack(X).T, mode="r").T  # the same inner products in 8 columns
    assert_allclose(
        gk.AutoregressiveKernel()(X),
        gk.AutoregressiveKernel()([pooled[:4], pooled[4:]]),
        rtol=1e-10,
    )


def test_golden_value():
    given, value = golden("autoregressive_phi")
    assert between(
        gk.AutoregressiveKernel(2, normalize=False).log, given["x"], given["y"]
    ) == close(-value)
