"""Each public object answers `help()`, and has its place in the API reference."""

import inspect
import re
from functools import reduce

import pytest

import genkern as gk
import genkern.dask
from support import ROOT

MODULES = gk, gk.algebra, gk.dask, gk.divergence, gk.geometry, gk.models, gk.plot
PUBLIC = {
    f"{module.__name__}.{name}".removeprefix("genkern."): getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if callable(getattr(module, name))
}
each_object = pytest.mark.parametrize("name", PUBLIC)


def sections(member):
    parts = re.split(r"\n\n([A-Z][\w ]+)\n-+\n", inspect.cleandoc(member.__doc__))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def entries(text):
    """The names at the margin that are followed by a description."""
    heads = re.findall(r"^(\S.*?)(?: : .*\S|\n    \S)", text, re.MULTILINE)
    return {name.strip(" *") for head in heads for name in head.split(",")}


@each_object
def test_parameters_and_result_are_described(name):
    member, found = PUBLIC[name], sections(PUBLIC[name])
    if inspect.isfunction(member):
        assert "Returns" in found
    if member not in (gk.Definiteness, gk.EmptyRowWarning):  # Python gives these their arguments
        described = entries(found.get("Parameters", "") + "\n" + found.get("Attributes", ""))
        assert set(inspect.signature(member).parameters) <= described


@each_object
def test_there_is_an_example_and_the_twins_exist(name):
    found = sections(PUBLIC[name])
    assert ">>> " in found["Examples"]  # test_docs.py runs it
    twins, home = entries(found["See Also"]), reduce(getattr, name.split(".")[:-1], gk)
    assert twins
    for twin in twins:
        assert twin.removeprefix("genkern.") in PUBLIC or hasattr(home, twin), twin


def test_the_api_reference_lists_each_once():
    listed = re.findall(r"^   ([\w.]+)$", (ROOT / "docs/api.rst").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(PUBLIC)
