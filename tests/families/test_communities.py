"""UniFrac and the measures of ecology, against their definitions and scikit-bio."""

import pickle
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from skbio import TreeNode
from skbio.diversity import beta_diversity
from skbio.stats.composition import clr

import genkern as gk
import reference
from benchmarks.community_data import throat
from genkern import divergence as gd
from support import allow_empty_rows, between, close, golden

KINDS = "weighted", "unweighted", "normalized", "generalized"
NEWICK = "((a:1,b:2):3,(c:4,d:5):6);"
each_kind = pytest.mark.parametrize("kind", KINDS)


def read(newick):
    return TreeNode.read([newick])


def test_golden_values():
    given, expected = golden("community")
    functions = gd.BrayCurtis(), gd.Jaccard(), gk.MinMaxKernel(), gd.Aitchison(1)
    assert [between(f, given["p"], given["q"]) for f in functions] == close(list(expected.values()))
    given, expected = golden("unifrac")
    table = pd.DataFrame([given["p"], given["q"]], columns=list("abcd"))[list("dbac")]
    for tree in read(given["tree"]), Phylo.read(StringIO(given["tree"]), "newick"):
        for name, value in expected.items():
            assert gd.UniFrac(tree, name.removesuffix("_half"))(table)[0, 1] == close(value)


@allow_empty_rows
@given(st.integers(0, 999), st.sampled_from(KINDS), st.sampled_from([0, 0.5, 0.8, 1]))
@pytest.mark.filterwarnings("ignore:tree is an array of parents")
def test_random_trees_with_spare_tips_chains_and_zero_lengths(seed, kind, alpha):
    rng = np.random.default_rng(seed)
    order, parents = rng.permutation(14), np.full(14, -1)
    parents[order[1:]] = [order[rng.integers(max(0, k - 3), k)] for k in range(1, 14)]
    f = gd.UniFrac(parents.tolist(), kind, alpha, lengths=rng.integers(4, size=14) / 2)
    X = rng.integers(9, size=(4, 6)) * (rng.random((4, 6)) < 0.5)
    X = np.vstack([X, 3 * X[0], X[1] * (1 + 1e-9 * rng.random(6))])
    expected = reference.matrix(f, X, X, 50)
    assert_allclose(f(X), expected, rtol=1e-10, atol=1e-30)
    assert_allclose(
        f.paired(sparse.csr_array(X), X[::-1]), expected[:, ::-1].diagonal(), 1e-10, 1e-30
    )


@pytest.mark.parametrize("kind", KINDS[:3])
def test_scikit_bios_values_on_real_data(kind):
    counts, _, tree = throat()
    tree.length = 0.25  # both count the branch above the root
    options = {"normalized": True} if kind == "normalized" else {}
    metric = "unweighted_unifrac" if kind == "unweighted" else "weighted_unifrac"
    expected = beta_diversity(metric, counts, taxa=counts.columns, tree=tree, **options).data
    unifrac = gd.UniFrac(tree, kind)
    assert_allclose(unifrac(counts.rename(columns=int)), expected, rtol=1e-10)
    assert_allclose(gk.ReferenceSet(unifrac, counts)(counts[:3]), expected[:3], rtol=1e-10)
    by_position = gd.UniFrac(tree, kind, taxa=counts.columns)
    assert_allclose(by_position(sparse.csr_array(counts)), expected, rtol=1e-10)


def test_scipys_values_on_real_data():
    X = throat()[0].to_numpy()
    for rows in X, sparse.csr_array(X):
        assert_allclose(gd.BrayCurtis()(rows), cdist(X, X, "braycurtis"), rtol=1e-10)
        assert_allclose(gd.Jaccard()(rows), cdist(X > 0, X > 0, "jaccard"), rtol=1e-10)
        assert_allclose(gd.Aitchison()(rows), cdist(clr(X + 1), clr(X + 1), "sqeuclidean"), 1e-10)


@pytest.mark.parametrize(
    "f",
    [gd.BrayCurtis(), gd.Aitchison(), gd.Aitchison(0), gk.MinMaxKernel().squared_distance()],
    ids=repr,
)
def test_nearly_equal_rows_keep_their_digits(f, rng):
    X = 1e4 * (1 + rng.random(9)) * (1 + 1e-9 * rng.random((3, 9)))
    for rows in X, sparse.csr_array(X):
        assert_allclose(f(rows), reference.matrix(f, X, X), rtol=1e-10)


