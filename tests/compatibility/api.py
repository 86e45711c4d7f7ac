"""The public names and their signatures, one to a line."""

import ast
import dataclasses
import enum
import inspect
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import genkern as gk

SNAPSHOT = Path(__file__).with_name("api.txt")


def public_objects():
    parts = [m.name for m in iter_modules(gk.__path__) if not m.name.startswith("_")]
    for module in (gk, *(import_module(f"genkern.{part}") for part in parts)):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", getattr(module, name)


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def _members(kind):
    """Those that genkern defines; scikit-learn's are its own to change."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("genkern")]
    names = {name for base in own for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    if issubclass(kind, enum.Enum):
        names |= set(kind.__members__)
    for name in sorted(names):
        member = inspect.getattr_static(kind, name, None)
        if name in ("__init__", "__call__") or not name.startswith(("_", "set_")):
            is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
            yield name + (_signature(getattr(kind, name)) if is_method else "")


def _entries(text):
    """From each name, and each member with the name of its class, to its signature or ""."""
    found, owner = {}, ""
    for line in text.splitlines():
        name, bracket, rest = line.partition("(")
        owner = owner if line.startswith(" ") else name
        found[name.replace("  ", f"{owner}.")] = bracket + rest
    return found


def _parameters(signature):
    """The names that a call may give by position, those by keyword, and the defaults."""
    arguments = ast.parse(f"def f{signature}: pass").body[0].args
    positional = [a.arg for a in arguments.posonlyargs + arguments.args]
    keywords = [a.arg for a in arguments.args + arguments.kwonlyargs]
    given = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip((a.arg for a in arguments.kwonlyargs), arguments.kw_defaults, strict=True),
    ]
    defaults = {name: ast.unparse(value) for name, value in given if value}
    return (
        positional + ["*"] * bool(arguments.vararg),
        keywords + ["**"] * bool(arguments.kwarg),
        defaults,
    )


def keeps_every_call(old, new):
    if not (old and new):
        return old == new
    (positional, keywords, defaults), now = _parameters(old), _parameters(new)
    added = {*now[0], *now[1]} - {*positional, *keywords, "*", "**"}
    return (
        now[0][: len(positional)] == positional
        and set(keywords) <= set(now[1])
        and defaults.items() <= now[2].items()
        and added <= now[2].keys()
    )


def breaks(old, new):
    """The names in the description `old` on which a program could not rely under `new`."""
    now = _entries(new)
    return [
        name
        for name, signature in _entries(old).items()
        if name not in now or not keeps_every_call(signature, now[name])
    ]


def describe():
    lines = []
    for name, value in public_objects():
        lines.append(name + (_signature(value) if inspect.isfunction(value) else ""))
        if inspect.isclass(value):
            lines += [f"  {member}" for member in _members(value)]
    return "\n".join(lines) + "\n"
