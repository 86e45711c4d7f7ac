"""The measures of ecology, on counts as they are."""

from genkern._base import Call, Divergence, Guarantee, Kernel, Traits, Values, checks
from genkern._base.definiteness import HILBERTIAN, Definiteness, Diagonal, guarantee
from genkern._base.rows import Engine, on_rows
from genkern._base.traits import COUNTS
from genkern._histogram.base import OnCounts
from genkern._histogram.shares import warn_of_shares_against_counts, warn_of_swamped_shares
from genkern._runtime.native import core


def _on_counts(call: Call, engine: Engine, domain: core.Domain) -> Values:
    values = on_rows(call, engine, domain)
    if domain == core.Domain.measure:
        warn_of_shares_against_counts(call)
    return values


class BrayCurtis(OnCounts, Divergence):
    """``sum(|p - q|) / sum(p + q)``: the share of all counts that two samples do not share.

    It runs from 0 to 1, and is negative definite (Bray and Curtis 1957). An empty row is at 0 from
    another, and at 1 from the rest.

    Parameters
    ----------
    unit_mass : bool, default=False
        By default the counts are taken as they are, as in SciPy and scikit-bio, so a difference in
        sequencing depth counts too. True rescales each row to sum to 1.

    See Also
    --------
    Jaccard : Asks only which bins are present.
    UniFrac : Knows how the bins are related.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.BrayCurtis()([[3, 1, 0]], [[1, 1, 2]])
    array([[0.5]])
    """

    def __init__(self, *, unit_mass: bool = False) -> None:
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        return HILBERTIAN

    def _pairs(self, call: Call) -> Values:
        return _on_counts(call, core.engines.bray_curtis, self._domain())


class Jaccard(Divergence):
    """The share of the bins in either row that only one of them has.

    Any positive count is a presence. It is a metric from 0 to 1, and negative definite (Jaccard
    1912). An empty row is at 0 from another, and at 1 from the rest.

    See Also
    --------
    genkern.MinMaxKernel : 1 less this on rows of 0 and 1, and it also weighs counts.
    BrayCurtis : Compares the counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.Jaccard()([[3, 1, 0, 0]], [[9, 0, 2, 2]])
    array([[0.75]])
    """

    def __init__(self) -> None:
        pass

    def _guarantee(self) -> Guarantee:
        return HILBERTIAN

    def _traits(self) -> Traits:
        return COUNTS._replace(metric=True)

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, core.engines.jaccard, core.Domain.measure)


class Aitchison(Divergence):
    """The squared distance between centred log-ratios, for counts of which only ratios matter.

    A row becomes ``log(p + pseudocount)`` less its mean over the bins (Aitchison 1982). This is the
    square of the Aitchison distance, and so needs no more squaring for a test or a plot. It is
    negative definite. Sparse rows are not filled in, and an empty row has equal shares.

    Parameters
    ----------
    pseudocount : float, default=1.0
        Added to every bin. The default suits counts, and would swamp proportions. With 0, no bin
        may be empty.

    See Also
    --------
    BrayCurtis : Goes by differences, and so by the abundant bins.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.Aitchison(0)([[1, 2]], [[10, 20], [2, 1]]).round(3)
    array([[0.   , 0.961]])
    """

    def __init__(self, pseudocount: float = 1.0) -> None:
        self.pseudocount = pseudocount

    def _guarantee(self) -> Guarantee:
        checks.real("pseudocount", self.pseudocount, low=0, high=1e300)
        return HILBERTIAN

    def _traits(self) -> Traits:
        return COUNTS._replace(ignores_unused_bins=False)

    def _pairs(self, call: Call) -> Values:
        values = on_rows(call, core.aitchison, core.Domain.measure, float(self.pseudocount))
        has_warned = self.pseudocount == 1 and warn_of_swamped_shares(call)
        if self.pseudocount and not has_warned:
            warn_of_shares_against_counts(call)
        return values


class MinMaxKernel(OnCounts, Kernel):
    """``sum(min(p, q)) / sum(max(p, q))``: the Tanimoto similarity of counts.

    It runs from 0 to 1, has nothing to tune, and is positive definite (Swamidass et al. 2005). It
    is the usual kernel on molecular fingerprints. Two empty rows give 1, and an empty row gives 0
    against the rest.

    Parameters
    ----------
    unit_mass : bool, default=False
        By default the counts are taken as they are. True rescales each row to sum to 1.

    See Also
    --------
    divergence.Jaccard : 1 less this, for presence alone.
    AdditiveKernel : Its intersection is the numerator.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MinMaxKernel()([[3, 1, 0]], [[1, 1, 1]])
    array([[0.4]])
    """

    def __init__(self, *, unit_mass: bool = False) -> None:
        self.unit_mass = unit_mass

    def _guarantee(self) -> Guarantee:
        self._domain()
        return guarantee(Definiteness.POSITIVE, nonnegative=True, diagonal=Diagonal.one)

    def _pairs(self, call: Call) -> Values:
        return _on_counts(call, core.engines.min_max, self._domain())

    def _induced_pairs(self, call: Call) -> Values:
        return _on_counts(call, core.engines.min_max_distance, self._domain())
