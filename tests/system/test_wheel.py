"""What the installed package carries beside its code."""

from importlib.metadata import metadata
from importlib.resources import files

import pytest


@pytest.mark.parametrize(
    ("library", "words"),
    [
        ("eigen", "Mozilla Public License Version 2.0"),
        ("pybind11", "Redistributions in binary form"),
    ],
)
def test_it_has_the_notices_of_the_libraries_compiled_in(library, words):
    folder = files("genkern") / "third_party"
    assert f"({library}-licence.txt)" in (folder / "NOTICE.md").read_text()
    assert words in (folder / f"{library}-licence.txt").read_text()


def test_their_licences_are_not_declared_as_its_own():
    assert [key for key in metadata("genkern") if key.startswith("License")] == []
