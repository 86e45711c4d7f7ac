"""Holds docs/catalogue.md to the code."""

import inspect
import re
from typing import NamedTuple

import numpy as np
import pytest

import genkern as gk
from conformance.catalogue import public_classes
from support import ROOT

TEXT = (ROOT / "docs/catalogue.md").read_text()
SHARED = {"unit_mass", "logits", "normalize", "random_state"}  # explained once, at the top
SHORT = {
    gk.Definiteness.INFINITELY_DIVISIBLE: "ID",
    gk.Definiteness.POSITIVE: "PD",
    gk.Definiteness.CONDITIONALLY_POSITIVE: "CPD",
    gk.Definiteness.NEGATIVE: "ND",
    gk.Definiteness.UNKNOWN: "unknown",
}
OPERATORS = [kind for kind in public_classes() if kind.__name__ in gk.algebra.__all__]
CLASSES = {kind.__name__: kind for kind in public_classes() if kind not in OPERATORS}


class Entry(NamedTuple):
    signature: str
    formula: str
    parameters: str
    definite: str
    paper: str

    @property
    def name(self):
        return self.signature.partition("(")[0]


ENTRIES = [
    Entry(*(cell.strip(" ") for cell in [signature, *re.split(r"(?<!\\)\|", rest)]))
    for signature, rest in re.findall(r"^\| `(\w+\(.*?\))` \|(.*)\|$", TEXT, re.MULTILINE)
]
each_entry = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)


def defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if not p.name.endswith("_bounds")}


WITH_DEFAULTS = [
    entry
    for entry in ENTRIES
    if entry.name in CLASSES
    and inspect.Parameter.empty not in defaults(CLASSES[entry.name]).values()
]


def test_every_class_is_listed_once():
    assert sorted(entry.name for entry in ENTRIES) == sorted(CLASSES)


def test_every_section_names_its_input():
    for section in TEXT.split("\n## ")[1:]:
        assert "**Input:**" in section, section.splitlines()[0]


@each_entry
def test_the_signature_is_that_of_the_code(entry):
    arguments = entry.signature.removeprefix(entry.name)[1:-1]
    written = eval(f"lambda {arguments}: None", {"Definiteness": gk.Definiteness})
    assert list(defaults(written).items()) == list(defaults(CLASSES[entry.name]).items())


@each_entry
def test_the_row_is_filled_in(entry):
    assert all([entry.formula, entry.definite, entry.paper])
    explained = set(re.findall(r"`(\w+)`", entry.parameters))
    assert set(defaults(CLASSES[entry.name])) - SHARED <= explained


@pytest.mark.parametrize("entry", WITH_DEFAULTS, ids=lambda entry: entry.name)
def test_the_first_claim_is_that_of_the_defaults(entry):
    assert re.match(r"\w+", entry.definite)[0] == SHORT[CLASSES[entry.name]().definiteness]


@pytest.mark.parametrize(
    ("name", "parameter", "sign"),
    [
        (entry.name, *found)
        for entry in WITH_DEFAULTS
        for found in re.findall(r"`(\w+)`†? ([>≥]) 0", entry.parameters)
        if isinstance(defaults(CLASSES[entry.name])[found[0]], float)
    ],
)
def test_lower_limits_are_those_of_the_code(name, parameter, sign):
    inside, outside = (1e-3, 0.0) if sign == ">" else (0.0, -1e-3)

    def evaluate(value):
        function = CLASSES[name](**{parameter: value})
        if name == "MahalanobisKernel":
            return function.set_params(covariance=np.eye(1))([[1.0]])
        if name == "ContextTreeKernel":
            return function.set_params(alphabet="ab")(["abab"])
        return function.definiteness

    evaluate(inside)
    with pytest.raises(ValueError, match=parameter):
        evaluate(outside)


@pytest.mark.parametrize("kind", OPERATORS, ids=lambda kind: kind.__name__)
def test_operators_are_on_the_algebra_page(kind):
    written = f"`{kind.__name__}({', '.join(defaults(kind))})`"
    assert written in (ROOT / "docs/algebra.md").read_text()
