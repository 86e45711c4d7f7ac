"""Nested cross-validation of kernels, beside any estimators."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray
from scipy import linalg
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import check_scoring
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from genkern._base import Call, Kernel, Pairwise, checks
from genkern._base.degenerate import warn_if_degenerate
from genkern._estimators.ridge import positive_grid
from genkern._input.columns import check_row_order
from genkern._input.matrices import symmetric_matrix
from genkern._input.samples import Samples
from genkern._input.targets import (
    centered_targets,
    labels_for_solvers,
    per_sample,
    quantities,
    read_target,
)
from genkern._runtime.config import config_context, thread_count
from genkern._runtime.memory import require_memory
from genkern._runtime.progress import progress_bar
from genkern._selection.alignment import alignment
from genkern._selection.bandwidths import BandwidthSearch, with_settings
from genkern._selection.comparison import Comparison, ComparisonRow
from genkern._selection.folds import Fold, nested_folds
from genkern._selection.matrices import as_kernel, centered_rows, feature_variance
from genkern._selection.precomputed import Precomputed, is_matrix, order_of
from genkern._spectral.eigen import Matrix

_EIGENVALUE_SAMPLES = 2000
_COPIES = 6


def compare_kernels(
    kernels: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    groups: Any = None,
    scoring: Any = None,
    task: str = "auto",
    inner_cv: Any = 3,
    factors: Any = (1 / 16, 1 / 4, 1, 4, 16),
    Cs: Any = (0.1, 1, 10, 100),
    n_jobs: int | None = None,
) -> Comparison:
    """Score kernels by nested cross-validation, each with its bandwidth and penalty tuned.

    In each outer fold, whatever a kernel left open is learnt from the training samples, and inner
    folds of those choose the bandwidth and the penalty of an SVM, or of ridge regression with an
    intercept. A base divergence that depends on nothing learnt is computed once for all of them.

    Parameters
    ----------
    kernels : list or dict of kernels, divergences, matrices and scikit-learn estimators
        A dict names the rows. A divergence stands for its `Exponential`. An estimator is a
        baseline, fitted as it is on the same outer folds. Every bandwidth is searched, unless its
        bounds are "fixed". A matrix has the values between all the samples: those of a divergence
        if its diagonal is 0 and no entry is negative, and otherwise those of a kernel.
    X : samples
        It may be None if `kernels` holds only matrices.
    y : labels or quantities
    cv : int, splitter or list of splits, default=5
        A number gives folds in order, stratified for classes, that keep `groups` together.
    groups : labels, optional
        Samples of one group never fall on both sides of an outer or an inner split. A baseline
        that is a grid or a randomised search gets them too, for its own splitter.
    scoring : str or callable, optional
        A scikit-learn scorer; by default "accuracy" or "r2".
    task : {"auto", "classification", "regression"}
        "auto" takes numbers for quantities if some are not whole, if all differ, or if they have
        more than 20 distinct values and more than one for every four samples. A pandas categorical
        holds classes.
    inner_cv : int or splitter, default=3
    factors : positive floats
        The rates of decay to try, as multiples of the median heuristic's.
    Cs : positive floats
        The values of the SVM's ``C`` to try, on the kernel scaled to unit variance in its feature
        space. Ridge regression tries ``alpha = 1 / C``.
    n_jobs : int, optional
        How many outer folds run at once, on threads that share each matrix; -1 is one for each
        core. It changes no score.

    Returns
    -------
    Comparison
        A `ComparisonRow` for each, best first. It prints as a table.

    See Also
    --------
    Comparison : The table that `compare_kernels` returns.
    KernelClassifier : A classifier that tunes its kernel.
    centered_alignment : A quick score that needs no training.

    Examples
    --------
    >>> import genkern as gk
    >>> from sklearn.dummy import DummyClassifier
    >>> X = [[9, i] for i in range(6)] + [[i, 9] for i in range(6)]
    >>> rivals = {"guess": DummyClassifier(), "JS": gk.JensenShannonKernel()}
    >>> table = gk.compare_kernels(rivals, X, ["a"] * 6 + ["b"] * 6, cv=2)
    >>> [(row.name, row.score) for row in table]
    [('JS', 1.0), ('guess', 0.5)]
    """
    named = _named(kernels)
    matrices = {name: entry for name, entry in named.items() if is_matrix(entry)}
    if X is None:
        if len(matrices) < len(named):
            raise TypeError("X is None, so kernels must hold only matrices, as arrays or frames")
        X = range(len(Samples(next(iter(matrices.values())))))
    if n_jobs is not None and not checks.integer("n_jobs", n_jobs, low=-1024):
        raise ValueError("n_jobs cannot be 0; leave it out to run one fold at a time")
    samples = Samples(X)
    order = order_of(X, y, matrices.values())
    named |= {name: Precomputed.of(entry, name, samples, order) for name, entry in matrices.items()}
    check_row_order(y, "y", X)
    check_row_order(groups, "groups", X)
    y, regression = read_target(y, len(samples), task)
    y = quantities(y) if regression else labels_for_solvers(y)
    if groups is not None:
        groups = per_sample(groups, len(samples), "groups")
    if scoring is None:
        scoring = "r2" if regression else "accuracy"
    if not (isinstance(scoring, str) or callable(scoring)):
        raise TypeError(f"scoring must be the name of one score, or a scorer, got {scoring!r}")
    if not (isinstance(inner_cv, Integral) or hasattr(inner_cv, "get_n_splits")):
        raise TypeError(f"inner_cv must be a number of folds or a splitter, got {inner_cv!r:.60}")
    rivals = {name: _rival(name, entry, regression) for name, entry in named.items()}
    tuned = any(isinstance(rival, BandwidthSearch) for rival in rivals.values())
    if tuned:
        purpose = f"comparing kernels on {len(y):,} samples"
        copies = _COPIES * effective_n_jobs(n_jobs or 1)
        require_memory(8 * copies * len(y) ** 2, purpose, "compare them on a subset")
    study = _Study(
        samples,
        y,
        groups,
        regression,
        nested_folds(cv, inner_cv if tuned else None, y, groups, regression),
        check_scoring(scoring=scoring),
        # Ties go to the first: the bandwidth nearest the median, and the strongest penalty.
        sorted(positive_grid("factors", factors).tolist(), key=lambda f: abs(math.log(f))),
        sorted(positive_grid("Cs", Cs).tolist()),
        n_jobs,
    )
    rows = []
    for name in list(rivals):
        on = (
            replace(study, samples=Samples(np.arange(len(y))[:, None]))
            if name in matrices
            else study
        )
        rows.append(on.row(name, rivals.pop(name)))  # which frees each kernel's cache
    return Comparison(rows, scoring if isinstance(scoring, str) else "score")


def _named(kernels: Any) -> dict[str, Any]:
    if isinstance(kernels, Mapping):
        pairs = [(str(name), entry) for name, entry in kernels.items()]
    else:
        entries = kernels if isinstance(kernels, list | tuple) else [kernels]
        pairs = [(_name(entry), entry) for entry in entries]
    if not pairs:
        raise ValueError("kernels is empty; give at least one")
    named: dict[str, Any] = {}
    seen: Counter[str] = Counter()
    for name, entry in pairs:
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = entry
    return named


def _name(entry: Any) -> str:
    if is_matrix(entry):
        return "matrix"
    if isinstance(entry, Pipeline):
        return " + ".join(type(step).__name__ for _, step in entry.steps)
    text = " ".join(repr(entry).split())
    return text if len(text) <= 60 else text[:57] + "..."


def _rival(name: str, entry: Any, regression: bool) -> Any:
    if isinstance(entry, Pairwise):
        search = BandwidthSearch(as_kernel(entry, name))
        for bandwidth in search.chosen_by_user:
            warnings.warn(
                f"{bandwidth} of {name} is searched around the median, not kept as "
                f"given; to keep it, set {bandwidth}_bounds='fixed'",
                stacklevel=3,
            )
        return search
    if isinstance(entry, type) or not hasattr(entry, "fit"):
        raise TypeError(
            f"kernels must hold genkern kernels, divergences, matrices or estimators, got "
            f"{entry!r:.60}; call a class, and wrap a function in FunctionKernel"
        )
    if is_classifier(entry) if regression else is_regressor(entry):
        task = "regression" if regression else "classification"
        raise ValueError(f"y was read as {task}, which {name} does not do; set task, or drop it")
    return entry


class _RidgeAboutMean(KernelRidge):
    """On a centred matrix, this is ridge regression with an unpenalised intercept."""

    def fit(self, X: Matrix, y: Matrix) -> "_RidgeAboutMean":
        self.means_, self.intercept_ = X.mean(axis=0), y.mean()
        super().fit(centered_rows(X, self.means_), y - self.intercept_)
        return self

    def predict(self, X: Matrix) -> Matrix:
        return np.asarray(super().predict(centered_rows(X, self.means_)) + self.intercept_)


class _Outcome(NamedTuple):
    score: float
    seconds: float
    chosen: dict[str, float]
    alignment: float = math.nan
    min_eigenvalue: float = math.nan
    flat: bool = False


class _Matrices(NamedTuple):
    """One outer fold's values at one bandwidth."""

    train: Matrix
    test: Matrix
    bandwidths: dict[str, float]
    variance: float

    def standardized(self, rows: Matrix) -> Matrix:
        # The SVM is blind to centring, but keeps its values in float32, where an offset costs.
        return centered_rows(rows, self.train.mean(axis=0)) / self.variance


