"""The command that runs the published protocols, and the parts that it is made of."""

import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

import genkern as gk
from benchmarks.datasets import data_file
from benchmarks.graph_data import molecules, with_hydrogens
from benchmarks.reproduce import cuturi, kashima, martins, svm, webkb
from benchmarks.reproduce.report import Report, Row, markdown, verdict
from support import ROOT


def reproduce(*arguments):
    command = [sys.executable, "-m", "benchmarks.reproduce", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)


def table_rows(text):
    return [[c.strip() for c in line.split("|")[1:-1]] for line in text.splitlines() if "±" in line]


@pytest.mark.slow
def test_every_protocol_runs_and_lands_near_the_manual():
    for folder in (
        "webkb",
        "mnist",
        "MUTAG",
        "r8-stemmed",
        "japanese-vowels",
        "scop153",
        "ctcf",
        "NCI1",
        "throat",
    ):
        data_file(folder)
    result = reproduce("--runs", "2")
    assert result.returncode == 0, result.stderr
    manual = (ROOT / "docs/reproductions.md").read_text()
    found, recorded = (
        [row for row in table_rows(t) if len(row) == 5] for t in (result.stdout, manual)
    )
    assert len(found) == len(recorded) > 0
    for ours, theirs in zip(found, recorded, strict=True):
        mean, spread = map(float, theirs[1].split("±"))
        assert float(ours[1].split("±")[0]) == pytest.approx(mean, abs=3 * spread + 0.1), ours
        assert ours[2] == theirs[2]  # the paper's figure
    errors = {row[0]: float(row[1].split("±")[0]) for row in found}
    for name in ("Fisher, one HMM", "Fisher, one HMM a speaker", "autoregressive"):
        assert errors[name] <= 3.8  # Kudo et al. (1999), for HMMs
    assert errors["Weisfeiler-Lehman (baseline)"] <= 16
    assert errors["local alignment"] <= 8
    assert errors["Bhattacharyya, Gaussians"] <= 5.9  # for their own method


def test_only_the_named_protocol_runs_and_missing_data_is_a_failure(monkeypatch, tmp_path):
    monkeypatch.setenv("GENKERN_DATA", str(tmp_path))
    result = reproduce("kudo")
    assert result.returncode == 1
    assert re.fullmatch(r"kudo did not run: set GENKERN_DATA .*\n", result.stderr)


def test_an_unknown_name_lists_the_protocols():
    result = reproduce("kudos")
    assert result.returncode == 2
    assert "lafferty, martins" in result.stderr


def test_verdicts_are_those_of_a_paired_t_test(rng):
    seen = set()
    for ours, theirs in rng.normal(rng.uniform(-1, 1, (60, 2, 1)), size=(60, 2, 8)):
        test = ttest_rel(ours, theirs)
        expected = "tie" if test.pvalue > 0.05 else "win" if test.statistic < 0 else "loss"
        assert verdict(ours - theirs).startswith(expected)
        seen.add(expected)
    assert seen == {"win", "tie", "loss"}


def test_a_loss_is_printed_like_a_win():
    baseline = Row("old", np.array([1.0, 2, 3]))
    text = markdown(Report("", [Row("new", np.array([3.0, 4, 5]), 9, baseline)]))
    assert table_rows(text) == [["new", "4.0 ± 1.0", "9", "win (-5.0 ± 3.5)", "loss (+2.0 ± 0.0)"]]


def test_tuning_is_a_grid_search_on_the_training_samples(rng):
    X = rng.standard_normal((150, 2))
    y = X[:, 0] * X[:, 1] + 0.3 * rng.standard_normal(150) > 0
    gammas = (0.01, 1, 100)
    grids = [{"gamma": [gamma], "C": svm.PENALTIES} for gamma in gammas]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    search = GridSearchCV(SVC(), grids, cv=folds).fit(X[:50], y[:50])
    errors = svm.tuned_errors([rbf_kernel(X, X[:50], gamma) for gamma in gammas], y)
    assert list(errors) == list(100 * (search.predict(X[50:]) != y[50:]))


def test_left_out_votes_are_those_of_one_perceptron_a_fold(rng):
    X, y = rng.standard_normal((12, 3)), rng.choice([-1, 1], 12)
    order = np.tile(rng.permutation(12), 3)
    for left_out, vote in enumerate(kashima.left_out_votes(X @ X.T, y, order)):
        weights, expected = np.zeros(3), 0
        for i in order[order != left_out]:
            if y[i] * (weights @ X[i]) <= 0:
                weights += y[i] * X[i]
            expected += np.sign(weights @ X[left_out])
        assert vote == expected


def test_hydrogens_of_nitrobenzene_and_nitrophenol():
    import networkx

    ring = networkx.cycle_graph(6)
    networkx.set_node_attributes(ring, 0, "label")
    networkx.set_edge_attributes(ring, 0, "label")
    ring.add_nodes_from([(6, {"label": 1}), (7, {"label": 2}), (8, {"label": 2})])
    ring.add_weighted_edges_from([(0, 6, 1), (6, 7, 2), (6, 8, 1)], "label")
    assert len(with_hydrogens(ring)) == 14  # C6H5NO2
    ring.add_node(9, label=2)
    ring.add_edge(3, 9, label=1)
    assert len(with_hydrogens(ring)) == 15  # C6H5NO3


def test_the_size_of_mutag_with_hydrogens():
    sizes = [len(with_hydrogens(graph)) for graph in molecules("MUTAG")[0]]
    assert np.mean(sizes) == pytest.approx(26.0, abs=0.05)


def test_martins_draws_balanced_and_disjoint_pages():
    _, labels = webkb.pages()
    chosen = martins.draw(labels, seed=0)
    assert len(set(chosen)) == 900
    assert [sum(labels[part] == "student") for part in np.split(chosen, [400])] == [200, 250]


def test_the_kernel_on_digits_is_the_formula():
    """Its error is far below the paper's, so check it on these very clouds."""
    clouds = [cloud / 27 for cloud in cuturi.draw(seed=0)[0][::100]]

    def raw(a, b):
        w = np.concatenate([np.full(len(cloud), 0.5 / len(cloud)) for cloud in (a, b)])
        centre = np.eye(len(w)) - w
        centred = centre @ rbf_kernel(np.vstack([a, b]), gamma=50) @ centre.T
        return 1 / np.linalg.det(np.eye(len(w)) + centred * w / 0.01)

    K = np.array([[raw(a, b) for b in clouds] for a in clouds])
    igv = gk.InverseGeneralizedVarianceKernel(0.01, 1, gk.GaussianKernel(0.1))
    assert igv(clouds) == pytest.approx(K / np.sqrt(np.outer(K.diagonal(), K.diagonal())), rel=1e-9)
