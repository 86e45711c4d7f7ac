"""The layers of the headers, and the pins of the released C++ names."""

import os
import re
import shutil
import subprocess
from importlib.metadata import distribution

import pytest

from support import ROOT

HEADERS = ROOT / "cpp" / "include" / "genkern"
LAYERS = """base data engine algebra gram.hpp streaming histogram vector sequence distribution
    series fisher transport graph multiresolution lowbow features genkern.hpp""".split()  # noqa: SIM905


def layer(path):
    folder = path.partition("/")[0]
    at_base = folder == "detail" or (folder == path and path not in LAYERS)
    return LAYERS.index("base" if at_base else folder)


def test_no_header_includes_a_higher_layer_or_a_forwarding_path():
    texts = {p.relative_to(HEADERS).as_posix(): p.read_text() for p in HEADERS.rglob("*.hpp")}
    proper = {path: text for path, text in texts.items() if not text.startswith("// Forwards")}
    assert len(proper) > 100
    for path, text in proper.items():
        for included in re.findall(r'#include "genkern/(.*)"', text):
            assert included in proper, (path, included)
            assert layer(included) <= layer(path), (path, included)


def errors_of_pins(folder, edits):
    """What the compiler says of released.cpp after some edits to a copy of the headers."""
    copy = shutil.copytree(HEADERS, folder / "genkern")
    for path, pattern, replacement in edits:
        text, count = re.subn(pattern, replacement, (copy / path).read_text(), count=1)
        assert count == 1, pattern
        (copy / path).write_text(text)
    eigen = distribution("cmeel-eigen").locate_file("cmeel.prefix/include/eigen3")
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", f"-I{folder}"]
    command += ["-isystem", eigen, ROOT / "tests/cpp/released.cpp"]
    output = subprocess.run(command, capture_output=True, text=True).stderr
    lines = (ROOT / "tests/cpp/released.cpp").read_text().splitlines()
    # Each error, with the pin that it is about.
    found = re.findall(r"(?m)^(.*?):(\d+):\d+: (?:fatal )?error: (.*)", output)
    return [
        f"{lines[int(line) - 1] if file.endswith('released.cpp') else file} {message}"
        for file, line, message in found
    ]


ADDITIVE, MODELS = "histogram/additive.hpp", "distribution/models.hpp"


@pytest.mark.slow
def test_the_pins_accept_additions(tmp_path):
    edits = [
        (ADDITIVE, r"bool unit_mass = true;", r"\g<0> bool logits = false; void more() const {}"),
        (ADDITIVE, r"intersection \};", "intersection, hellinger }; struct Fresh {};"),
        ("index.hpp", r"Index size\(\)", "Index size(int = 0)"),
    ]
    assert errors_of_pins(tmp_path, edits) == []


@pytest.mark.slow
def test_the_pins_reject_other_changes(tmp_path):
    edits = {
        # Two fields of one type, swapped.
        "fields of Gamma": (MODELS, r"shape;(\s+\S+) rate;", r"rate;\1 shape;"),
        # A field that takes its neighbour's place in braces, and one that hides in padding.
        "fields of AdditiveKernel": (ADDITIVE, r"bool unit_mass =", r"bool logits = false; \g<0>"),
        "fields of KullbackLeibler ": (
            "histogram/kullback_leibler.hpp",
            r"bool symmetric = \w+;",
            r"\g<0> bool logits = false;",
        ),
        "fields of LevyKernel": (
            "vector/coordinatewise.hpp",
            r"(LevyKernel \{\s+)double",
            r"\1float",
        ),
        "Additive::chi_squared": (
            ADDITIVE,
            "chi_squared, intersection",
            "intersection, chi_squared",
        ),
        "gain()": ("sequence/segmentation.hpp", r"double gain\(\)", "long double gain()"),
        "genkern::RootL1": ("histogram/hellinger.hpp", "using RootL1", "using RootDistance"),
    }
    errors = "\n".join(errors_of_pins(tmp_path, edits.values())).replace('"', " ")
    assert [pin for pin in edits if pin not in errors] == []