def test_aitchison_fills_in_no_sparse_row():
    X = sparse.csr_array(([np.e - 1], [5], [0, 1, 1]), shape=(2, 2**40))
    assert gd.Aitchison()(X)[0, 1] == close(1 - 2.0**-40)
    with pytest.raises(ValueError, match="positive pseudocount"):
        gd.Aitchison(0)([[1, 0]])
    with pytest.warns(UserWarning, match="swamps"):
        gd.Aitchison()([[0.3, 0.7]])


@each_kind
def test_an_empty_sample_reaches_no_branch(kind):
    with pytest.warns(gk.EmptyRowWarning):
        found = gd.UniFrac(read(NEWICK), kind, taxa=["a", "d"])([[0, 0], [0, 0], [0, 7]])
    assert_array_equal(found[0], [0, 0, 11 if kind == "weighted" else 1])


def test_a_deep_tree():
    depth, node = 100_000, TreeNode("deepest", 1.0)
    for level in range(depth):
        node = TreeNode(length=1.0, children=[node, TreeNode(f"t{level}", 1.0)])
    unifrac = pickle.loads(pickle.dumps(gd.UniFrac(node, "weighted")))
    assert unifrac(pd.DataFrame(np.eye(2), columns=["deepest", f"t{depth - 1}"]))[0, 1] == depth + 1


@each_kind
def test_a_million_tips_on_one_node(kind):
    tips = 10**6
    X = sparse.csr_array(([1.0] * 4, [0, 7, 7, tips - 1], [0, 2, 4]), shape=(2, tips))
    found = gd.UniFrac(np.r_[np.full(tips, tips), -1], kind)(X)[0, 1]
    expected = {"weighted": 1, "unweighted": 2 / 3, "normalized": 1 / 2, "generalized": 2 - 2**0.5}
    assert found == close(expected[kind])


@pytest.mark.parametrize(
    ("message", "newick", "table"),
    [
        ("no tip for the column 'e'", NEWICK, pd.DataFrame({"a": [1], "e": [1]})),
        ("several tips named 'a'", "(a:1,a:2);", pd.DataFrame({"a": [1]})),
        ("above the tip 'b' has no 'length'", "(a:1,b);", pd.DataFrame({"a": [1]})),
        ("above the tip 'b' has the 'length' -2", "(a:1,b:-2);", pd.DataFrame({"a": [1]})),
        ("the text '007'", "(007:1,8:2);", pd.DataFrame({7: [1], 8: [1]})),
        ("transpose", NEWICK, pd.DataFrame({"s1": [1, 2]}, index=["a", "b"])),
        ("taxa", NEWICK, np.ones((1, 4))),
    ],
)
def test_mistakes_are_named(message, newick, table):
    with pytest.raises(ValueError, match=message):
        gd.UniFrac(read(newick), "weighted")(table)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("whole", [1, 100])
@pytest.mark.parametrize("measure", [gd.BrayCurtis(), gd.Aitchison(), gk.MinMaxKernel()])
def test_shares_against_counts_are_warned_of(rng, measure, whole, container):
    counts = rng.integers(1, 999, (12, 6))
    shares = container(whole * counts / counts.sum(axis=1, keepdims=True))
    counts = container(counts)
    model = gk.KernelClassifier(measure).fit(counts, [0, 1] * 6)
    for use in lambda: measure(counts, shares), lambda: measure(shares, counts):
        with pytest.warns(UserWarning, match=f"sum to {whole},"):
            use()
    with pytest.warns(UserWarning, match=f"sum to {whole},|unlike every training sample"):
        model.predict(shares)


def test_shares_suit_what_ignores_totals_and_a_single_count_is_no_share(rng):
    counts = rng.integers(1, 999, (4, 6))
    shares = counts / counts.sum(axis=1, keepdims=True)
    for measure in gd.BrayCurtis(unit_mass=True), gd.Aitchison(0), gd.Jaccard():
        assert_allclose(measure(shares, counts), measure(counts), atol=1e-12)
    assert_allclose(gd.BrayCurtis()(np.eye(6), counts), cdist(np.eye(6), counts, "braycurtis"))
