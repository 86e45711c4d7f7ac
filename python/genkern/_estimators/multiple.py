"""Multiple kernel learning."""

import operator
import warnings
from collections.abc import Mapping
from functools import reduce
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, SVR
from sklearn.utils.multiclass import check_classification_targets

from genkern._base import Kernel, checks
from genkern._estimators.base import Shared
from genkern._estimators.gram_transformer import GramTransformer
from genkern._estimators.on_gram import OnGram
from genkern._input.columns import check_row_order
from genkern._input.matrices import symmetric_matrix
from genkern._input.targets import centered_targets, class_codes, per_sample, quantities
from genkern._selection.alignment import best_aligned_weights
from genkern._selection.matrices import as_kernel, centered_rows, feature_variance
from genkern._spectral.eigen import Matrix, centered

_Self = TypeVar("_Self", bound="_MultipleKernel")


class _MultipleKernel(OnGram):
    kernels: Any
    method: str
    p: float
    C: float
    max_iter: int
    tol: float

    def _solver(self) -> Any:
        raise NotImplementedError

    def _targets(self, y: NDArray[Any]) -> Matrix:
        """Checks `y`, and returns its centred form."""
        raise NotImplementedError

    def _expansions(self, solver: Any) -> Matrix:
        """For each function that the solver fitted, a row of weights on the support vectors."""
        return np.asarray(solver.dual_coef_)

    def _gain(self, rows: Matrix, y: NDArray[Any]) -> float:
        """The linear part of the dual objective, from the expansions and their targets."""
        return float(np.abs(rows).sum())

    def _functions(self) -> list[Any]:
        kernels = self.kernels.values() if isinstance(self.kernels, Mapping) else self.kernels
        return list(kernels) if isinstance(self.kernels, list | tuple | Mapping) else []

    def set_params(self: _Self, **parameters: Any) -> _Self:
        """One kernel's are named by its position or key, as in ``kernels__0__t``."""
        nested = {n: parameters.pop(n) for n in list(parameters) if n.startswith("kernels__")}
        super().set_params(**parameters)
        keys = self.kernels if isinstance(self.kernels, Mapping) else range(len(self._functions()))
        members = dict(zip(map(str, keys), self._functions(), strict=True))
        for name, value in nested.items():
            key, _, rest = name.removeprefix("kernels__").partition("__")
            if key not in members or not rest:
                raise ValueError(f"{name} names no parameter of the kernels {list(members)}")
            members[key].set_params(**{rest: value})
        return self

    def _checked_kernels(self) -> list[Kernel]:
        if not self._functions():
            raise ValueError(f"kernels must be a nonempty list of kernels, got {self.kernels!r}")
        return [as_kernel(k, f"kernels[{i}]") for i, k in enumerate(self._functions())]

    def fit(self: _Self, X: Any, y: Any) -> _Self:
        """Learn what the kernels left open, their weights and the support vector machine."""
        kernels, solver = self._checked_kernels(), self._solver()
        method = checks.option("method", self.method, ("alignment", "pnorm"))
        checks.real("p", self.p, low=1)
        checks.positive("tol", self.tol)
        checks.integer("max_iter", self.max_iter, low=1)
        check_row_order(y, "y", X)
        y = per_sample(y, len(GramTransformer(kernels[0])._training_samples(X, kernels[0])))
        targets = self._targets(y)

        fitted, scales, means, matrices = [], [], [], []
        shared: Shared = {}
        for index, kernel in enumerate(kernels):
            gram = GramTransformer(kernel)
            name, copies = f"the matrix of kernels[{index}]", len(kernels) - index + 3
            matrix = symmetric_matrix(gram._fit_to_matrix(X, y, shared), name, copies=copies)
            variance = feature_variance(matrix)
            fitted.append(gram.kernel_)
            scales.append(1 / variance if variance else 0.0)
            means.append(matrix.mean(axis=0) * scales[-1])
            matrices.append(centered(matrix) * scales[-1])
        if not any(scales):
            raise ValueError("every kernel is constant on the training samples; choose others")

        weights, self.n_iter_ = self._unit(np.sign(scales)), 1
        if method == "pnorm":
            weights = self._alternate(solver, matrices, y, weights)
        elif (aligned := best_aligned_weights(matrices, targets)).any():
            weights = self._unit(aligned)
        solver.fit(_combined(weights, matrices), y)
        # Plain arrays, since a pickled solver may not load in a later scikit-learn.
        self._support, self._intercepts = solver.support_, solver.intercept_
        self._coefficients = self._expansions(solver)
        self._means = _combined(weights, means)
        terms = [k * float(c) for k, c in zip(fitted, weights * scales, strict=True) if c > 0]
        gram = GramTransformer(_total(terms))
        gram._keep_training_set(X, y, shared)
        self.kernel_ = self._keep(gram)
        self.weights_ = weights
        return self

    def _unit(self, weights: Matrix) -> Matrix:
        weights = weights / weights.max()
        return np.asarray(weights / np.linalg.norm(weights, self.p))

    def _alternate(self, solver: Any, matrices: list[Matrix], y: Any, weights: Matrix) -> Matrix:
        lowest = np.inf
        for iteration in range(self.max_iter):
            self.n_iter_ = iteration + 1
            solver.fit(_combined(weights, matrices), y)
            rows, support = self._expansions(solver), np.ix_(solver.support_, solver.support_)
            squares = [np.vdot(rows @ matrix[support], rows) for matrix in matrices]
            objective = self._gain(rows, y[solver.support_]) - weights @ squares / 2
            if objective >= lowest:  # exact steps descend, so the solver's precision is reached
                return weights
            lowest = objective
            # An indefinite kernel can give a negative square, and then drops out.
            norms = weights * np.sqrt(np.maximum(squares, 0))
            if not norms.any():  # the fitted function is a constant, whatever the weights
                return weights
            previous, weights = weights, self._unit(norms ** (2 / (self.p + 1)))
            if np.abs(weights - previous).max() < self.tol:
                return weights
        warnings.warn(
            f"the weights did not settle in {self.max_iter} steps; raise max_iter or tol",
            ConvergenceWarning,
            stacklevel=3,
        )
        return weights

    def _outputs(self, X: Any) -> Matrix:
        """A column for each function that the solver fitted."""
        rows = centered_rows(self._rows(X), self._means)
        return np.asarray(rows[:, self._support] @ self._coefficients.T + self._intercepts)


