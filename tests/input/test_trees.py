"""Trees of every library, matched with columns by name."""

import copy
import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import skbio
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from skbio.diversity.beta import weighted_unifrac
from sklearn.base import clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline

import genkern as gk
from genkern.divergence import Transport
from input.containers import TABLES

NEWICK = "((a:1,b:2):3,(c:4,d:5):6);"
ROWS = pd.DataFrame([[3, 1, 0, 0], [0, 1, 1, 2]], columns=list("abcd"))


def of_skbio(text):
    return skbio.TreeNode.read([text])


def of_biopython(text):
    return Phylo.read(io.StringIO(text), "newick")


each_library = pytest.mark.parametrize("read", [of_skbio, of_biopython])


@each_library
def test_a_phylogeny_meets_columns_in_any_order(read):
    for rows in (ROWS, ROWS[list("dbca")], [row for _, row in ROWS.iterrows()]):
        assert_allclose(Transport(tree=read(NEWICK))(rows)[0, 1], 11)
    assert_allclose(Transport(tree=read(NEWICK))(ROWS[:1], ROWS[list("dbca")][1:]), 11)


@given(st.integers(2, 12), st.integers(0, 99))
def test_random_trees_with_spare_tips_agree_with_scikit_bio(n_tips, seed):
    rng = np.random.default_rng(seed)
    clades = [f"t{i}" for i in range(n_tips + 2)]
    while len(clades) > 1:
        first, second = (clades.pop(rng.integers(len(clades))) for _ in range(2))
        clades.append(f"({first}:{rng.integers(9)},{second}:{rng.integers(1, 9)})")
    text, names = clades[0] + ";", [f"t{i}" for i in rng.permutation(n_tips)]
    rows = pd.DataFrame(rng.integers(1, 9, (2, n_tips)), columns=names)
    expected = weighted_unifrac(*rows.to_numpy(), taxa=names, tree=of_skbio(text))
    for read in (of_skbio, of_biopython):
        assert_allclose(Transport(tree=read(text))(rows)[0, 1], expected, rtol=1e-10, atol=1e-14)


@each_library
def test_numbers_match_names_that_are_text(read):
    tree = read("((10:1,20:2)30:3,(30:4,40:5)100:6);")  # with support values at the inner nodes
    assert_allclose(Transport(tree=tree)(ROWS.set_axis([10, 20, 30, 40], axis=1))[0, 1], 11)
    with pytest.raises(ValueError, match="no tip for the column 100"):
        Transport(tree=tree)(ROWS.set_axis([10, 20, 30, 100], axis=1))


@each_library
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a:1,b:2):3,(c:4,a:5):6);", "several tips named 'a'"),
        ("((a:1,b):3,(c:4,d:5):6);", "above the tip 'b' has no '.*length'"),
        ("((a:1,b:2):3,(c:4,d:5):-6);", "above a clade with the tip 'c' has the '.*length' -6"),
        ("((a:1,b:2):3,(c:4,e:5):6);", "no tip for the column 'd'"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        Transport(tree=read(text))(ROWS)


@each_library
def test_copies_are_equal_and_other_trees_are_not(read):
    distance = Transport(tree=read(NEWICK))
    for twin in (clone(distance), copy.deepcopy(distance), pickle.loads(pickle.dumps(distance))):
        assert twin == distance == Transport(tree=read(NEWICK))
        assert_allclose(twin(ROWS)[0, 1], 11)
    for other in (NEWICK.replace("5", "7"), NEWICK.replace("a", "e")):
        assert Transport(tree=read(other)) != distance


def test_a_deep_tree_needs_no_recursion():
    depth, Clade = 5000, Phylo.BaseTree.Clade
    clade = Clade(1, "deepest")
    for level in range(depth):
        clade = Clade(1, clades=[clade, Clade(1, f"tip{level}")])
    rows = pd.DataFrame(np.eye(2), columns=["deepest", f"tip{depth - 1}"])
    gram = gk.GramTransformer(Transport(tree=Phylo.BaseTree.Tree(clade))).fit(rows)
    assert_allclose(pickle.loads(pickle.dumps(gram)).transform(rows)[0, 1], depth + 1)


@pytest.mark.parametrize("name", ["pandas, sparse", "polars", "Arrow table", "list of Series"])
def test_pooling_keeps_the_names(name, rng):
    distance = Transport(tree=of_skbio("((c2:1,c0:2):3,(c3:4,c1:5):6);"))
    X, Y = rng.integers(1, 5, (2, 6, 4)).astype(float)
    dense, other = TABLES["pandas"].first, TABLES[name].first
    expected = gk.two_sample_test(distance, dense(X), dense(Y), n_permutations=1).statistic
    for first in (other(X), dense(X)):
        found = gk.two_sample_test(distance, first, other(Y), n_permutations=1).statistic
        assert_allclose(found, expected)


def test_no_guess_where_scikit_learn_strips_the_names():
    kernel = gk.Exponential(Transport(tree=of_skbio(NEWICK)), 0.1)
    with pytest.raises(ValueError, match=r"no column names.*GramTransformer"):
        KernelRidge(kernel=kernel).fit(ROWS, [0, 1])
    model = make_pipeline(gk.GramTransformer(kernel), KernelRidge(kernel="precomputed"))
    k = np.exp(-1.1)
    assert_allclose(
        model.fit(ROWS, [0, 1])[-1].dual_coef_, np.linalg.solve([[2, k], [k, 2]], [0, 1])
    )


def test_nodes_that_are_numbers_keep_their_documented_reading():
    distance, rows = Transport(tree=nx.path_graph(3)), np.eye(3)
    assert_allclose(distance(rows)[0], [0, 1, 2])
    with pytest.warns(UserWarning, match="taken for the nodes 0, 1"):
        KernelRidge(kernel=gk.Exponential(distance)).fit(pd.DataFrame(rows)[[1, 0, 2]], [0, 1, 2])


def test_an_array_of_parents_warns_of_filtered_tips():
    distance = Transport(tree=[3, 3, 4, 4, -1], lengths=[1, 2, 7, 1, 0])
    with pytest.warns(UserWarning, match="give a column for every tip"):
        assert distance(pd.DataFrame(np.eye(2), columns=["a", "c"]))[0, 1] == 3
    assert distance(pd.DataFrame(np.eye(3), columns=list("abc")))[0, 2] == 9
    with pytest.warns(UserWarning, match="whatever their labels"):
        distance(pd.DataFrame(np.eye(3), columns=[2, 1, 0]))
