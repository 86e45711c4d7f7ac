"""Molecules, from the folder of real data."""

import csv
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.datasets import data_file


def molecules(name: str) -> tuple[list[Any], NDArray[Any]]:
    """networkx graphs and their classes, from the text files of the TU Dortmund collection."""
    import networkx

    def read(part: str) -> Any:
        paths = data_file(name).glob(f"{name}_{part}.txt*")  # it may be compressed
        return next((np.loadtxt(path, int, delimiter=",").tolist() for path in paths), None)

    owners, classes = read("graph_indicator"), read("graph_labels")
    graphs = [networkx.Graph() for _ in classes]
    for node, (owner, label) in enumerate(zip(owners, read("node_labels"), strict=True), start=1):
        graphs[owner - 1].add_node(node, label=label)
    labels = read("edge_labels")
    for k, (u, v) in enumerate(read("A")):
        graphs[owners[u - 1] - 1].add_edge(u, v, **({"label": labels[k]} if labels else {}))
    return graphs, np.array(classes)


def esol() -> tuple[list[Any], NDArray[np.float64]]:
    """RDKit molecules, and the logarithms of their measured solubilities."""
    with data_file("esol/esol.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    parse = import_module("rdkit.Chem").MolFromSmiles
    measured = [float(row["measured log solubility in mols per litre"]) for row in rows]
    return [parse(row["smiles"].strip()) for row in rows], np.array(measured)


def with_hydrogens(molecule: Any) -> Any:
    """A copy of a MUTAG molecule, with the hydrogens that its atoms' valences imply."""
    valences = {0: 4, 1: 3, 2: 2}  # C, N and O; halogens take none
    bond_orders = {0: 1.5, 1: 1, 2: 2, 3: 3}  # 0 is aromatic
    nitrogen, oxygen, hydrogen, single = 1, 2, 7, 1
    elements = dict(molecule.nodes(data="label"))
    used = {
        atom: sum(bond_orders[bond["label"]] for bond in molecule[atom].values())
        for atom in molecule
    }
    whole = molecule.copy()
    for atom, element in elements.items():
        # The oxygen of a nitro group carries a charge in place of a hydrogen.
        if element == oxygen and any(
            elements[other] == nitrogen and used[other] > 3 for other in molecule[atom]
        ):
            continue
        for index in range(int(valences.get(element, 0) - used[atom])):
            whole.add_node((atom, index), label=hydrogen)
            whole.add_edge(atom, (atom, index), label=single)
    return whole
