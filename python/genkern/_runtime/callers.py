"""Who called into this package, for warnings and for advice that suits the caller."""

import sys
import warnings
from types import FrameType

# scikit-learn wraps our transformers' methods in this module, which is no caller.
_INSIDE = ("genkern.", "sklearn.utils._set_output")


def _entry() -> tuple[int, FrameType, str]:
    """How far up the package was entered, by which of its functions, and from which module."""
    level, frame = 0, sys._getframe(1)
    while frame.f_back and frame.f_back.f_globals.get("__name__", "").startswith(_INSIDE):
        level, frame = level + 1, frame.f_back
    return level, frame, frame.f_back.f_globals.get("__name__", "") if frame.f_back else ""


def warn(message: str) -> None:
    """A warning that points at the caller's line, however deep its cause was found."""
    warnings.warn(message, stacklevel=_entry()[0] + 2)


def called_by(package: str) -> bool:
    return _entry()[2].startswith(package + ".")


def caller_can_pass(argument: str) -> bool:
    """Whether the user's own call has this argument."""
    code = _entry()[1].f_code
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return argument in arguments and not called_by("sklearn")
