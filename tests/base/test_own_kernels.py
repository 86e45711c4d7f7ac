"""Users' kernels work where ours do, and check_kernel finds their faults."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import genkern as gk
from genkern import divergence as gd


class Bell(gk.CustomKernel):
    declared, takes = "infinitely_divisible", "vectors"

    def __init__(self, width=1.0):
        self.width = width

    @property
    def tunable(self):
        return {"width": (1e-5, 1e5)}

    def matrix(self, X, Y):
        return np.exp(-cdist(X, Y, "sqeuclidean") / (2 * self.width**2))


class BellWithGradient(Bell):
    def gradient(self, name, X, Y):
        return self.matrix(X, Y) * cdist(X, Y, "sqeuclidean") / self.width**3


class RareLetters(gk.CustomKernel):
    declared = "positive"

    def __init__(self, power=1.0):
        self.power = power

    def fit(self, X, y=None):
        self.weights_ = {c: sum(c in x for x in X) ** -self.power for c in "".join(X)}
        return self

    def pair(self, a, b):
        return sum(self.weights_.get(c, 1) for c in sorted(set(a) & set(b)))


class LengthGap(gd.CustomDivergence):
    declared = "negative"

    def pair(self, a, b):
        return abs(len(a) - len(b))


WORDS = ["red", "reed", "deer", "dread", "sky", "yolks", "silky", "kiss"]
LABELS = [0] * 4 + [1] * 4


@pytest.mark.parametrize("kind", [Bell, BellWithGradient])
def test_a_gaussian_process_tunes_it_as_it_does_its_own(kind, rng):
    X = rng.random((20, 1))
    y = np.sin(6 * X[:, 0])
    kernels = kind(0.3), RBF(0.3)
    assert_allclose(*(k(X, eval_gradient=True)[1] for k in kernels), rtol=0, atol=1e-9)
    ours, theirs = (GaussianProcessRegressor(k, alpha=1e-3).fit(X, y) for k in kernels)
    assert ours.kernel_.width == pytest.approx(theirs.kernel_.length_scale, rel=1e-4)


def test_rows_arrive_checked_and_matched_by_name(rng):
    X = pd.DataFrame(rng.random((5, 3)), columns=list("abc"))
    expected = gk.GaussianKernel()(X)
    assert_allclose(Bell()(X, X[list("cab")]), expected)
    assert_allclose(Bell()(sparse.coo_array(X.to_numpy()), X.to_numpy().tolist()), expected)
    assert Bell()(X.astype(np.float32)).dtype == np.float32
    with pytest.raises(ValueError, match="row 0, column 1"):
        Bell()([[0, np.nan]])
    with pytest.raises(ValueError, match="X has 1 columns and Y has 3"):
        Bell()([[0]], X)


def test_it_is_fitted_on_each_fold_and_searched():
    kernel = RareLetters()
    with pytest.raises(NotFittedError, match="GramTransformer"):
        kernel(WORDS)
    model = make_pipeline(gk.GramTransformer(gk.Normalized(kernel)), SVC(kernel="precomputed"))
    grid = {"gramtransformer__kernel__kernel__power": [0.5, 1.0]}
    search = GridSearchCV(model, grid, cv=2, error_score="raise").fit(WORDS, LABELS)
    assert search.predict(["redder", "sly"]).tolist() == [0, 1]
    assert not hasattr(kernel, "weights_")
    fitted = pickle.loads(pickle.dumps(gk.GramTransformer(kernel).fit(["ab", "ac"])))
    assert_array_equal(fitted.transform(["ab"]), [[1.5, 0.5]])


def test_it_works_in_the_algebra_and_on_large_data(rng):
    X = rng.random((300, 2))
    assert_allclose((2 * Bell() ** 0.5)(X), 2 * gk.GaussianKernel(2**0.5)(X))
    assert_allclose(gk.gram_operator(Bell(), X) @ X, gk.GaussianKernel()(X) @ X)
    Z = gk.Nystroem(Bell(), 30, random_state=0).fit_transform(X)
    assert_allclose(Z @ Z.T, Bell()(X), atol=1e-5)
    assert gk.nearest_neighbors(LengthGap(), ["abcde"], WORDS, 1)[1].tolist() == [[3]]
    assert gk.compare_kernels([RareLetters()], WORDS, LABELS, cv=2, inner_cv=2)[0].score == 1


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_right_kernels_pass(rng, dtype):
    for kernel in (Bell(), BellWithGradient(0.5)):
        assert gk.check_kernel(kernel, rng.random((70, 3)).astype(dtype)) is None
    for function in (RareLetters(), LengthGap(), gk.Exponential(LengthGap(), "median")):
        assert gk.check_kernel(function, WORDS) is None


class Lopsided(Bell):
    def matrix(self, X, Y):
        return super().matrix(X, Y + 0.1)


class Peeking(Bell):
    def matrix(self, X, Y):
        return super().matrix(X / X.max(), Y / Y.max())


class Boxed(Bell):
    declared = "positive"

    def matrix(self, X, Y):
        return 1.0 * (cdist(X, Y) < 0.5 * self.width)


class Noisy(Bell):
    def matrix(self, X, Y):
        return super().matrix(X, Y) * (1 + 1e-3 * np.random.default_rng().random())


class Steep(BellWithGradient):
    def gradient(self, name, X, Y):
        return 2 * super().gradient(name, X, Y)


class Precomputing(Bell):
    def __init__(self, width=1.0):
        self.width, self._rate = width, 1 / width


class InTheLogarithm(BellWithGradient):
    def gradient(self, name, X, Y):
        return self.width * super().gradient(name, X, Y)


class FittedWidth(Bell):
    def fit(self, X, y=None):
        self.scale_ = self.width * X.std()

    def matrix(self, X, Y):
        return np.exp(-cdist(X, Y) / self.scale_)


class TwoMinds(Bell):
    def pair(self, a, b):
        return 2


class Shuffling(gk.CustomKernel):
    def pair(self, a, b):
        a.sort()
        return 1


@pytest.mark.parametrize(
    ("kind", "check"),
    [
        (Lopsided, "symmetry"),
        (Peeking, "independence"),
        (Boxed, "definiteness"),
        (Noisy, "repeatable"),
        (Steep, "gradient"),
        (Precomputing, "parameters"),
        (InTheLogarithm, "gradient"),
        (FittedWidth, "tunables"),
        (lambda: Bell(1e-9), "tunables"),
        (TwoMinds, "pair_and_matrix"),
        (Shuffling, "input"),
    ],
)
def test_each_fault_is_named(kind, check, rng):
    with pytest.raises(AssertionError, match=f"- {check}: "):
        gk.check_kernel(kind(), rng.random((70, 2)))


def test_mistakes_in_a_class_are_named():
    with pytest.raises(TypeError, match=r"pair\(a, b\) or matrix\(X, Y\)"):
        gk.CustomKernel()(WORDS)
    with pytest.raises(TypeError, match="has a parameter theta"):
        type("Angle", (Bell,), {"__init__": lambda self, theta: None})
    with pytest.raises(TypeError, match="name that attribute declared"):
        type("Claiming", (Bell,), {"definiteness": "positive"})
    with pytest.raises(ValueError, match="tunable names 'wdth'"):
        type("Mistyped", (Bell,), {"tunable": {"wdth": (1, 2)}})()([[1]], eval_gradient=True)


class Weighted(gk.CustomKernel):
    takes = "vectors"

    def __init__(self, lambda_=1.0):
        self.lambda_, self.weights_ = lambda_, None

    def fit(self, X, y=None):
        self.weights_ = X.mean(axis=0) ** self.lambda_
        return self

    def matrix(self, X, Y):
        return X * self.weights_ @ Y.T


def test_what_is_learnt_stays_with_its_columns_and_its_parameters():
    X = pd.DataFrame({"a": [1.0, 3], "b": [10.0, 30]})
    fitted = gk.GramTransformer(Weighted()).fit(X).kernel_
    assert fitted(X[["b", "a"]])[0, 1] == fitted(X)[0, 1] == 2 * 3 + 20 * 300
    again = gk.GramTransformer(fitted).fit(2 * X).kernel_
    assert_array_equal(again.weights_, [2, 20])
    again = gk.GramTransformer(fitted.set_params(lambda_=2.0)).fit(X).kernel_
    assert_array_equal(again.weights_, [4, 400])
    assert Weighted().fit(X.to_numpy())(X)[0, 1] == 6006


def test_a_difference_suits_float32(rng):
    class Narrow(Bell):
        def matrix(self, X, Y):
            return super().matrix(X, Y).astype(X.dtype)

    X = rng.random((9, 2)).astype(np.float32)
    assert_allclose(*(k(X, eval_gradient=True)[1] for k in (Narrow(), RBF())), rtol=0, atol=1e-4)


def test_wrappers_take_divergences(rng):
    X, js = rng.random((6, 4)), gd.JensenShannon()
    for wrapped, expected in [
        (gk.Cached(js), js(X)),
        (gk.Mapped(kernel=js, transform=np.sqrt), js(np.sqrt(X))),
        (gk.OnField(js, [0, 2]), js(X[:, [0, 2]])),
    ]:
        assert isinstance(wrapped, gd.Divergence)
        assert not isinstance(wrapped, gk.Kernel)
        assert_allclose(gk.Exponential(wrapped)(X), np.exp(-expected))
        assert_array_equal(gk.nearest_neighbors(wrapped, X, X, 2)[1], expected.argsort()[:, :2])
    with pytest.raises(TypeError, match="must be a genkern kernel"):
        gk.Cached(gk.LinearKernel()).set_params(kernel=js)(X)


HMM = gk.models.CategoricalHMM(2)
COIN = gk.models.CategoricalHMM.from_parameters([1], [[1]], [[0.5, 0.5]], alphabet="ab")
ROWS, STRINGS = [[1, 2], [3, 1], [0, 4], [1, 1]], ["abab", "abba", "bbab", "aaab"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("kernel", "X"),
    [
        (gk.JensenShannonKernel("median"), ROWS),
        (gk.MahalanobisKernel(), ROWS),
        (gk.Exponential(gd.FunctionDivergence(np.subtract), "median") + 1, [1, 2, 4, 9]),
        (gk.ContextTreeKernel(1), STRINGS),
        (gk.MarginalizationKernel(HMM), STRINGS),
        (gk.MarginalizedCountKernel(HMM), STRINGS),
        (gk.FisherKernel(HMM), STRINGS),
        (gk.FisherKernel(HMM, form="top"), STRINGS),
        (gk.FisherKernel(COIN, "full"), STRINGS),
        (gk.FisherKernel(COIN, "full", n_draws=20), STRINGS),
        (gk.FisherKernel(COIN, sigma="median"), STRINGS),
        (gk.LowbowKernel(smoothing=0.1), STRINGS),
        (gk.LowbowKernel(gk.AllSubsetsKernel()), STRINGS),
        (gk.MultiresolutionKernel(gk.ChiSquaredKernel(), gk.ContextHistograms(1)), STRINGS),
        (gk.Mapped(gk.LinearKernel(), gk.SegmentHistograms(1)), STRINGS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_whatever_is_unlearnt_raises_not_fitted(kernel, X):
    for use in (kernel, kernel.diag, lambda X: list(gk.gram_blocks(kernel, X))):
        with pytest.raises(NotFittedError, match="GramTransformer"):
            use(X)
    assert gk.GramTransformer(kernel).fit_transform(X, [0, 1, 0, 1]).shape == (4, 4)
