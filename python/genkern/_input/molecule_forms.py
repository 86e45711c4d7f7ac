"""The ways in which RDKit may write one molecule, which give different graphs."""

from collections.abc import Set
from functools import cache
from importlib import import_module
from typing import Any

from genkern._runtime.callers import warn

_CLASHES = {
    ("hydrogen atoms", "hydrogen counts"): (
        "some molecules have their hydrogens as atoms and others do not",
        "replace each with Chem.RemoveHs(molecule)",
    ),
    ("alternating bonds", "aromatic bonds"): (
        "some molecules have their aromatic rings kekulised and others do not",
        "call Chem.SanitizeMol on each",
    ),
}


def forms_of(molecule: Any) -> set[str]:
    """How it writes its hydrogens and its aromatic rings, if it has any."""
    chem, forms = import_module("rdkit.Chem"), set()
    size = molecule.GetNumAtoms()
    if size > molecule.GetNumHeavyAtoms() and _without_hydrogens(molecule).GetNumAtoms() < size:
        forms.add("hydrogen atoms")
    elif molecule.GetNumAtoms(onlyExplicit=False) > size:
        forms.add("hydrogen counts")
    if molecule.HasSubstructMatch(_aromatic_bond()):
        forms.add("aromatic bonds")
    else:
        chem.SetAromaticity(perceived := chem.Mol(molecule))
        if perceived.HasSubstructMatch(_aromatic_bond()):
            forms.add("alternating bonds")
    return forms


def warn_of_mixed_forms(forms: Set[str]) -> None:
    for pair, (cause, remedy) in _CLASHES.items():
        if forms >= set(pair):
            warn(f"{cause}, so equal molecules look different; {remedy}")


@cache
def _aromatic_bond() -> Any:
    return import_module("rdkit.Chem").MolFromSmarts("*:*")


def _without_hydrogens(molecule: Any) -> Any:
    """It keeps those that a parsed SMILES keeps, such as deuterium."""
    chem = import_module("rdkit.Chem")
    options = chem.RemoveHsParameters()
    options.showWarnings = False
    return chem.RemoveHs(molecule, options, sanitize=False)