def _total(terms: list[Kernel]) -> Kernel:
    """Summed in groups, since a chain of hundreds of sums is deeper than Python recurses."""
    sums = [reduce(operator.add, terms[start : start + 16]) for start in range(0, len(terms), 16)]
    return sums[0] if len(sums) == 1 else _total(sums)


def _combined(weights: Matrix, arrays: list[Matrix]) -> Matrix:
    return np.asarray(sum(weight * array for weight, array in zip(weights, arrays, strict=True)))


class MultipleKernelClassifier(ClassifierMixin, _MultipleKernel):
    """A support vector classifier on a learnt, nonnegative sum of kernels.

    Each kernel is first scaled to unit variance in its feature space, so that the centred matrices
    have equal traces. Several classes are told apart one against one, with shared weights.

    Parameters
    ----------
    kernels : list or dict of Kernel
        Use `OnField` for kernels on different fields of a sample. A divergence stands for
        ``Exponential(divergence, "median")``.
    method : {"alignment", "pnorm"}, default="alignment"
        The sum of greatest centred alignment (Cortes, Mohri and Rostamizadeh 2012), or the one of
        greatest margin, by alternating with the solver (Kloft et al. 2011).
    p : float, default=1.0
        The weights have unit p-norm, for ``p >= 1``. With "pnorm", 1 favours few kernels and a
        large `p` equal weights.
    C : float, default=1.0
    class_weight : dict or "balanced", optional
        As in ``SVC``.
    max_iter : int, default=200
    tol : float, default=1e-3
        "pnorm" stops when no weight moves by this much, or the objective no longer falls.

    Attributes
    ----------
    weights_ : ndarray of shape (n_kernels,)
        Of the scaled kernels; 0 for one that is constant.
    kernel_ : Kernel
        The learnt sum, which can be called directly.
    classes_ : ndarray
    n_iter_ : int

    See Also
    --------
    MultipleKernelRegressor : Learns a sum of kernels, for a quantity.
    KernelClassifier : A classifier that tunes its kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> X = [{"size": size, "noise": noise} for size in (0, 1, 5, 6) for noise in (0, 1)]
    >>> kernels = [gk.OnField(gk.LinearKernel(), field) for field in ("size", "noise")]
    >>> model = gk.MultipleKernelClassifier(kernels).fit(X, ["small"] * 4 + ["large"] * 4)
    >>> model.weights_.round(3)
    array([1., 0.])
    """

    def __init__(
        self,
        kernels: Any,
        method: str = "alignment",
        *,
        p: float = 1.0,
        C: float = 1.0,
        class_weight: Any = None,
        max_iter: int = 200,
        tol: float = 1e-3,
    ) -> None:
        self.kernels = kernels
        self.method = method
        self.p = p
        self.C = C
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.tol = tol

    def _solver(self) -> Any:
        C = checks.positive("C", self.C)
        return SVC(kernel="precomputed", C=C, class_weight=self.class_weight)

    def _targets(self, y: NDArray[Any]) -> Matrix:
        check_classification_targets(y)
        self.classes_, codes = class_codes(y)
        return centered_targets(codes, regression=False)

    def _expansions(self, solver: Any) -> Matrix:
        # libsvm keeps, for each support vector, a coefficient against each of the other classes.
        owners = np.repeat(np.arange(len(self.classes_)), solver.n_support_)
        dual = solver.dual_coef_
        pairs = combinations(range(len(self.classes_)), 2)
        return np.array([dual[j - 1] * (owners == i) + dual[i] * (owners == j) for i, j in pairs])

    def decision_function(self, X: Any) -> Matrix:
        """As in ``SVC``: one value for two classes, else a column for each."""
        outputs = self._outputs(X)
        if len(self.classes_) == 2:
            return outputs[:, 0]
        votes, margins = self._tally(outputs)
        # The margins break ties, and are too small to outweigh a vote.
        return np.asarray(votes + margins / (3 * (np.abs(margins) + 1)))

    def predict(self, X: Any) -> NDArray[Any]:
        """The class that wins most of its pairings."""
        outputs = self._outputs(X)
        # For two classes, SVC's sign is the other way round.
        votes, _ = self._tally(-outputs if len(self.classes_) == 2 else outputs)
        return np.asarray(self.classes_[votes.argmax(axis=1)])

    def _tally(self, outputs: Matrix) -> tuple[Matrix, Matrix]:
        """The votes and the summed margins of each class."""
        size = len(self.classes_)
        first, second = (np.eye(size)[side] for side in np.triu_indices(size, 1))
        return (outputs > 0) @ first + (outputs <= 0) @ second, outputs @ (first - second)


