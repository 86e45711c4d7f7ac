import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import genkern as gk
from conformance.cases.series import mixed_lengths
from support import between, close, golden, linux_only, run_python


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


def test_long_and_brief_series_together(rng):
    kernel, X, Y = (
        gk.AutoregressiveKernel(2, alpha=0.3),
        mixed_lengths(rng, 70),
        mixed_lengths(rng, 9),
    )
    primal = gk.AutoregressiveKernel(2, alpha=0.3, dual=False)
    assert_allclose(kernel(X), primal(X), rtol=1e-10)
    assert_allclose(kernel(X, Y), primal(X, Y), rtol=1e-10)
    assert_allclose(kernel.paired(X[:9], Y), primal(X[:9], Y).diagonal(), rtol=1e-10)
    for others in ([], [Y[0][:3]], [np.vstack(Y)]):
        assert_allclose(kernel(others, X), primal(others, X), rtol=1e-10)
        assert_allclose(kernel(X, others), primal(X, others), rtol=1e-10)


def test_a_long_series_changes_no_bit_of_the_other_entries(rng):
    X = [1e3 * rng.standard_normal((6, 30)) for _ in range(5)]
    kernel = gk.AutoregressiveKernel(2, normalize=False)
    beside = kernel.log([*X[:2], rng.standard_normal((100, 30)), *X[2:]])
    assert_array_equal(np.delete(np.delete(beside, 2, 0), 2, 1), kernel.log(X))


@linux_only
@pytest.mark.slow
def test_a_long_series_adds_only_its_own_cost():
    code = """
        import genkern as gk, numpy as np
        from support import cap_address_space
        rng = np.random.default_rng(0)
        X = [rng.standard_normal((length, 200)) for length in [10] * 60 + [400]]
        cap_address_space(2**26)  # the second moments of all 61 take 88 MB
        print(gk.AutoregressiveKernel(2)(X).trace())
    """
    assert float(run_python(code, OMP_NUM_THREADS="1")) == 61
