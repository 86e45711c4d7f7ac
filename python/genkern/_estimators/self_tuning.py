"""What `KernelClassifier` and `KernelRegressor` share: tuning, a solver, and the scores."""

import warnings
from abc import ABCMeta, abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Kernel, Pairwise, checks
from genkern._base.degenerate import warn_if_degenerate
from genkern._base.parameters import Versioned
from genkern._base.rows import EmptyRowWarning
from genkern._estimators.base import samples_for
from genkern._estimators.training_set import (
    Labelled,
    TrainingSet,
    in_memory,
    is_partitioned,
    read_weights,
)
from genkern._estimators.tuning import Trial, symmetrized, tune
from genkern._input.columns import check_row_order
from genkern._input.containers import is_indexed, partitioned_index
from genkern._input.samples import Samples
from genkern._input.targets import per_sample
from genkern._runtime.callers import warn
from genkern._runtime.memory import available_bytes
from genkern._runtime.progress import progress_bar
from genkern._selection.bandwidths import BandwidthSearch
from genkern._selection.matrices import as_kernel
from genkern._selection.ridge_path import Indices
from genkern._solvers.conjugate import by_conjugate_gradients
from genkern._solvers.direct import by_cholesky, by_eigenvalues
from genkern._solvers.nystroem import by_nystroem
from genkern._solvers.problem import IndefiniteError, Loss, Problem, Solution
from genkern._solvers.sources import SUBSET, Source, times, values_between
from genkern._spectral.eigen import EIGH_COPIES, Matrix
from genkern._streaming.lazy import LazyMatrix
from genkern._streaming.reference import ReferenceSet

TUNING_SAMPLES = 1000, 2000
"""A third of the samples tune the kernel, but no fewer and no more than these."""
DIRECT_SAMPLES = 20_000
EXACT_SAMPLES = 100_000
_REPAIRED_SAMPLES = 8000
_LEARNING_SAMPLES = 20_000
_NEGLIGIBLE = 1e-3


