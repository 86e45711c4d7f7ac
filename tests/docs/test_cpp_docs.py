"""The manual's C++ is quoted from examples that CI builds, against the installed headers."""

import re
from pathlib import Path

import genkern as gk
from support import ROOT


def test_every_block_comes_from_an_example():
    examples = "".join(path.read_text() for path in (ROOT / "cpp" / "examples").glob("*.?pp"))
    pages = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    blocks = re.findall(r"```cpp\n(.*?)```", pages, re.DOTALL)
    assert blocks
    for block in blocks:
        assert " ".join(block.split()) in " ".join(examples.split())


def test_the_package_carries_every_header_and_the_cmake_files():
    def headers(folder):
        return {path.relative_to(folder) for path in Path(folder).rglob("*.hpp")}

    assert headers(gk.get_include()) == headers(ROOT / "cpp" / "include")
    assert (Path(gk.get_cmake_dir()) / "genkernConfig.cmake").is_file()


def test_the_main_header_reaches_every_kernel():
    root, reached, waiting = ROOT / "cpp" / "include", set(), ["genkern/genkern.hpp"]
    while waiting:
        reached.add(path := root / waiting.pop())
        names = re.findall(r'#include "(.*)"', path.read_text())
        waiting += [name for name in names if root / name not in reached]
    kernels = re.compile(r"guarantee\(\) const|GENKERN_DEFINED_BY_EXPRESSION|RowDivergence<")
    assert {path for path in root.rglob("*.hpp") if kernels.search(path.read_text())} <= reached
