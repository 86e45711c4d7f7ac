"""Weisfeiler-Lehman, and graphs as chemists hold them."""

import math
import pickle
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from rdkit import Chem

import genkern as gk
import reference
from benchmarks.graph_data import esol
from conformance.cases.graph import graphs
from support import between, close, golden

raw = partial(gk.WeisfeilerLehmanKernel, normalize=False)
each_kernel = pytest.mark.parametrize(
    "kind", [gk.WeisfeilerLehmanKernel, gk.MarginalizedGraphKernel]
)
BOND = [[0, 1], [1, 0]]


def molecules(*smiles):
    return list(map(Chem.MolFromSmiles, smiles))


def graph_of(labels, edges, kind=nx.Graph):
    graph = kind()
    graph.add_nodes_from((k, {"label": label}) for k, label in enumerate(labels))
    graph.add_weighted_edges_from(edges, "label")
    return graph


def test_golden_values():
    given, expected = golden("weisfeiler_lehman")
    x, y = graph_of(**given["x"]), graph_of(**given["y"])
    assert between(raw(2), x, y) == expected["subtree"]
    assert (
        between(raw(2, gk.AdditiveKernel("intersection", unit_mass=False)), x, y)
        == expected["assignment"]
    )


@given(st.integers(0, 999), st.integers(0, 3))
def test_the_counts_are_those_of_the_labels_written_out(seed, n_iter):
    X = graphs(np.random.default_rng(seed), 4)
    counts = gk.WeisfeilerLehmanCounts(n_iter).fit_transform(X)
    assert_array_equal((counts @ counts.T).toarray(), reference.matrix(raw(n_iter), X, X))


def test_direction_counts_and_a_symmetric_matrix_is_undirected():
    forth, back = (graph_of("CO", [(*ends, 0)], nx.DiGraph) for ends in [(0, 1), (1, 0)])
    assert between(raw(1), forth, back) == 2
    assert between(raw(1, edge_label=None), graph_of("CO", [(0, 1, 0)]), (BOND, "OC")) == 4


def test_equal_labels_match_whatever_their_type_and_a_new_one_counts_in_its_norm():
    library = gk.ReferenceSet(gk.WeisfeilerLehmanKernel(0), [(BOND, [1, ("a", 2)])])
    queries = [
        (BOND, [np.float32(1), (np.str_("a"), 2.0)]),
        (BOND, [True, "new"]),
        (BOND, ["1", 3]),
    ]
    assert_allclose(library(queries).ravel(), [1, 0.5, 0])


def test_the_hash_never_changes():
    """Stored counts have it as their columns."""
    names = gk.WeisfeilerLehmanCounts(1).fit([(BOND, ["C", "C"])]).get_feature_names_out()
    assert sorted(names) == ["round0 C 32c12183a8a2f869", "round1 C 0b89b2504ff0a13e"]


def test_a_feature_leads_back_to_its_atoms():
    X = molecules("CCO", "OCCCO", "CC")
    counts = gk.WeisfeilerLehmanCounts(1, node_label="element").fit(X)
    (hydroxyl,) = (n for n in counts.get_feature_names_out() if n.startswith("round1 O"))
    assert counts.nodes_with(X, hydroxyl) == [[2], [0, 4], []]
    for column, expected in enumerate(counts.transform(X).toarray().T):
        assert list(map(len, counts.nodes_with(X, column))) == list(expected)


@each_kernel
def test_molecules_are_their_graphs(kind):
    X = molecules("CC(=O)[O-]", "c1ccccc1O", "[Na+]")
    twins = [
        graph_of(
            [(a.GetSymbol(), a.GetFormalCharge()) for a in m.GetAtoms()],
            [
                (b.GetBeginAtomIdx(), b.GetEndAtomIdx(), b.GetBondTypeAsDouble())
                for b in m.GetBonds()
            ],
        )
        for m in X
    ]
    for label in ["element", "charge"], lambda atom: (atom.GetAtomicNum(), atom.GetFormalCharge()):
        assert_allclose(kind(node_label=label)(pd.Series(X)), kind()(twins), rtol=1e-9)
    same, charged = kind()(molecules("CC(=O)O"), molecules("OC(C)=O", "CC(=O)[O-]"))[0]
    assert same == pytest.approx(1)
    assert charged < 0.99


@each_kernel
@pytest.mark.parametrize(
    ("message", "X", "options"),
    [
        ("graph 1 of X is None", [*molecules("C"), None], {}),
        ("MolFromSmiles", ["CCO"], {}),
        ("one graph", molecules("C")[0], {}),
        ("a molecule has element", molecules("C"), {"node_label": "symbol"}),
        ("SanitizeMol", [Chem.MolFromSmiles("CC", sanitize=False)], {}),
    ],
)
def test_mistakes_are_named(kind, message, X, options):
    with pytest.raises((ValueError, TypeError), match=message):
        kind(**options)(X)


def test_labels_that_would_be_misread_are_warned_of(rng):
    named = nx.Graph([(0, 1)])
    nx.set_node_attributes(named, "C", "element")
    with pytest.warns(UserWarning, match=r"\['element'\] but no 'label'"):
        raw()([named])
    with pytest.warns(UserWarning, match="round them"):
        raw()([(np.eye(30), rng.random(30))])


