"""Samples that are prepared once and queried many times."""

from typing import Any

from sklearn.base import clone

from genkern._base import Call, Divergence, Kernel
from genkern._base.divergence import require_divergence
from genkern._base.pairwise import evaluate, users_call
from genkern._base.parameters import Versioned
from genkern._estimators.base import prepared
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._streaming.lazy import LazyMatrix, require_function
from genkern._streaming.neighbors import Neighbors, check_count, search, warn_if_infinite


class ReferenceSet(Versioned):
    """A copy of `function` and of the samples `Y`, which keeps what the function prepares.

    Logarithms, norms and indexes are built by the first query at the latest. Queries may come from
    several threads. A pickle holds the function and the samples only.

    Parameters
    ----------
    function : Kernel or Divergence
    Y : samples

    See Also
    --------
    Cached : Remembers a function's base matrices.
    nearest_neighbors : The nearest samples, without storing the matrix.

    Examples
    --------
    >>> import genkern as gk
    >>> library = gk.ReferenceSet(gk.divergence.TotalVariation(), [[1, 0], [1, 1], [0, 1]])
    >>> library([[0, 5]])
    array([[2., 1., 0.]])
    >>> library.nearest_neighbors([[0, 5]], n_neighbors=2)
    (array([[0., 1.]]), array([[2, 1]]))
    """

    def __init__(self, function: Kernel | Divergence, Y: Any) -> None:
        require_function(function)._guarantee()
        self._function: Kernel | Divergence = clone(function)
        self._samples = prepared(self._function, Samples(Y, "Y").copy())

    def __len__(self) -> int:
        return len(self._samples)

    def __repr__(self) -> str:
        return f"<ReferenceSet of {len(self):,} samples under {self._function!r}>"

    def __call__(self, X: Any, *, out: Any = None) -> FloatArray:
        """``function(X, Y)``"""
        call = self._call(X)
        return evaluate(self._function, call, out)

    def nearest_neighbors(self, X: Any, n_neighbors: int = 5) -> Neighbors:
        """``nearest_neighbors(function, X, Y, n_neighbors)``, if the function is a divergence."""
        divergence = require_divergence(self._function, "function")
        count = check_count(n_neighbors, len(self))
        matrix = LazyMatrix(divergence, self._call(X))
        return warn_if_infinite(search(matrix, count)[0])

    def _call(self, X: Any) -> Call:
        return Call(users_call(self._function, X).x, self._samples)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_samples": self._samples.data}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._samples = Samples(state["_samples"], "Y", kept=True)
