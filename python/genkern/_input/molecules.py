"""The atoms and bonds of RDKit's molecules, read without depending on it."""

from collections.abc import Callable
from importlib import import_module
from operator import methodcaller
from typing import Any

MISSING = object()
Reader = Callable[[Any], Any]


def _handedness(item: Any) -> Any:
    return item.GetProp("_CIPCode") if item.HasProp("_CIPCode") else ""


_ATOM: dict[str, Reader] = {
    "element": methodcaller("GetSymbol"),
    "atomic_number": methodcaller("GetAtomicNum"),
    "charge": methodcaller("GetFormalCharge"),
    "aromatic": methodcaller("GetIsAromatic"),
    "hydrogens": methodcaller("GetTotalNumHs", True),
    "degree": methodcaller("GetDegree"),
    "ring": methodcaller("IsInRing"),
    "hybridization": lambda atom: atom.GetHybridization().name,
    "chirality": _handedness,
    "isotope": methodcaller("GetIsotope"),
    "mass": methodcaller("GetMass"),
}
_BOND: dict[str, Reader] = {
    "type": lambda bond: bond.GetBondType().name,
    "order": methodcaller("GetBondTypeAsDouble"),
    "aromatic": methodcaller("GetIsAromatic"),
    "conjugated": methodcaller("GetIsConjugated"),
    "ring": methodcaller("IsInRing"),
    "stereo": _handedness,
}
USUAL_LABELS = {"node": ["element", "charge", "aromatic", "hydrogens", "ring"], "edge": ["type"]}


def is_molecule(sample: Any) -> bool:
    return hasattr(type(sample), "GetAtomWithIdx")


def with_handedness(molecule: Any, *labels: Any) -> Any:
    """A copy with fresh codes if the labels need them, since a pickle drops those."""
    names = [name for one in labels for name in (one if isinstance(one, list | tuple) else [one])]
    if "chirality" in names or "stereo" in names:
        molecule = import_module("rdkit.Chem").Mol(molecule)
        import_module("rdkit.Chem.rdCIPLabeler").AssignCIPLabels(molecule)
    return molecule


def known_attributes(kind: str) -> list[str]:
    return list(_ATOM if kind == "node" else _BOND)


def attribute_reader(kind: str, name: Any) -> Reader:
    """One of ours, or else a property that the user set on each atom or bond."""
    known = _ATOM if kind == "node" else _BOND
    if name in known:
        return known[name]
    return lambda item: item.GetPropsAsDict(True, True).get(name, MISSING)