class MultipleKernelRegressor(RegressorMixin, _MultipleKernel):
    """Support vector regression on a learnt, nonnegative sum of kernels.

    `C` and `epsilon` are those of ``SVR``, in the units of `y`. The other parameters and the
    attributes are those of `MultipleKernelClassifier`.

    Parameters
    ----------
    kernels : list or dict of Kernel
        Use `OnField` for kernels on different fields of a sample. A divergence stands for
        ``Exponential(divergence, "median")``.
    method : {"alignment", "pnorm"}, default="alignment"
        The sum of greatest centred alignment (Cortes, Mohri and Rostamizadeh 2012), or the one of
        greatest margin, by alternating with the solver (Kloft et al. 2011).
    p : float, default=1.0
        The weights have unit p-norm, for ``p >= 1``. With "pnorm", 1 favours few kernels and a
        large `p` equal weights.
    C : float, default=1.0
        The penalty on errors, as in scikit-learn's ``SVR``.
    epsilon : float, default=0.1
        Errors below it cost nothing. It is in the units of `y`.
    max_iter : int, default=200
    tol : float, default=1e-3
        "pnorm" stops when no weight moves by this much, or the objective no longer falls.

    See Also
    --------
    MultipleKernelClassifier : Learns a sum of kernels, for classes.
    KernelRegressor : A regressor that tunes its kernel, with error bars.

    Examples
    --------
    >>> import genkern as gk
    >>> X, y = [[i] for i in range(10)], [i / 10 for i in range(10)]
    >>> model = gk.MultipleKernelRegressor([gk.LinearKernel(), gk.GaussianKernel()])
    >>> model.fit(X, y).weights_.round(2)
    array([1., 0.])
    """

    def __init__(
        self,
        kernels: Any,
        method: str = "alignment",
        *,
        p: float = 1.0,
        C: float = 1.0,
        epsilon: float = 0.1,
        max_iter: int = 200,
        tol: float = 1e-3,
    ) -> None:
        self.kernels = kernels
        self.method = method
        self.p = p
        self.C = C
        self.epsilon = epsilon
        self.max_iter = max_iter
        self.tol = tol

    def _solver(self) -> Any:
        epsilon = checks.real("epsilon", self.epsilon, low=0)
        return SVR(kernel="precomputed", C=checks.positive("C", self.C), epsilon=epsilon)

    def _gain(self, rows: Matrix, y: NDArray[Any]) -> float:
        return float(rows[0] @ y) - self.epsilon * super()._gain(rows, y)

    def _targets(self, y: NDArray[Any]) -> Matrix:
        if len(y) < 2:
            raise ValueError("fit needs two samples or more, got 1 sample")
        return centered_targets(quantities(y), regression=True)

    def predict(self, X: Any) -> Matrix:
        """A number for each sample."""
        return self._outputs(X)[:, 0]
