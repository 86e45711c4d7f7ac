"""What each function declares of itself is true, and it passes the public check."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import genkern as gk
from conformance.catalogue import CASES
from support import allow_empty_rows

pytestmark = allow_empty_rows


def declaring(trait, value=True):
    cases = [c for c in CASES if c.on_rows and getattr(c.function._traits(), trait) == value]
    return pytest.mark.parametrize("case", cases, ids=str)


@declaring("ignores_unused_bins")
def test_unused_bins_and_their_order_change_nothing(case, rng):
    X = case.samples(rng, 6)
    wider = rng.permutation(np.hstack([X, np.zeros((6, 3))]), axis=1)
    assert_allclose(case.function(wider), case.function(X), rtol=1e-10, atol=1e-14)


@declaring("stationary")
def test_a_shift_changes_nothing(case, rng):
    X = case.samples(rng, 6)
    assert_allclose(case.function(X + 3), case.function(X), rtol=1e-10)


@declaring("metric")
def test_the_triangle_inequality_holds(case, rng):
    D = case.function(case.samples(rng, 30))
    assert not D.diagonal().any()
    assert (D[:, None] <= D[:, :, None] + D + 1e-12).all()


@declaring("signed", False)
def test_negative_values_are_refused(case, rng):
    with pytest.raises(ValueError, match="negative"):
        case.function(-1 - case.samples(rng, 3))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_parameter_with_bounds_is_declared_tunable(case):
    bounded = {n[:-7] for n in case.function.get_params(deep=False) if n.endswith("_bounds")}
    declared = {one.name for one in case.function._tunables() if not one.prefix}
    if isinstance(case.function, gk.WeisfeilerLehmanKernel):
        declared -= {"base", "normalize"}  # which share the bounds of n_iter
    assert declared == {
        name for name in bounded if (name, getattr(case.function, name)) != ("sigma", None)
    }


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_public_check_passes(case, rng):
    assert gk.check_kernel(case.function, case.samples(rng, 6)) is None
