"""The one notion of sameness: a digest of content, for equality, caches and resumed work.

An object can say what it consists of with a method ``_content()``; others are read as pickle reads
them. Code has no content that could be read for certain, since it may name any global. So a user's
function or class counts by its address, and makes the digest uncertain, unless it has a
``cache_key``.
"""

import hashlib
import pickle
import sys
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from scipy import sparse

# Packages whose functions and classes are taken to be what their names say.
_KNOWN = {"genkern", "numpy", "scipy", "sklearn", "pandas", "polars", "pyarrow", "networkx"}
_KNOWN |= {"Bio", "skbio", "hmmlearn", "rdkit", *sys.stdlib_module_names}
_FUNCTION_PARTS = "cache_key", "__code__", "__defaults__", "__kwdefaults__", "__wrapped__"
_PLAIN = {str, bytes, int, float, bool, type(None), list, tuple, dict}


class Identity(str):
    """Equal for equal content. It keeps alive the objects whose addresses it rests on."""

    addressed: tuple[Any, ...] = ()

    @property
    def certain(self) -> bool:
        """Whether it holds beyond the present call, and in other processes."""
        return not self.addressed


class Same:
    """A key for this very object, where reading its content at every query would cost too much."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value


class _Reader(pickle.Pickler):
    def __init__(self, data: bool, vouched: bool) -> None:
        self.hash, self.data, self.vouched = hashlib.sha256(), data, vouched
        self.addressed: list[Any] = []
        super().__init__(SimpleNamespace(write=self.hash.update), protocol=4)
        self.fast = True  # no memo, which would tell equal objects from identical ones

    def persistent_id(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return None
        if kind is Identity:
            self.addressed += value.addressed
            return str(value)
        if callable(value) and _is_code(value):
            return self._code(value)
        if kind is CodeType:
            return value.co_code, value.co_consts, value.co_names
        if kind is np.ndarray and not value.dtype.hasobject:
            raw = np.ascontiguousarray(value).reshape(-1).view(np.uint8)
            return value.dtype.descr, value.shape, hashlib.sha256(raw.data).digest()
        if isinstance(value, set | frozenset):  # whose order changes from process to process
            return "set", sorted(
                identify(member, data=self.data, vouched=self.vouched) for member in value
            )
        if hasattr(kind, "_content"):
            return kind, value._content()
        if issubclass(kind, sparse.csr_array | sparse.csr_matrix):
            return "csr", value.shape, value.data, value.indices, value.indptr
        if issubclass(kind, getattr(sys.modules.get("networkx"), "Graph", ())):
            # A graph stores the views that it has handed out, so reading it changes its pickle.
            return kind, value.graph, list(value.nodes(data=True)), list(value.edges(data=True))
        if issubclass(kind, getattr(sys.modules.get("pandas"), "DataFrame", ())):
            return value.copy().__reduce_ex__(4)  # a copy has its columns in the fewest blocks
        if "_stop_words_id" in getattr(value, "__dict__", ()):  # a vectoriser stores an address
            return kind, {k: v for k, v in vars(value).items() if k != "_stop_words_id"}
        return None

    def _code(self, code: Any) -> Any:
        name = code.__module__, code.__qualname__
        if _is_known(code):
            return name
        if isinstance(code, type):
            keys = [vars(base).get("cache_key") for base in code.__mro__ if not _is_known(base)]
            if self.data or self.vouched or None not in keys:
                return name, keys
        elif self.vouched or getattr(code, "cache_key", None) is not None:
            # One key may serve many lambdas, or all the closures of one function.
            inner = [getattr(code, part, None) for part in _FUNCTION_PARTS]
            cells = [cell.cell_contents for cell in getattr(code, "__closure__", None) or ()]
            return name, identify((inner, cells), vouched=True)
        self.addressed.append(code)
        return "address", id(code)


def _is_code(value: Any) -> bool:
    """Whether pickle would record it by its name alone. Of a method it records the object too."""
    if not isinstance(getattr(value, "__self__", None), ModuleType | None):
        return False
    return isinstance(value, type | FunctionType | BuiltinFunctionType) or (
        hasattr(value, "__wrapped__") and hasattr(value, "__qualname__")
    )


def _is_known(code: Any) -> bool:
    """Whether its name leads to it, which that of a wrapper does not, in a known package."""
    found = sys.modules.get(code.__module__)
    for part in code.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is code and code.__module__.partition(".")[0] in _KNOWN


def identify(value: Any, *, data: bool = False, vouched: bool = False) -> Identity:
    """With `data`, objects of any class count by their state, as samples do.

    With `vouched`, a key stands for whatever the code in `value` reads from outside.
    """
    reader = _Reader(data, vouched)
    try:
        reader.dump(value)
    except Exception:  # a cycle, a lock or a generator; a __reduce__ may raise anything
        reader.addressed = [value]
        reader.hash = hashlib.sha256(b"address %d" % id(value))
    identity = Identity(reader.hash.hexdigest())
    identity.addressed = tuple(reader.addressed)
    return identity


def digest(value: Any) -> str | None:
    """The same for the same content in any process, or None where that is not certain."""
    identity = identify(value)
    return str(identity) if identity.certain else None