class SelfTuning(Versioned, BaseEstimator, metaclass=ABCMeta):
    kernel: Any
    alpha: float | None
    solver: str
    n_landmarks: int
    tol: float
    max_iter: int
    random_state: Any
    _caution = 0.0
    """What a doubling of a rate of decay must gain, in the units of the loss."""
    _typical: tuple[float, float]
    """The size of a score, and of a value of the kernel, among the training samples."""

    @abstractmethod
    def _read_target(self, y: Any, weights: Matrix) -> tuple[NDArray[Any], Matrix, Any]:
        """Its numeric form, the weights that follow from it, and its form for a kernel's `fit`."""

    @abstractmethod
    def _columns(self, y: NDArray[Any]) -> Matrix:
        """What ridge regression is fitted to."""

    @abstractmethod
    def _loss_on(self, labelled: Labelled) -> Loss: ...

    @abstractmethod
    def _finish(self, solution: Solution, probed: Labelled, trial: Trial, tuned: Indices) -> None:
        """`probed` goes with the held-out predictions, and `tuned` are the trial's samples."""

    def _strata(self, y: NDArray[Any]) -> Indices | None:
        return None

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
        self.__dict__.pop("_dual", None)  # so that a fit that fails leaves no mixed model
        search = BandwidthSearch(symmetrized(as_kernel(self.kernel, "kernel")))
        wanted, random = self._checked_solver(), check_random_state(self.random_state)
        kernel = search.with_bandwidths(1.0)
        data = self._training_set(X, kernel, y=y, sample_weight=sample_weight, groups=groups)
        solver = _solver_for(data.size) if wanted == "auto" else wanted
        # What is learnt, such as an alphabet, must cover every sample that is kept.
        known = data.draw(_LEARNING_SAMPLES if solver == "nystroem" else data.size, random)[0]
        samples = data.source.take(known)
        if is_partitioned(X):
            samples_for(self, samples.data, kernel, reset=True)
        kernel = data.learnt(kernel, samples, known)
        if solver == "direct" or data.size <= TUNING_SAMPLES[0]:
            data = data.without_copies(samples, known, rows=kernel._traits().rows)
        del samples
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyRowWarning)  # given once, with the user's own rows
            count = int(np.clip(data.size // 3, *TUNING_SAMPLES))
            tuned, factors = data.draw(count, random, self._strata(data.y))
            subset = data.labelled(tuned, factors)
            trial = self._tune(search, kernel, data, tuned, subset)

            def labelled(at: Indices) -> Labelled:
                if len(at) > len(tuned):
                    return data.labelled(at)
                some = data.labelled(at, factors[np.searchsorted(tuned, at)])
                # Fewer than all were held out at once, and not a group at a time.
                return some if len(at) == len(tuned) else replace(some, groups=None)

            problem = Problem(
                trial.kernel,
                data.source,
                lambda indices: self._columns(data.y[indices]),
                data.weights,
                data.groups,
                trial.alpha,
                trial.variance or 1.0,
                None if self.alpha else lambda at: self._loss_on(labelled(at)),
                tuned,
            )
            solution = self._solve(solver, problem, trial, random)
        if not len(solution.probes):
            solution = replace(solution, probes=tuned, held_out=trial.held_out)
        self._finish(solution, labelled(solution.probes), trial, tuned)
        self._keep(solution, trial)
        if not self.exact_ and wanted != "nystroem":
            cause = (
                "there are too many samples" if solver == "nystroem" else "the kernel is indefinite"
            )
            warn(
                f"the answer is approximate: {cause} for an exact one, so it is a sum over "
                f"{len(self._library):,} landmarks; raise n_landmarks to come closer, and set "
                "solver='nystroem' to accept this without a warning"
            )

    def _checked_solver(self) -> str:
        if self.alpha is not None:
            checks.positive("alpha", self.alpha)
        checks.integer("n_landmarks", self.n_landmarks, low=2)
        checks.positive("tol", self.tol, high=1)
        checks.integer("max_iter", self.max_iter, low=1)
        return checks.option("solver", self.solver, ("auto", "direct", "cg", "nystroem"))

    def _training_set(self, X: Any, kernel: Kernel, **given: Any) -> TrainingSet:
        given = {name: in_memory(values) for name, values in given.items()}
        if is_partitioned(X):
            source = _on_cluster(X)
            # Dask may have sorted its rows.
            X = partitioned_index(X) if any(map(is_indexed, given.values())) else []
        else:
            source = Source(samples_for(self, X, kernel, reset=True))
        for name, values in given.items():
            check_row_order(values, name, X)
        if source.size == 0:
            raise ValueError("X has 0 samples; fit needs at least two")
        weights = read_weights(given["sample_weight"], source.size)
        y, weights, labels = self._read_target(given["y"], weights)
        if (groups := given["groups"]) is not None:
            groups = np.unique(per_sample(groups, source.size, "groups"), return_inverse=True)[1]
        return TrainingSet(source, y, labels, weights, groups)

    def _tune(
        self,
        search: BandwidthSearch,
        kernel: Kernel,
        data: TrainingSet,
        tuned: Indices,
        subset: Labelled,
    ) -> Trial:
        if len(tuned) < 2:
            raise ValueError("X has 1 sample that is distinct and has a weight; fit needs two")
        if subset.groups is not None and np.ptp(subset.groups) == 0:
            raise ValueError("groups has one value, so no group can be held out; leave it out")
        samples = Samples(data.source.take(tuned).data, SUBSET)
        targets = Labelled(self._columns(subset.y), data.weights[tuned], subset.groups)
        trial = tune(
            search,
            kernel,
            samples,
            data.labels[tuned],
            targets,
            self.alpha,
            self._loss_on(subset),
            self._caution,
        )
        if trial.variance:
            call = Call(samples, samples, store=search.store)
            warn_if_degenerate(trial.kernel, call, values_between(trial.kernel, call), tuned=True)
        else:
            warn(
                f"{trial.kernel!r} tells no two training samples apart, so every prediction is the "
                "same; check the samples, and normalise a kernel whose values underflow"
            )
        search.store.clear()
        return trial

    def _solve(
        self, solver: str, problem: Problem, trial: Trial, random: np.random.RandomState
    ) -> Solution:
        size, self.solver_, self.repair_ = problem.source.size, solver, trial.repair
        if solver == "direct" and size == len(trial.held_out):
            scale, y = problem.variance, problem.targets(problem.everyone)
            dual, intercept = trial.path.solve(
                y, max(trial.alpha / scale, 10 * trial.path.rounding)
            )
            return Solution(
                trial.samples, dual / scale, intercept, trial.alpha, problem.tuned, trial.held_out
            )
        try:
            if solver == "direct" and not trial.repair:
                return by_cholesky(problem)
            if solver == "cg" and not trial.repair:
                return by_conjugate_gradients(problem, self.tol, self.max_iter, random)
        except IndefiniteError:
            self.repair_ = "clip"
        fits = size <= _REPAIRED_SAMPLES and 16 * EIGH_COPIES * size**2 < available_bytes()
        if solver == "direct" and (fits or self.solver != "auto"):
            return by_eigenvalues(problem, flip=trial.repair == "flip")
        self.solver_, self.repair_ = "nystroem", self.repair_ and "flip"
        return by_nystroem(problem, self.n_landmarks, random)

    def _keep(self, solution: Solution, trial: Trial) -> None:
        self.kernel_, self.alpha_ = trial.kernel, solution.alpha
        # The bandwidth of a divergence's Exponential is no parameter of the divergence.
        prefix = "kernel__" if isinstance(self.kernel, Kernel) else ""
        self.best_params_ = {prefix + name: value for name, value in trial.settings.items()}
        self.best_params_["alpha"] = solution.alpha
        self.exact_ = self.solver_ != "nystroem"
        self.n_iter_, self.residual_ = max(1, solution.n_products), solution.residual
        self._library = ReferenceSet(trial.kernel, solution.samples.data)
        self.X_fit_ = self._library._samples.data
        self._dual, self._intercept = np.asfortranarray(solution.dual), solution.intercept
        self._typical = float(np.ptp(solution.held_out)), trial.variance

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_dual")

    def _over(self, X: Any, method: str, **options: Any) -> Any:
        """The result of a method that takes samples in memory."""
        check_is_fitted(self)
        if not is_partitioned(X):
            return getattr(self, method)(X, **options)
        parts = _on_cluster(X).map(_call, (self, method, options), lambda _: None)
        return np.concatenate([part for _, part in parts])

    def _scores(self, X: Any, *, warn_of_strangers: bool = True) -> Matrix:
        """Of the ridge regression. The matrix against the training samples is never held."""
        samples = samples_for(self, X, self.kernel_, reset=False)
        matrix = LazyMatrix(self.kernel_, Call(samples, self._library._samples), own_rows=True)
        with progress_bar(matrix.size) as advance:
            offsets = times(matrix, self._dual, advance)
        flat = offsets.size and np.abs(offsets).max() < _NEGLIGIBLE * self._typical[0]
        if flat and warn_of_strangers:
            self._warn_if_strangers(samples)
        return offsets + self._intercept

    def _warn_if_strangers(self, samples: Samples) -> None:
        """Terms that cancel, or a heavy penalty, also leave only the intercept."""
        some = samples.subset(np.arange(min(len(samples), 10)))
        values = values_between(self.kernel_, Call(some, self._library._samples))
        if np.abs(values).max() < _NEGLIGIBLE * self._typical[1]:
            warn(
                "the kernel finds X unlike every training sample, so the predictions ignore it; "
                "check that X has the units, lengths and preparation of the training samples"
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if isinstance(self.kernel, Pairwise):
            tags.input_tags.positive_only = not self.kernel._traits().signed
        return tags


def _on_cluster(collection: Any) -> Source:
    from genkern._solvers.cluster import ClusterSource  # which needs Dask

    return ClusterSource(collection)


def _call(shared: tuple[SelfTuning, str, dict[str, Any]], part: Samples, _: None) -> Any:
    estimator, method, options = shared
    return getattr(estimator, method)(part.data, **options)


def _solver_for(size: int) -> str:
    """Two matrices must fit in half of the free memory."""
    if size <= TUNING_SAMPLES[0] or (size <= DIRECT_SAMPLES and 32 * size**2 < available_bytes()):
        return "direct"
    return "cg" if size <= EXACT_SAMPLES else "nystroem"
