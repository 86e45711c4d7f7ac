import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import genkern as gk
import reference
from support import between, close, golden


def test_golden_values():
    given, value = golden("vector_kernels")
    for key, kernel in {
        "polynomial": gk.PolynomialKernel(3),
        "gaussian": gk.GaussianKernel(1.5),
        "laplace": gk.LaplaceKernel(0.7, 1.5),
        "mahalanobis": gk.MahalanobisKernel(given["cov"]),
        "heat": gk.EuclideanHeatKernel(0.5),
    }.items():
        assert between(kernel, given["x"], given["y"]) == close(value[key])
    given, value = golden("all_subsets")
    assert between(gk.AllSubsetsKernel(0.5, 0.8), given["x"], given["y"]) == close(value)
    _, value = golden("gaussian_of_gaussian")
    assert between(gk.GaussianOver(gk.GaussianKernel(1.5), 0.7), [1], [-0.5]) == close(value)
    _, value = golden("laplace_semigroup")
    assert between(gk.GammaKernel(2.5, 2), [0.5], [0.8]) == close(value["gamma"])
    assert between(gk.LevyKernel(0.7), [0.5], [0.8]) == close(value["levy"])


@pytest.mark.parametrize(("dtype", "offset", "rtol"), [("f8", 1e9, 1e-10), ("f4", 1e4, 1e-4)])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_data_far_from_the_origin(rng, dtype, offset, rtol, layout):
    X = (rng.standard_normal((9, 5)) + offset).astype(dtype)
    covariance = (np.eye(5) + 0.3).tolist()
    for kernel in (gk.GaussianKernel(2), gk.LaplaceKernel(), gk.MahalanobisKernel(covariance)):
        assert_allclose(kernel(layout(X)), reference.matrix(kernel, X, X), rtol=rtol)


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_float32_data_whose_squares_leave_its_range(scale):
    X = np.float32([[scale], [2 * scale]])
    assert gk.GaussianKernel(scale)(X)[0, 1] == close(np.exp(-0.5), rel=1e-6)


def test_mahalanobis_follows_column_names(rng):
    frame = pd.DataFrame(rng.standard_normal((9, 3)) * [1, 5, 20], columns=list("abc"))
    kernel = gk.MahalanobisKernel(frame.cov())
    assert_allclose(kernel(frame[list("cab")], frame), kernel(frame.to_numpy()), rtol=1e-10)


@pytest.mark.parametrize(
    ("covariance", "message"),
    [
        (None, "learnt from training samples"),
        (np.ones((2, 2)), "not positive definite; raise ridge"),
        ([[1, 0.5], [0, 1]], "not symmetric"),
        (np.eye(3), "has 2 columns, but covariance has 3"),
    ],
)
def test_bad_covariances(covariance, message):
    with pytest.raises(ValueError, match=message):
        gk.MahalanobisKernel(covariance)(np.eye(2))


def test_an_outlier_does_not_spoil_other_mahalanobis_entries():
    assert gk.MahalanobisKernel(np.eye(1))([[0.0]], [[1e20], [1.0]])[0, 1] == close(np.exp(-1))
