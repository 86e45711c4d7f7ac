"""Is an outcome associated with the samples, beyond what the covariates explain?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.utils import check_random_state

from genkern._base import Divergence, Kernel, Pairwise, checks
from genkern._base.kernel import require_kernel
from genkern._features.nystroem import Nystroem
from genkern._input.columns import square
from genkern._input.containers import Kind, index_of, kind_of, normalized, to_numpy
from genkern._input.metadata import Variable, in_order, positions_by_label, read_variables
from genkern._input.samples import Samples
from genkern._runtime.callers import warn
from genkern._selection import analytic
from genkern._selection.design import Design
from genkern._selection.permuted import (
    Centered,
    Dependence,
    DependenceOnFeatures,
    PseudoF,
    Statistic,
    without,
)
from genkern._selection.precomputed import is_matrix, warn_of_distances
from genkern._selection.streamed import HELD_SAMPLES, Streamed
from genkern._selection.two_sample import as_side
from genkern._spectral.eigen import EIGH_COPIES, Matrix
from genkern.algebra._to_kernel import Centered as CenteredKernel

_LANDMARKS = 32


@dataclass(frozen=True, eq=False)
class AssociationResult:
    """The result of `association_test`.

    With a list of functions, `statistic`, `r2` and `pvalues` are arrays, and with a dict they are
    dicts by the same names.

    Attributes
    ----------
    statistic : float
        The pseudo-F ratio; under `outcome_kernel`, HSIC as the trace of the two centred matrices'
        product.
    pvalue : float
        One number, for all the functions together.
    r2 : float
        The share of the samples' total variance that the outcome explains beyond the covariates;
        under `outcome_kernel`, the cosine between the two matrices.
    pvalues : float
        For each function by itself.
    df : tuple of int, or None
        The degrees of freedom of the outcome and of the residual, which show how the columns were
        read. None under `outcome_kernel`.

    See Also
    --------
    association_test : Returns it.

    Examples
    --------
    >>> import genkern as gk
    >>> X, y = [[i] for i in range(12)], list("aaaabbbbcccc")
    >>> gk.association_test(gk.LinearKernel(), X, y).df
    (2, 9)
    """

    statistic: Any
    pvalue: float
    r2: Any
    pvalues: Any
    df: tuple[int, int] | None


def association_test(
    function: Any,
    X: Any = None,
    y: Any = None,
    covariates: Any = None,
    strata: Any = None,
    method: str = "permutation",
    *,
    outcome_kernel: Kernel | Divergence | None = None,
    n_permutations: int = 9999,
    random_state: Any = None,
) -> AssociationResult:
    """Test whether the samples differ with an outcome, after adjusting for covariates.

    This is PERMANOVA (Anderson 2001; McArdle and Anderson 2001) and MiRKAT (Zhao et al. 2015), for
    any kernel and any type of sample. **A divergence is taken as a squared distance, and nothing is
    squared for you.** Pass ``unifrac ** 2`` or ``BrayCurtis() ** 2`` to get what those tools give.

    Text, flags and categoricals are classes, and floats are quantities. Integers that count up from
    0 or 1 to at most 20 classes, and repeat, are classes; other integers are quantities. Where the
    samples and a column both have a pandas index, they are matched by it.

    Parameters
    ----------
    function : Kernel, Divergence or matrix, or a list or dict of them
        What it left open is learnt from `X` alone. A nonnegative matrix with a zero diagonal holds
        squared distances, and any other a kernel's values.
    X : samples
        Leave it out after a matrix, as in ``association_test(D, y)``.
    y : array or DataFrame
        The outcome: classes, a quantity, or several columns that are tested together.
    covariates : array or DataFrame, optional
        Columns whose effects are taken out first.
    strata : array or DataFrame, optional
        Samples are permuted only within a stratum, such as a subject, a pair or a clinic.
    method : {"permutation", "analytic"}, default="permutation"
        Permutations need no assumption beyond the design, and run at any size. "analytic" can give
        far smaller p-values, but needs the whole matrix and takes no `strata`.
    outcome_kernel : Kernel or Divergence, optional
        Then `y` holds samples of any type for this function, and the test is HSIC (Gretton et al.
        2005).
    n_permutations : int, default=9999
        At most 10**7. No p-value is below ``1 / (n_permutations + 1)``.
    random_state : int or RandomState, optional
        Seeds the permutations.

    Returns
    -------
    result : AssociationResult
        It has the `statistic`, the `pvalue` and `r2`.

    See Also
    --------
    two_sample_test : For two independent sets of samples.
    plot.embedding : Shows what the test sees.

    Examples
    --------
    >>> import genkern as gk
    >>> counts = [[9, i] for i in range(8)] + [[i, 9] for i in range(8)]
    >>> bray_curtis, smoker = gk.divergence.BrayCurtis(), [True] * 8 + [False] * 8
    >>> result = gk.association_test(bray_curtis**2, counts, smoker, random_state=0)
    >>> round(result.r2, 2), result.pvalue < 0.001
    (0.87, True)
    """
    method = checks.option("method", method, ("permutation", "analytic"))
    checks.integer("n_permutations", n_permutations, low=1, high=10**7)
    if method == "analytic" and strata is not None:
        raise ValueError(
            "method='analytic' takes no strata; use method='permutation', or pass them among the "
            "covariates as classes"
        )
    entries = _entries(function)
    if X is not None and not any(isinstance(entry, Pairwise) for entry in entries.values()):
        if y is not None:
            raise TypeError(
                "a matrix needs no X; name what follows the outcome, as in "
                "association_test(D, y, covariates=..., strata=...)"
            )
        X, y = None, X
    if y is None:
        raise TypeError("give the samples X and the outcome y, or a matrix and y")
    size, labels = _size_and_labels(entries, X, [y, covariates, strata])
    design = Design(
        read_variables(covariates, "covariates", size, labels),
        read_variables(strata, "strata", size, labels, classes=True),
        size,
    )
    outcome: _Columns | _UnderKernel = (
        _Columns(read_variables(y, "y", size, labels), design)
        if outcome_kernel is None
        else _UnderKernel(outcome_kernel, in_order(y, labels, "y"), design, method)
    )
    if method == "permutation":
        design.check_permutations(outcome.variables)
    seed = check_random_state(random_state).randint(2**63, dtype=np.int64)
    found = [
        _test(_streamed(entry, name, X, size, labels), outcome, method, n_permutations, int(seed))
        for name, entry in entries.items()
    ]
    statistics, shares, rests = zip(*found, strict=True)
    pvalues, joint = _pvalues(np.array(rests), method)

    def shaped(values: Any) -> Any:
        if isinstance(function, Mapping) and not _is_entry(function):
            return dict(zip(function, map(float, values), strict=True))
        return float(values[0]) if "function" in entries else np.array(values)

    return AssociationResult(shaped(statistics), joint, shaped(shares), shaped(pvalues), outcome.df)


class _Columns:
    def __init__(self, variables: list[Variable], design: Design) -> None:
        self.variables, self.design, self.tested = variables, design, design.tested(variables)
        self.df = len(self.tested), design.size - len(design.adjusted) - len(self.tested)

    def statistic(self, G: Centered) -> Statistic:
        return PseudoF(G, self.variables, self.tested)

    def pvalue(self, G: Matrix) -> float:
        if len(self.tested) > 1:
            return analytic.for_matrix(G, self.design, self.tested.T @ self.tested)
        if [variable.n_classes for variable in self.variables] == [2]:
            return analytic.for_two_classes(G, self.design, self.variables[0].values)
        return analytic.for_quantity(G, self.design, self.tested[0])


class _UnderKernel:
    variables = df = None

    def __init__(self, function: Any, y: Any, design: Design, method: str) -> None:
        kernel = -function if isinstance(function, Divergence) else function
        samples = as_side(y, "y", require_kernel(kernel, "outcome_kernel"))
        if len(samples) != design.size:
            raise ValueError(f"y has {len(samples)} samples, and X has {design.size}")
        self.design, self.exact = design, design.size <= HELD_SAMPLES or method == "analytic"
        if self.exact:
            theirs = Centered(Streamed.of(function, samples), design, "outcome_kernel, on y,")
            self.values = without(design.adjusted, theirs.whole(3, "y", "use fewer samples"))
            first = np.unique(design.strata, return_index=True)[1][design.strata]
            if (
                design.strata.any()
                and np.abs(self.values - self.values[first]).max() < theirs.rounding
            ):
                raise ValueError(
                    "the strata already determine y: it is constant within each, so no permutation "
                    "changes it; to compare whole subjects, pool each one's samples or keep one"
                )
            return
        warn(
            f"past {HELD_SAMPLES:,} samples outcome_kernel is approximated on {_LANDMARKS} "
            "landmarks; the p-value is still valid, and the statistic is that of the approximation"
        )
        if isinstance(function, Divergence):
            kernel = CenteredKernel(function, samples.items()[0])
        features = Nystroem(kernel, _LANDMARKS, random_state=0).fit_transform(samples.data)
        self.values = design.residuals(np.array(np.transpose(features), np.float64, order="C"))

    def statistic(self, G: Centered) -> Statistic:
        return Dependence(G, self.values) if self.exact else DependenceOnFeatures(G, self.values)

    def pvalue(self, G: Matrix) -> float:
        return analytic.for_matrix(G, self.design, self.values)


def _test(
    matrix: Streamed, outcome: _Columns | _UnderKernel, method: str, count: int, seed: int
) -> tuple[float, float, Any]:
    """The statistic, R², and the p-value or else the statistics, the observed one first."""
    G = Centered(matrix, outcome.design)
    statistic = outcome.statistic(G)
    if method == "analytic":
        whole = G.whole(EIGH_COPIES, "method='analytic'", "use method='permutation'")
        return statistic.observed, statistic.r2, outcome.pvalue(analytic.clipped(whole))
    rng = np.random.default_rng(seed)  # every function gets the same permutations
    sizes = matrix.batches(count, statistic.width + 1)
    null = [statistic.permuted(outcome.design.orders(size, rng)) for size in sizes]
    return statistic.observed, statistic.r2, np.concatenate([[statistic.observed], *null])


def _pvalues(found: Matrix, method: str) -> tuple[Matrix, float]:
    """For each function, and for all: by Cauchy's combination, or by how rare the least one is."""
    if method == "analytic":
        return found, analytic.cauchy_combination(found) if len(found) > 1 else float(found[0])
    reached = rankdata(-found, "max", axis=1)
    least = reached.min(axis=0)
    return reached[:, 0] / found.shape[1], float(np.mean(least <= least[0]))


