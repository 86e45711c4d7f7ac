"""Every bandwidth takes "median" and has a gradient, and a useless one gives a warning."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import WhiteKernel
from sklearn.svm import SVC

import genkern as gk
from conformance.cases.lowbow import WORDS
from conformance.cases.transport import whole_counts
from public_estimators import clouds, counts, strings


def texts(rng, n):
    return [rng.choice(WORDS, 9).tolist() for _ in range(n)]


def tables(rng, n):
    return whole_counts(rng, n, masses=[4])


OPEN = [
    (gk.AutoregressiveKernel(t="median"), "t", clouds),
    (gk.AutoregressiveKernel(t="median", normalize=False), "t", clouds),
    (gk.AutoregressiveKernel(t="median", base=gk.GaussianKernel("median")), "base__sigma", clouds),
    (gk.InverseGeneralizedVarianceKernel(beta="median"), "beta", clouds),
    (
        gk.InverseGeneralizedVarianceKernel(1, "median", gk.GaussianKernel("median")),
        "base__sigma",
        clouds,
    ),
    (gk.ContextTreeKernel(2, sigma="median"), "sigma", strings),
    (gk.NorthWestKernel(t="median", orders=2), "t", counts),
    (gk.GeneratingFunctionKernel(t="median"), "t", tables),
    (gk.PermanentKernel(t="median"), "t", tables),
    (gk.AllSubsetsKernel(t="median"), "t", counts),
    (gk.LevyKernel("median"), "t", counts),
    (gk.GammaKernel("median"), "shape", counts),
]
each_open = pytest.mark.parametrize(
    ("kernel", "name", "samples"),
    OPEN,
    ids=lambda v: getattr(v, "__name__", None) or " ".join(str(v).split()),
)


@each_open
def test_the_median_pair_gives_exp_minus_one(kernel, name, samples, rng):
    X = samples(rng, 11)  # an odd number of pairs
    with pytest.raises(NotFittedError, match="GramTransformer"):
        kernel(X)
    K = gk.Normalized(gk.GramTransformer(kernel).fit(X).kernel_)(X)
    assert np.median(K[np.triu_indices(11, 1)]) == pytest.approx(np.exp(-1))


@each_open
def test_the_gradient_is_the_slope(kernel, name, samples, rng):
    X = samples(rng, 6)
    kernel = gk.GramTransformer(kernel).fit(X).kernel_
    matrix, gradient = kernel(X, eval_gradient=True)
    assert name in [parameter.name for parameter in kernel.hyperparameters]
    size = 1e-2 / max(1, np.abs(kernel.log(X)).max())
    for k, step in enumerate(size * np.eye(kernel.n_dims)):
        # Five points, at another step than that of any difference inside the library.
        at = [kernel.clone_with_theta(kernel.theta + m * step)(X) for m in (-2, -1, 1, 2)]
        slope = np.tensordot([1, -8, 8, -1], at, 1) / (12 * size)
        assert_allclose(gradient[..., k], slope, 1e-6, 1e-7 * matrix.max())


def test_a_kernel_that_cannot_fall_so_far_falls_half_way():
    X = np.arange(5.0)[:, None]
    K = gk.Normalized(gk.GramTransformer(gk.AllSubsetsKernel(t="median")).fit(X).kernel_)(X)
    assert K[0, 2] == pytest.approx(0.5**0.5)


def test_the_reciprocal_halves_at_the_median():
    kernel = gk.Reciprocal(gk.divergence.SquaredEuclidean(), "median")
    assert gk.GramTransformer(kernel).fit([[0], [1], [3]]).kernel_.t == 4


def test_the_default_base_of_lowbow_is_tunable(rng):
    X, kernel = texts(rng, 6), gk.LowbowKernel()
    spelt_out = gk.LowbowKernel(gk.GeodesicKernel())
    assert_allclose(kernel(X, eval_gradient=True)[1], spelt_out(X, eval_gradient=True)[1])
    assert kernel.clone_with_theta(np.log([3.0])).base.t == pytest.approx(3)
    assert kernel.base is None


def test_definiteness_follows_the_bandwidth():
    kernel = gk.AutoregressiveKernel()
    assert kernel.definiteness is gk.Definiteness.POSITIVE
    unproved = [kernel.clone_with_theta([-0.3]), gk.AutoregressiveKernel(t="median")]
    unproved += [gk.InverseGeneralizedVarianceKernel(beta=b) for b in (0.3, "median")]
    unproved += [gk.PermanentKernel([[1, 0], [0, 1]], "median")]
    assert {one.definiteness for one in unproved} == {gk.Definiteness.UNKNOWN}
    for one in (
        gk.ContextTreeKernel(sigma="median"),
        gk.NorthWestKernel(t="median"),
        gk.PermanentKernel(t="median"),
    ):
        assert one.definiteness is gk.Definiteness.POSITIVE


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (gk.JensenShannonKernel(1e6), "the identity.*lower t,"),
        (gk.JensenShannonKernel(1e-12), "constant.*raise t,"),
        (gk.GaussianKernel(0.01), "the identity.*raise sigma,"),
        (3 * gk.GaussianKernel(1e9), "constant.*lower kernel__sigma,"),
        (gk.HeatKernel(1e-6), "the identity.*raise t,"),
    ],
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_useless_matrix_names_the_parameter(kernel, message, dtype, rng):
    X = counts(rng, 20).astype(dtype)
    X[1] = X[0]
    for compute in (
        kernel,
        gk.GramTransformer(kernel).fit_transform,
        lambda X: SVC(kernel=kernel).fit(X, np.arange(20) % 2),
    ):
        with pytest.warns(UserWarning, match=message):
            compute(X)


def test_samples_that_are_infinitely_far_apart_are_no_fault_of_the_bandwidth():
    assert (gk.KullbackLeiblerKernel()(np.eye(6)) == np.eye(6)).all()


def test_samples_that_are_all_alike_are_no_fault_of_the_bandwidth():
    assert (gk.JensenShannonKernel()(np.ones((9, 3))) == 1).all()
    assert ((2 * gk.GaussianKernel())(np.ones((9, 3))) == 2).all()
    assert_allclose(gk.ContextTreeKernel(1, alphabet="ac")(["aca"] * 6), 1)


def ragged(rng, y):
    return [
        rng.standard_normal((8 + k % 5, 2)).cumsum(axis=0)
        if c
        else rng.standard_normal((8 + k % 5, 2))
        for k, c in enumerate(y)
    ]


def rows(rng, y):
    return rng.poisson(1 + 9 * np.eye(2)[y]) + 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kernel", "samples"),
    [
        (
            gk.MarginalizedGraphKernel(topology="degree"),
            lambda rng, y: [(nx.cycle_graph, nx.star_graph)[c](4 + k % 3) for k, c in enumerate(y)],
        ),
        (gk.AutoregressiveKernel(t_bounds=(1, 9)), ragged),
        (
            gk.InverseGeneralizedVarianceKernel(beta_bounds=(0.5, 9)),
            lambda rng, y: [rng.normal(3 * c, 1, (5 + k % 4, 2)) for k, c in enumerate(y)],
        ),
        (
            gk.LowbowKernel(),
            lambda rng, y: [["red fox", "blue sea"][c] + " the" * (k % 3) for k, c in enumerate(y)],
        ),
        (gk.JensenShannonKernel("median"), lambda rng, y: sparse.csr_array(rows(rng, y))),
        (
            gk.OnField(gk.GaussianKernel("median"), ["b"]),
            lambda rng, y: pd.DataFrame(rows(rng, y), columns=["a", "b"]),
        ),
    ],
)
def test_any_sample_type_goes_through_a_gaussian_process_by_position(kernel, samples, rng):
    """As the manual has it."""
    y = np.arange(30) % 2
    X, train, test = samples(rng, y), np.arange(20), np.arange(20, 30)

    def pick(positions):
        return (
            [X[k] for k in positions] if isinstance(X, list) else getattr(X, "iloc", X)[positions]
        )

    by_position = gk.Mapped(gk.GramTransformer(kernel).fit(pick(train)).kernel_, pick)
    process = GaussianProcessRegressor(1.0 * by_position + WhiteKernel(0.1)).fit(train, y[train])
    mean, std = process.predict(test, return_std=True)
    assert np.mean(mean.round() == y[test]) >= 0.8
    assert (std > 0).all()
    assert GaussianProcessClassifier(by_position).fit(train, y[train]).score(test, y[test]) >= 0.8
