"""Molecules, from the folder of real data."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.datasets import data_file


def molecules(name: str) -> tuple[list[Any], NDArray[Any]]:
    """networkx graphs and their classes, from the text files of the TU Dortmund collection."""
    import networkx

    def read(part: str) -> Any:
        return np.loadtxt(data_file(f"{name}/{name}_{part}.txt"), int, delimiter=",").tolist()

    owners, classes = read("graph_indicator"), read("graph_labels")
    graphs = [networkx.Graph() for _ in classes]
    for node, (owner, label) in enumerate(zip(owners, read("node_labels"), strict=True), start=1):
        graphs[owner - 1].add_node(node, label=label)
    for (u, v), label in zip(read("A"), read("edge_labels"), strict=True):
        graphs[owners[u - 1] - 1].add_edge(u, v, label=label)
    return graphs, np.array(classes)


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
