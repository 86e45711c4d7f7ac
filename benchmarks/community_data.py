"""Tables of microbes with their trees, from the folder of real data."""

import lzma
from importlib import import_module
from typing import Any

import numpy as np

from benchmarks.datasets import data_file


def _table(name: str) -> Any:
    return import_module("pandas").read_csv(data_file(name), sep="\t", index_col=0)


def _tree(newick: str) -> Any:
    return import_module("skbio").TreeNode.read([newick])


def throat() -> tuple[Any, Any, Any]:
    """The counts, what is known of each sample, and the tree."""
    tree = _tree(data_file("throat/tree.nwk").read_text())
    return _table("throat/counts.tsv"), _table("throat/samples.tsv"), tree


def nugent() -> tuple[Any, Any]:
    """The counts of Ravel et al., and whether each sample's Nugent score is high or else low."""
    counts = _table("ravel-microbiome/otutable.txt").T
    category = _table("ravel-microbiome/mapping-orig.txt").loc[
        counts.index, "Nugent_score_category"
    ]
    clear = category != "intermediate"
    return counts[clear].rename(columns=str), category[clear] == "high"


def global_patterns(size: int, depth: int = 20_000) -> tuple[Any, Any]:
    """So many samples of so many reads, each from a mixture of the 26 real ones, and the tree."""
    real, rng = _table("global-patterns/counts.tsv.xz"), np.random.default_rng(0)
    shares = real.to_numpy() / real.to_numpy().sum(axis=1, keepdims=True)
    counts = rng.multinomial(depth, rng.dirichlet(np.full(len(real), 0.1), size) @ shares)
    with lzma.open(data_file("global-patterns/tree.nwk.xz"), "rt") as file:
        return type(real)(counts, columns=real.columns), _tree(file.read())