def test_each_attribute_has_its_own_kernel():
    X = [nx.Graph([(0, 1)]), nx.Graph([(0, 1)])]
    for graph, charge in zip(X, (0, 1), strict=True):
        graph.add_nodes_from([(0, {"element": "C", "q": charge}), (1, {"element": "O", "q": 1})])
    for kernels in [
        ["delta", gk.GaussianKernel(1)],
        {"q": gk.LaplaceKernel(0.5, 2)},
        [lambda a, b: a == b, lambda a, b: math.exp(-((a - b) ** 2) / 2)],
    ]:
        kernel = gk.MarginalizedGraphKernel(
            0.5, ["element", "q"], node_kernel=kernels, normalize=False, tol=1e-13
        )
        assert between(kernel, *X) == close(0.12406533883630014)
        assert gk.ReferenceSet(kernel, X[1:])(X[:1]) == close([[0.12406533883630014]])
    assert kernel.definiteness is gk.Definiteness.UNKNOWN
    kernel.set_params(node_kernel={"q": gk.GaussianKernel("median")})
    assert gk.GramTransformer(kernel).fit(X).kernel_.node_kernel["q"].sigma == close(0.5**0.5)
    with pytest.raises(ValueError, match="from 0 to 1"):
        kernel.set_params(node_kernel={"q": gk.LinearKernel() + 1})(X)


def test_a_label_may_be_any_sample():
    X = [(BOND, ["GATTACA", "CCCC"]), (BOND, ["GATTTCA", "CCCC"])]
    words = gk.KmerKernel(2)
    table = {("GATTACA", "GATTTCA"): between(words, "GATTACA", "GATTTCA")}
    found, expected = (gk.MarginalizedGraphKernel(node_kernel=k)(X) for k in (words, table))
    assert_allclose(found, expected, rtol=1e-9)


def test_size_can_be_kept():
    ethane, icosane = molecules("CC", "C" * 20)
    kernel = gk.MarginalizedGraphKernel(node_label="element")
    assert between(kernel, ethane, icosane) == pytest.approx(1)
    assert between(kernel.set_params(keep_size=True), ethane, icosane) == close(
        40 / (404 - 40), 1e-9
    )


def test_the_search_tries_tanimoto_beside_a_linear_base_only():
    X, y = (part[:600] for part in esol())
    assert (
        gk.KernelRegressor(gk.WeisfeilerLehmanKernel()).fit(X, y).kernel_.base == gk.MinMaxKernel()
    )
    assert gk.compare_kernels([gk.WeisfeilerLehmanKernel()], X[:40], y[:40], cv=2)[0].parameters[
        "base"
    ]
    for kept in (
        gk.WeisfeilerLehmanKernel(n_iter_bounds="fixed"),
        gk.WeisfeilerLehmanKernel(base=gk.BhattacharyyaKernel()),
    ):
        assert gk.KernelRegressor(kept).fit(X, y).kernel_.base != gk.MinMaxKernel()


@pytest.mark.parametrize(
    "pair",
    [
        ("C[C@H](N)O", "C[C@@H](N)O"),
        ("C/C=C/C", "C/C=C\\C"),
        ("C[C@H]1CC[C@@H](C)CC1", "C[C@H]1CC[C@H](C)CC1"),
    ],
)
def test_stereoisomers_differ_also_after_a_pickle(pair):
    isomers = [Chem.MolFromSmiles(smiles) for smiles in pair]
    kernel = gk.WeisfeilerLehmanKernel(
        node_label=["label", "chirality"], edge_label=["label", "stereo"]
    )
    K = kernel(isomers, pickle.loads(pickle.dumps(isomers)))
    assert_allclose(K.diagonal(), 1)
    assert K[0, 1] < 0.9
    assert gk.WeisfeilerLehmanKernel()(isomers)[0, 1] == pytest.approx(1)


def test_labels_in_a_frame_go_by_its_columns_and_index():
    path, pd = [[0, 1, 0], [1, 0, 1], [0, 1, 0]], pytest.importorskip("pandas")
    frames = [pd.DataFrame({"el": list("CON"), "q": [q] * 3}) for q in (0, 1)]
    graphs = [(path, frames[0]), (path, frames[1].iloc[[1, 0, 2]])]
    for label in ("el", ["el"], lambda row: row["el"]):
        assert_allclose(gk.WeisfeilerLehmanKernel(node_label=label)(graphs), 1)
    with pytest.warns(UserWarning, match="no column 'nope'"):
        gk.WeisfeilerLehmanKernel(node_label="nope")(graphs)
    with pytest.raises(ValueError, match="NaN"):
        gk.WeisfeilerLehmanKernel()([np.full((2, 2), np.nan)])


