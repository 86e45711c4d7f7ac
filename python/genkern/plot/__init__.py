"""Pictures of kernels. Each function takes an optional matplotlib Axes, and returns it."""

from genkern._runtime.exports import publish
from genkern.plot._comparison import comparison
from genkern.plot._lowbow import lowbow_path, lowbow_speed
from genkern.plot._matrices import embedding, gram, spectrum
from genkern.plot._simplex import simplex

__all__ = ["comparison", "embedding", "gram", "lowbow_path", "lowbow_speed", "simplex", "spectrum"]

publish(globals())
