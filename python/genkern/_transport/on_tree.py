"""Divergences that hold a tree."""

from typing import Any, TypeVar

from genkern._base import Divergence
from genkern._input.trees import is_phylogeny, read_tree

_Self = TypeVar("_Self", bound="OnTree")


class OnTree(Divergence):
    tree: Any
    lengths: Any

    def _flat(self: _Self) -> _Self:
        """With a phylogeny as arrays, since copying, pickling or comparing its nodes recurses."""
        if not is_phylogeny(vars(self).get("tree")):
            return self
        return self._replace(tree=read_tree(self.tree, self.lengths), lengths=None)

    def __getstate__(self) -> dict[str, Any]:
        return Divergence.__getstate__(self._flat())

    def __sklearn_clone__(self: _Self) -> _Self:
        return Divergence.__sklearn_clone__(self._flat())

    def _content(self) -> dict[str, Any]:
        return Divergence._content(self._flat())