def test_settings_that_would_silently_do_nothing():
    pair = [Chem.MolFromSmiles("CC"), Chem.MolFromSmiles("C=C")]
    with pytest.warns(UserWarning, match="labels like 'SINGLE'"):
        gk.MarginalizedGraphKernel(edge_kernel={(1, 2): 0.9})(pair)
    with pytest.raises(ValueError, match="changed since fit"):
        gk.WeisfeilerLehmanCounts().fit(pair).set_params(node_label="element").transform(pair)
    means = gk.MeanEmbeddingKernel(gk.WeisfeilerLehmanKernel())
    assert_allclose(means([set(pair)]), means([pair]))


def kekulised(molecule, clear):
    Chem.Kekulize(molecule := Chem.Mol(molecule), clearAromaticFlags=clear)
    return molecule


each_form = pytest.mark.parametrize(
    ("rewrite", "remedy"),
    [
        (Chem.AddHs, "RemoveHs"),
        (partial(kekulised, clear=True), "SanitizeMol"),
        (partial(kekulised, clear=False), "SanitizeMol"),
    ],
)
RINGS = "c1ccccc1O", "Cc1ccncc1", "c1ccccc1N", "Cc1cc[nH]c1", "c1ccccc1", "Cc1ccco1"


@each_form
@pytest.mark.parametrize(
    "use",
    [
        gk.WeisfeilerLehmanKernel(),
        gk.MarginalizedGraphKernel(),
        lambda X, Y: gk.WeisfeilerLehmanKernel()(X + Y),
        lambda X, Y: gk.WeisfeilerLehmanCounts().fit(X + Y),
        lambda X, Y: gk.WeisfeilerLehmanCounts().fit(X).transform(Y),
        lambda X, Y: gk.KernelRegressor(gk.WeisfeilerLehmanKernel()).fit(X, range(6)).predict(Y),
    ],
)
def test_only_a_mixture_of_forms_is_warned_of(use, rewrite, remedy):
    usual = molecules(*RINGS)
    other = list(map(rewrite, usual))
    before = [molecule.ToBinary() for molecule in other]
    use(other, other[:2])
    for X, Y in (usual, other), (other, usual):
        with pytest.warns(UserWarning, match=f"equal molecules may look different.*{remedy}"):
            use(X, Y)
    assert [molecule.ToBinary() for molecule in other] == before


@each_form
def test_the_remedy_for_a_mixture_of_forms_restores_the_molecule(rewrite, remedy):
    usual = molecules(*RINGS)
    other = list(map(rewrite, usual))
    if remedy == "RemoveHs":
        other = list(map(Chem.RemoveHs, other))
    else:
        assert not any(map(Chem.SanitizeMol, other))
    assert_array_equal(raw()(other, usual), raw()(usual))


def test_what_a_smiles_gives_is_one_form(capfd):
    odd = "[2H]O[2H]", "[H][H]", "[H+].[Cl-]", "[H]/N=C/C", "*C(F)(F)F", "C1=CC=CC=CC=C1", ""
    X = molecules(*odd, "O=C1C=CC(=O)C=C1", "C1=CC=CC=C1", *RINGS)
    capfd.readouterr()
    assert_array_equal(raw(0)(X).diagonal() > 0, [molecule.GetNumAtoms() > 0 for molecule in X])
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    "use",
    [
        gk.WeisfeilerLehmanKernel(),
        gk.MarginalizedGraphKernel(),
        lambda X, Y: gk.WeisfeilerLehmanCounts().fit(Y).transform(X),
    ],
)
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([graph_of("68", [(0, 1, "SINGLE")])], "node labels are text in one set .* numbers in"),
        ([graph_of([6, 8], [(0, 1, 1)])], "edge labels are numbers in one set .* text in"),
        (molecules("CO"), "node labels are tuples of .* in one set .* numbers in"),
        ([graph_of([b"6", b"8"], [(0, 1, "SINGLE")])], "node labels are bytes in one set"),
    ],
)
def test_labels_of_another_sort_are_warned_of(use, X, message):
    Y = [graph_of([6, 8], [(0, 1, "SINGLE")])]
    use([graph_of(np.float32([7, 9]), [(0, 1, np.str_("DOUBLE"))])], Y)
    with pytest.warns(UserWarning, match=message):
        use(X, Y)


def test_a_kernel_on_labels_may_compare_text_with_numbers():
    kernel = gk.MarginalizedGraphKernel(node_kernel=lambda a, b: float(str(a) == str(b)))
    assert_allclose(kernel([(BOND, "68")], [(BOND, [6, 8])]), 1)


def test_polar_hydrogens_alone_are_a_form_of_their_own():
    usual = molecules("CCCO", "CCC")
    polar = [Chem.AddHs(usual[0], onlyOnAtoms=[3]), usual[1]]
    assert raw(0)(polar)[0, 0] == 7  # two CH2, and one each of CH3, OH and H
    for other in usual, list(map(Chem.AddHs, usual)):
        with pytest.warns(UserWarning, match="RemoveHs"):
            raw()(polar, other)


def test_the_sorts_within_tuples_are_compared():
    with pytest.warns(UserWarning, match="tuples of text in one set .* tuples of numbers"):
        raw()([(BOND, [("6", "0"), ("8", "0")])], [(BOND, [(6, 0), (8, 0)])])
