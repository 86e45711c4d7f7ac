"""Gives public objects their public address."""

from types import ModuleType
from typing import Any


def publish(namespace: dict[str, Any]) -> None:
    """Pickles then name `genkern.X`, and keep loading when private modules move."""
    for name in namespace["__all__"]:
        if not isinstance(namespace[name], ModuleType | str):
            namespace[name].__module__ = namespace["__name__"]
