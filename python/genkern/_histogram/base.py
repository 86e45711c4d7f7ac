"""How rows of counts are read."""

from genkern._base import Pairwise, Traits, checks
from genkern._base.traits import COUNTS
from genkern._runtime.native import core


def domain_for(unit_mass: bool) -> core.Domain:
    return core.Domain.histogram if checks.flag("unit_mass", unit_mass) else core.Domain.measure


class OnCounts(Pairwise):
    """Its rows are rescaled to sum to 1, unless `unit_mass` is False."""

    unit_mass: bool

    def _domain(self) -> core.Domain:
        return domain_for(self.unit_mass)

    def _traits(self) -> Traits:
        return COUNTS._replace(logs=super()._traits().logs)