@dataclass(frozen=True)
class _Study:
    samples: Samples
    y: NDArray[Any]
    groups: NDArray[Any] | None
    regression: bool
    folds: list[Fold]
    scorer: Any
    factors: list[float]
    Cs: list[float]
    n_jobs: int | None

    def row(self, name: str, rival: Any) -> ComparisonRow:
        run = self._tune if isinstance(rival, BandwidthSearch) else self._baseline
        threads = thread_count()

        def one(number: int) -> _Outcome:
            try:
                with config_context(n_threads=threads, progress=False):
                    return run(rival, self.folds[number - 1])
            except (ValueError, TypeError) as error:
                kind = ValueError if isinstance(error, ValueError) else TypeError
                raise kind(f"{name} failed in fold {number}: {error}") from error

        outcomes, numbers = [], range(1, len(self.folds) + 1)
        parallel = Parallel(self.n_jobs or 1, require="sharedmem", return_as="generator")
        with progress_bar(len(self.folds), "folds") as advance, warnings.catch_warnings():
            # An indefinite system is solved all the same, and the table shows its eigenvalue.
            warnings.filterwarnings("ignore", "Singular matrix in solving dual problem")
            for outcome in parallel(map(delayed(one), numbers)):
                outcomes.append(outcome)
                if advance:
                    advance(len(outcomes), len(self.folds))
        scores, seconds, chosen, alignments, eigenvalues, flat = zip(*outcomes, strict=True)
        if any(flat):
            warnings.warn(
                f"{name} has no variance on the training samples, so its score means nothing; "
                "if its values underflow, normalise it",
                stacklevel=3,
            )
        return ComparisonRow(
            name,
            float(np.mean(scores)),
            float(np.std(scores, ddof=1)) if len(scores) > 1 else math.nan,
            sum(seconds),
            float(np.mean(alignments)),
            min(eigenvalues),
            scores,
            chosen,
        )

    def _score(self, model: Any, X: Any, y: NDArray[Any]) -> float:
        try:
            score = float(self.scorer(model, X, y))
        except AttributeError as error:
            if "predict_proba" not in str(error):
                raise
            raise ValueError(
                "scoring needs probabilities, which this learner does not give; "
                "choose one that takes predictions or decision values"
            ) from error
        if math.isnan(score):
            raise ValueError(
                f"the score is undefined on a fold of {len(y)} samples; "
                "use larger folds, or another scoring"
            )
        return score

    def _baseline(self, estimator: Any, fold: Fold) -> _Outcome:
        start = perf_counter()
        options = {}
        if self.groups is not None and isinstance(estimator, GridSearchCV | RandomizedSearchCV):
            options["groups"] = self.groups[fold.train]
        X, y = self.samples.subset(fold.train).data, self.y[fold.train]
        model = clone(estimator).fit(X, y, **options)
        score = self._score(model, self.samples.subset(fold.test).data, self.y[fold.test])
        return _Outcome(score, perf_counter() - start, {})

    def _solver(self, C: float) -> Any:
        if self.regression:
            return _RidgeAboutMean(alpha=1 / C, kernel="precomputed")
        return SVC(kernel="precomputed", C=C)

    def _matrices(
        self, search: BandwidthSearch, kernel: Kernel, bandwidths: dict[str, float], fold: Fold
    ) -> _Matrices:
        whole = symmetric_matrix(search.matrix(kernel, self.samples), "the Gram matrix")
        train, test = (whole[np.ix_(rows, fold.train)] for rows in (fold.train, fold.test))
        return _Matrices(train, test, bandwidths, feature_variance(train) or 1.0)

    def _inner_scores(self, matrices: _Matrices, fold: Fold) -> Matrix:
        """The mean for each penalty."""
        matrix, y = matrices.standardized(matrices.train), self.y[fold.train]
        scores = []
        for train, test in fold.inner:
            square, rows = matrix[np.ix_(train, train)], matrix[np.ix_(test, train)]
            models = (self._solver(C).fit(square, y[train]) for C in self.Cs)
            scores.append([self._score(model, rows, y[test]) for model in models])
        return np.asarray(np.mean(scores, axis=0))

    def _tune(self, search: BandwidthSearch, fold: Fold) -> _Outcome:
        start, y = perf_counter(), self.y[fold.train]
        kernel = search.learn(self.samples, fold.train, self.y)
        kept: list[tuple[float, float, _Matrices]] = []

        def loss(candidate: Kernel, settings: dict[str, float]) -> float:
            matrices = self._matrices(search, candidate, settings, fold)
            scores = self._inner_scores(matrices, fold)
            if not kept or scores.max() > kept[0][0]:
                kept[:] = [(scores.max(), self.Cs[scores.argmax()], matrices)]
            return float(-scores.max())

        search.best(kernel, loss, self.factors)
        _, C, matrices = kept[0]
        if fold is self.folds[0] and feature_variance(matrices.train):
            train = self.samples.subset(fold.train)
            warn_if_degenerate(
                with_settings(kernel, matrices.bandwidths),
                Call(train, train),
                matrices.train,
                tuned=True,
            )
        model = self._solver(C).fit(matrices.standardized(matrices.train), y)
        score = self._score(model, matrices.standardized(matrices.test), self.y[fold.test])
        seconds = perf_counter() - start

        # In the units of the kernel as the user has it.
        C /= matrices.variance
        chosen = matrices.bandwidths | ({"alpha": 1 / C} if self.regression else {"C": C})
        some = np.linspace(0, len(y) - 1, min(len(y), _EIGENVALUE_SAMPLES)).round().astype(np.intp)
        least = float(linalg.eigvalsh(matrices.train[np.ix_(some, some)])[0])
        aligned = alignment(matrices.train, centered_targets(y, self.regression))
        flat = not feature_variance(matrices.train)
        return _Outcome(score, seconds, chosen, aligned, least, flat)
