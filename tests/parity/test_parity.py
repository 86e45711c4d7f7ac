import os
import re
import subprocess
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import genkern as gk
from conformance.case import Case, counts
from conformance.cases.multiresolution import TREE
from conformance.cases.sequence import DNA, strings
from conformance.cases.series import mixed_lengths
from conformance.catalogue import CASES, FIRST_QUICKLY
from parity.headers import INCLUDE, public_kernels
from parity.translate import PythonOnly, Translator
from support import ROOT, allow_empty_rows

pytestmark = allow_empty_rows


def nearly_equal(rng, n):
    return 1 + 1e-6 * rng.random((n, 5))


LINEAR = gk.LinearKernel()
# Each has a formula for its distance that does not subtract k(x, y) from k(x, x).
WITH_EXACT_DISTANCES = [
    LINEAR,
    gk.BhattacharyyaKernel(),
    *map(gk.AdditiveKernel, ("js", "chi2", "intersection")),
    gk.JensenShannonKernel(),
    2 * LINEAR + gk.GaussianKernel() + 1,
    gk.OnField(LINEAR, slice(1, 4)),
]
# An empty row gets a bin of its own, unless that would change the values of the other rows.
FEELING_UNUSED_BINS = [
    gk.KullbackLeiblerKernel(smoothing=0.5),
    gk.EuclideanHeatKernel() + LINEAR,
    gk.MutualInformationKernel(),
    gk.AllSubsetsKernel(),
]
HARD_CASES = [
    Case(gk.AutoregressiveKernel(2), mixed_lengths),
    Case(gk.MeanEmbeddingKernel(gk.GaussianKernel(1e4)).squared_distance(), mixed_lengths),
    *(Case(k.squared_distance(), nearly_equal, name="near") for k in WITH_EXACT_DISTANCES),
    *(
        Case(gk.MultiresolutionKernel(k, TREE), partial(counts, bins=15))
        for k in FEELING_UNUSED_BINS
    ),
    *(Case(gk.FisherKernel(DNA, g), strings) for g in (np.eye(14) + 0.1, np.arange(1, 15))),
]


class Translated:
    def __init__(self, case, kernel=None):
        rng = np.random.default_rng(0)
        self.case, self.X, self.Y = case, case.samples(rng, 6), case.samples(rng, 4)
        translator = Translator(case.function, [*self.X, *self.Y])
        self.kernel = kernel or translator.expression(case.function)
        self.samples = [translator.samples(side) for side in (self.X, self.Y)]
        self.covered = translator.covered | {self.kernel.split("{")[0]}


# Python has no counterpart of a user's term, but the library has one of its own that is equal.
OWN_TERM = "PerBin{Gap{}, TotalVariation{}.guarantee()}"
IN_BOTH = [Translated(Case(gk.divergence.TotalVariation(), counts, name="PerBin"), OWN_TERM)]
ONLY_IN_PYTHON = []
for case in CASES + HARD_CASES:
    try:
        IN_BOTH.append(Translated(case))
    except PythonOnly as reason:
        ONLY_IN_PYTHON.append(pytest.param(reason.args, id=f"{'.'.join(reason.args)}: {case}"))


def program(cases):
    shared = dict.fromkeys(side for one in cases for side in one.samples)
    names = {side: f"samples_{i}()" for i, side in enumerate(shared)}
    lines = ['#include "harness.hpp"']
    lines += [f"auto {name} {{ return {side}; }}" for side, name in names.items()]
    for i, one in enumerate(cases):
        x, y = map(names.get, one.samples)
        lines.append(f"void case_{i}() {{ report({one.kernel}, {x}, {y}); }}")
    return "\n".join([*lines, "int main() {", *(f"case_{i}();" for i in range(len(cases))), "}"])


@pytest.fixture(scope="module")
def reports(request, tmp_path_factory):
    selected = (item for item in request.session.items if "reports" in item.fixturenames)
    cases = list(dict.fromkeys(item.callspec.params["one"] for item in selected))
    folder = tmp_path_factory.mktemp("parity")
    (folder / "parity.cpp").write_text(program(cases))
    eigen = distribution("cmeel-eigen").locate_file("cmeel.prefix/include/eigen3")
    includes = [f"-I{path}" for path in (INCLUDE, eigen, Path(__file__).parent)]
    # Nearly all of this test's time goes into compiling, and vector code would triple it.
    flags = ["-std=c++17", "-O0", "-DGENKERN_SCALAR", "-DEIGEN_DONT_VECTORIZE"]
    command = [os.environ.get("CXX", "c++"), *flags, *includes, "parity.cpp", "-o", "parity"]
    subprocess.run(command, cwd=folder, check=True)
    lines = subprocess.check_output(folder / "parity", text=True).splitlines()
    return dict(zip(cases, lines, strict=True))


# Each case adds to the time of compiling, so the quick run leaves out a class's later ones.
REPEATS = {id(param.values[0]) for param in FIRST_QUICKLY if param.marks}


@pytest.fixture(
    params=[
        pytest.param(one, marks=[pytest.mark.slow] * (id(one.case) in REPEATS)) for one in IN_BOTH
    ],
    ids=lambda one: str(one.case),
)
def one(request):
    return request.param


def parsed(report):
    assert not report.startswith("refused"), report
    return [np.array(part.split(), float) for part in report.split(";")]


def test_guarantees_are_equal(one, reports):
    proved = one.case.function._guarantee()
    names = "definiteness", "symmetric", "nonnegative", "diagonal", "unbounded"
    *native, feels_unused_bins = parsed(reports[one])[0]
    assert dict(zip(names, native, strict=True)) == {n: int(getattr(proved, n)) for n in names}
    traits = one.case.function._traits()
    if traits.rows:
        assert feels_unused_bins != traits.ignores_unused_bins


def test_values_are_equal(one, reports):
    f = one.case.function
    matrices = f(one.X, one.Y), f(one.X), f.diag(one.X)
    for native, expected in zip(parsed(reports[one])[1:], matrices, strict=True):
        # A value that takes both signs passes through 0, where no relative error can hold.
        largest = np.abs(expected[np.isfinite(expected)]).max()
        floor = 0 if f._guarantee().nonnegative else 1e-14 * largest
        assert_allclose(native, expected.ravel(), rtol=1e-11, atol=floor)


def test_every_public_cpp_kernel_has_a_case():
    assert {"HeatKernel", "FisherRao", "Normalized", "metric", "operator+"} < public_kernels()
    assert public_kernels() - {name for one in IN_BOTH for name in one.covered} == set()


@pytest.mark.parametrize("names", ONLY_IN_PYTHON)
def test_the_manual_lists_what_only_python_has(names):
    section = (ROOT / "docs" / "cpp.md").read_text().split("Only Python has")[1].split("\n## ")[0]
    items = [set(re.findall(r"`(\w+)`", item)) for item in section.split("\n- ")]
    assert any(item >= set(names) for item in items)
