"""What every kernel and divergence is built from. These are the names that nearly all need."""

from genkern._base import checks
from genkern._base.call import Call
from genkern._base.definiteness import Guarantee
from genkern._base.divergence import Divergence
from genkern._base.kernel import Kernel
from genkern._base.pairwise import Pairwise
from genkern._base.traits import Traits
from genkern._base.values import Values

__all__ = ["Call", "Divergence", "Guarantee", "Kernel", "Pairwise", "Traits", "Values", "checks"]
