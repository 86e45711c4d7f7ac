"""The ways in which RDKit may write one molecule, which give different graphs."""

from collections.abc import Set
from functools import cache
from importlib import import_module
from typing import Any

from genkern._runtime.callers import warn

_AROMATIC_BOND = "*:*"
_COUNTED_HYDROGENS = {"carbon": "[#6;h]", "other atoms": "[!#6;h]"}
"""Docking files make atoms only of the hydrogens that are not on carbon."""
_CLASHES = {
    **{
        (f"atoms on {site}", f"counts on {site}"): (
            "some molecules have their hydrogens as atoms and others do not",
            "replace each with Chem.RemoveHs(molecule)",
        )
        for site in _COUNTED_HYDROGENS
    },
    ("alternating bonds", "aromatic bonds"): (
        "some molecules have their aromatic rings kekulised and others do not",
        "call Chem.SanitizeMol on each",
    ),
}


def forms_of(molecule: Any) -> set[str]:
    """How it writes its hydrogens and its aromatic rings, if it has any."""
    chem, forms = import_module("rdkit.Chem"), set()
    light = molecule.GetNumAtoms() > molecule.GetNumHeavyAtoms()
    stripped = _without_hydrogens(molecule) if light else None
    for site, counted in _COUNTED_HYDROGENS.items():
        if molecule.HasSubstructMatch(_pattern(counted)):
            forms.add(f"counts on {site}")
        elif stripped is not None and stripped.HasSubstructMatch(_pattern(counted)):
            forms.add(f"atoms on {site}")
    if molecule.HasSubstructMatch(_pattern(_AROMATIC_BOND)):
        forms.add("aromatic bonds")
    else:
        chem.SetAromaticity(perceived := chem.Mol(molecule))
        if perceived.HasSubstructMatch(_pattern(_AROMATIC_BOND)):
            forms.add("alternating bonds")
    return forms


def warn_of_mixed_forms(forms: Set[str]) -> None:
    for cause, remedy in dict.fromkeys(v for pair, v in _CLASHES.items() if forms >= set(pair)):
        warn(f"{cause}, so equal molecules may look different; {remedy}")


@cache
def _pattern(smarts: str) -> Any:
    return import_module("rdkit.Chem").MolFromSmarts(smarts)


def _without_hydrogens(molecule: Any) -> Any:
    """It keeps those that a parsed SMILES keeps, such as deuterium."""
    chem = import_module("rdkit.Chem")
    options = chem.RemoveHsParameters()
    options.showWarnings = False
    stripped = chem.RemoveHs(molecule, options, sanitize=False)
    stripped.UpdatePropertyCache(strict=False)
    return stripped
