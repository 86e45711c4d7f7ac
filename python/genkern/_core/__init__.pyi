"""The interface of each compiled module: one file for each file of bindings."""

from genkern._core.algebra import *
from genkern._core.distribution import *
from genkern._core.driver import *
from genkern._core.features import *
from genkern._core.fisher import *
from genkern._core.graph import *
from genkern._core.histogram import *
from genkern._core.lowbow import *
from genkern._core.multiresolution import *
from genkern._core.rows import *
from genkern._core.sequence import *
from genkern._core.series import *
from genkern._core.streaming import *
from genkern._core.transport import *
from genkern._core.vector import *
