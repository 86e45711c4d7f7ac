"""Runs the manual's code blocks and the examples in docstrings, and follows its links."""

import doctest
import inspect
import re

import pytest

import genkern as gk
import genkern.dask
from support import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return [code for language, code in FENCED.findall(page.read_text()) if language == "python"]


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def public_objects(module):
    for name in module.__all__:
        member = getattr(module, name)
        yield from public_objects(member) if inspect.ismodule(member) else [member]


# Each page takes a new process, so the quick run keeps to those that a newcomer reads first.
FIRST = {"README.md", "usage.md", "input.md", "own-kernel.md"}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=() if page.name in FIRST else pytest.mark.slow)
        for page in PAGES
        if blocks(page)
    ],
)
def test_code_blocks(page, tmp_path):
    """They run in order, in a new process, and hold their own assertions."""
    script = tmp_path / "page.py"
    script.write_text("\n".join(blocks(page)))
    run_python(f"""
        import os, runpy
        os.chdir({str(tmp_path)!r})
        runpy.run_path("page.py", run_name="__main__")
    """)


@each_page
def test_no_python_block_is_overlooked(page):
    """One that is indented, or fenced or labelled in another way, would never run."""
    assert not re.search(r"```|~~~|\n\n(    |\t)", prose(page))
    languages = {language for language, _ in FENCED.findall(page.read_text())}
    assert languages <= {"python", "sh", "cpp", "cmake", "text"}


@each_page
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize(
    "examples",
    [
        found
        for member in [*public_objects(gk), *public_objects(genkern.dask)]
        if callable(member)
        for found in doctest.DocTestFinder().find(member, module=False, globs={})
        if found.examples
    ],
    ids=lambda examples: examples.name,
)
def test_docstring_examples(examples):
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_main_job():
    printed = run_python(
        "import runpy; runpy.run_path('" + str(ROOT / "docs/examples/digits.py") + "')"
    )
    assert float(re.search(r"accuracy ([\d.]+)", printed)[1]) > 0.95


def test_the_tutorial_prints_what_it_shows():
    page = ROOT / "docs/tutorial.md"
    shown = [text for language, text in FENCED.findall(page.read_text()) if language == "text"]
    assert run_python("\n".join(blocks(page))).split() == "".join(shown).split()
