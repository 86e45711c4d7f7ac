"""What a base kernel makes of bins that no sample has."""

from genkern._base.pairwise import Pairwise
from genkern.algebra._exponential import HeatForm


def feels_unused_bins(base: Pairwise) -> bool:
    """Whether the order of the bins, or one that neither sample has, may change the value."""
    parameters = vars(base)
    return (
        not base._takes_rows()
        or "prior" in parameters
        or bool(parameters.keys() & {"cost", "covariance"} or parameters.get("smoothing"))
        or (isinstance(base, HeatForm) and not base.normalize)
        or any(map(feels_unused_bins, base._parts().values()))
    )
