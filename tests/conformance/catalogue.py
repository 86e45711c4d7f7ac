"""Finds every public kernel and divergence.

A class is tried with its defaults on counts, unless a module of `cases` lists it.
"""

import inspect
from importlib import import_module
from pkgutil import iter_modules

import pytest

import genkern as gk
from conformance import cases
from conformance.case import BOTH, Case, counts, grid

BASES = (gk.Kernel, gk.divergence.Divergence, gk.CustomKernel, gk.divergence.CustomDivergence)


def public_classes():
    modules = (gk, gk.divergence, gk.algebra)
    found = {getattr(module, name) for module in modules for name in module.__all__}
    classes = (c for c in found if inspect.isclass(c) and issubclass(c, BASES) and c not in BASES)
    return sorted(classes, key=lambda c: c.__name__)


def _cases():
    modules = (import_module(f"conformance.cases.{m.name}") for m in iter_modules(cases.__path__))
    listed = [case for module in modules for case in module.CASES]
    for kind in public_classes():
        parameters = inspect.signature(kind).parameters
        required = any(p.default is p.empty for p in parameters.values())
        if not required and not any(type(case.function) is kind for case in listed):
            options = {"unit_mass": BOTH} if "unit_mass" in parameters else {}
            listed += [Case(f, counts, any_width=True) for f in grid(kind, **options)]
    return listed


CASES = _cases()
_FIRST = {type(case.function): case for case in reversed(CASES)}
# For costly tests of shared machinery: a class's later cases are repeats, left to the full run.
FIRST_QUICKLY = [
    pytest.param(case, marks=() if _FIRST[type(case.function)] is case else pytest.mark.slow)
    for case in CASES
]