def _entries(function: Any) -> dict[str, Any]:
    entries = {"function": function}
    if isinstance(function, Mapping) and not _is_entry(function):
        entries = {f"function[{key!r}]": entry for key, entry in function.items()}
    elif isinstance(function, list | tuple) and all(map(_is_entry, function)):
        entries = {f"function[{k}]": entry for k, entry in enumerate(function)}
    elif isinstance(function, list | tuple) and not any(map(_is_entry, function)):
        entries = {"function": to_numpy(function, "function")}
    if not entries:
        raise ValueError("function is empty; give at least one kernel, divergence or matrix")
    for name, entry in entries.items():
        if not _is_entry(entry):
            raise TypeError(
                f"{name} must be a genkern kernel or divergence, or a square matrix, got "
                f"{entry!r:.60}"
                + "; squareform makes one of a condensed vector"
                * (is_matrix(entry) and len(entry.shape) == 1)
            )
        warn_of_distances(entry, name)
    return {name: square(normalized(entry)) for name, entry in entries.items()}


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, Pairwise) or (is_matrix(entry) and len(entry.shape) == 2)


def _size_and_labels(entries: dict[str, Any], X: Any, columns: list[Any]) -> tuple[int, Any]:
    """The order of the samples is that of X, or else of the first argument that has labels."""
    matrices = [entry for entry in entries.values() if not isinstance(entry, Pairwise)]
    if X is None and len(matrices) < len(entries):
        raise TypeError("give samples X with a kernel or a divergence")
    size = matrices[0].shape[0] if X is None else len(Samples(X))
    if size < 3:
        raise ValueError(f"the test needs three samples or more, got {size}")
    own, theirs = (
        [i for one in group if (i := index_of(normalized(one))) is not None and len(i) == size]
        for group in ([X, *matrices], columns)
    )
    if not own and not all(index.equals(theirs[0]) for index in theirs):
        warn(
            "the samples have no labels, and the columns about them are in different orders, of "
            "which the first is taken for theirs; give the samples an index, or sort all alike"
        )
    return size, next(iter(own + theirs), None)


def _streamed(entry: Any, name: str, X: Any, size: int, labels: Any) -> Streamed:
    if isinstance(entry, Pairwise):
        return Streamed.of(entry, as_side(X, "X", entry))
    if (positions := positions_by_label(index_of(entry), labels, name)) is not None:
        entry = to_numpy(entry, name)[np.ix_(positions, positions)]
    if entry.shape[0] != size:
        raise ValueError(f"{name} has shape {entry.shape}, but there are {size} samples")
    values = entry.toarray() if kind_of(entry) is Kind.SPARSE else to_numpy(entry, name)
    return Streamed.given(values, name)
