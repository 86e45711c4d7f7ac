from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import genkern as gk
import reference
from conformance.cases.sequence import DNA, OTHER, dna_model
from genkern.models import CategoricalHMM
from support import between, close, golden


def golden_hmm(name):
    given, value = golden(name)
    model = CategoricalHMM.from_parameters(given["start"], given["trans"], given["emit"])
    return model, given["x"], given["y"], value


def test_golden_values():
    for name in ("hmm_marginalization", "hmm_marginalization_unequal"):
        model, x, y, value = golden_hmm(name)
        assert between(gk.MarginalizationKernel(model, normalize=False), x, y) == close(value)
    model, x, y, value = golden_hmm("marginalized_count")
    assert between(gk.MarginalizedCountKernel(model), x, y) == close(value["first_order"])
    assert between(gk.MarginalizedCountKernel(model, 2), x, y) == close(value["second_order"])
    model, x, y, value = golden_hmm("fisher_hmm_categorical")
    assert between(gk.FisherKernel(model), x, y) == close(value["practical"])
    assert between(gk.FisherKernel(model, "full", n_draws=81, length=4), x, y) == close(
        value["fisher"], rel=1e-9
    )
    for name in ("context_tree", "context_tree_mixture"):
        given, value = golden(name)
        kernel = gk.ContextTreeKernel(
            *(given[key] for key in ("depth", "epsilon", "sigma", "alphabet")),
            concentration=given.get("betas", 0.5),
            weights=given.get("mixture_weights"),
            normalize=False,
        )
        assert between(kernel, given["x"], given["y"]) == close(value)


def test_golden_likelihood_ratio():
    """A multinomial is an HMM with one state."""
    given, value = golden("fisher_likelihood_ratio")
    models = [CategoricalHMM.from_parameters([1], [[1]], [given[p]]) for p in ("p1", "p2")]
    x, y = (np.repeat([0, 1, 2], given[key]) for key in "xy")
    assert between(gk.FisherKernel(models, form="likelihood_ratio"), x, y) == close(value["ratio"])
    assert between(gk.FisherKernel(models, form="top"), x, y) == close(value["top"])


def test_long_sequences_stay_in_the_log_domain():
    fair = CategoricalHMM.from_parameters(
        [0.5, 0.5], [[0.75, 0.25], [0.25, 0.75]], [[0.5] * 2] * 2, "ab"
    )
    X = ["ab" * 1000, "a" * 2000, "b" * 10**6]
    raw = gk.MarginalizationKernel(fair, normalize=False).log(X[:2], X)
    assert raw[0] == close([-2772.588722239781, -2772.588722239781, -1_002_000 * log(2)])
    assert gk.MarginalizationKernel(fair)(X[:2]) == close(np.ones((2, 2)))
    tree = gk.ContextTreeKernel(3, alphabet="ab")
    assert tree(X[2:], ["bbbb"]) == close([[1]])


@pytest.mark.parametrize("model", [dna_model(5, 17), dna_model(5, 17, left_to_right=True)])
def test_many_pairs_at_once_equal_a_plain_forward_recursion(rng, model):
    X = [rng.integers(4, size=n) for n in rng.integers(1, 60, size=15)]
    expected = np.empty((15, 15))
    for (i, x), (j, y) in product(enumerate(X), repeat=2):
        forward = model.start_
        for t in range(max(len(x), len(y))):
            emission = np.prod([model.emission_[:, s[t]] for s in (x, y) if t < len(s)], axis=0)
            forward = (forward * emission) @ model.transition_
        expected[i, j] = forward.sum()
    assert_allclose(gk.MarginalizationKernel(model, normalize=False)(X), expected, rtol=1e-12)


def test_models_that_disagree_by_more_than_a_float_can_hold():
    models = [
        CategoricalHMM.from_parameters([1], [[1]], [p], "ab") for p in ([0.9, 0.1], [0.1, 0.9])
    ]
    kernel = gk.MarginalizationKernel(models, normalize=False)
    assert kernel.log(["a" * 1000], ["b" * 1000]) == close([[1000 * log(0.09)]])


@given(st.text("ab", max_size=12), st.text("ab", max_size=12), st.integers(0, 3), st.floats(0, 1))
def test_context_tree_matches_enumeration(x, y, depth, epsilon):
    kernel = gk.ContextTreeKernel(depth, epsilon, 5.0, "ab", normalize=False)
    assert kernel([x], [y]) == close(reference.matrix(kernel, [x], [y]))


@pytest.mark.parametrize("letters", [64, 65])
def test_context_tree_on_both_sides_of_a_word_of_letters(rng, letters):
    X = [rng.choice([0, 31, 32, letters - 1], size=20) for _ in range(2)]
    kernel = gk.ContextTreeKernel(1, alphabet=range(letters), normalize=False)
    assert kernel(X) == close(reference.matrix(kernel, X, X))


def test_context_tree_memory_follows_the_contexts_seen(rng):
    """5,000 letters to the power of 30 contexts are possible."""
    x = rng.integers(5000, size=200)
    kernel = gk.ContextTreeKernel(30, alphabet=range(5000))
    assert kernel([x], [x.copy()]) == close([[1]])


def test_a_run_of_unknown_residues_is_left_out():
    kernel = gk.ContextTreeKernel(8, alphabet="protein")
    assert kernel(["X" * 50], [""]) == close([[1]])


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (gk.FisherKernel(DNA, "full"), "no closed form"),
        (gk.FisherKernel(DNA, "full", n_draws=10), "give length"),
        (gk.FisherKernel(DNA, np.eye(3)), "for 3 parameters, but there are 14"),
        (gk.FisherKernel(DNA, 2 * np.ones((14, 14)) - np.eye(14)), "negative eigenvalue"),
        (gk.FisherKernel(DNA, form="top"), "a model for each class"),
        (gk.FisherKernel([DNA, OTHER]), "goes with"),
        (gk.FisherKernel("hmm"), "fisher_scores"),
        (gk.MarginalizationKernel([DNA, OTHER], [1]), "2 nonnegative weights"),
        (gk.MarginalizedCountKernel(DNA, 3), "order must be"),
        (gk.ContextTreeKernel(), "alphabet=None is learnt"),
        (gk.ContextTreeKernel(epsilon=2), "epsilon must be"),
        (gk.ContextTreeKernel(alphabet="dna", concentration=0), "concentration must be positive"),
        (gk.ContextTreeKernel(alphabet="dna", concentration=[1, 2]), "for 4 letters"),
    ],
)
def test_what_is_missing_is_named(kernel, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kernel(["ACGT"])


@pytest.mark.parametrize(
    "kernel",
    [
        gk.FisherKernel(CategoricalHMM(), "diagonal", sigma="median"),
        gk.FisherKernel(CategoricalHMM(), form="top", normalize=True),
        gk.Normalized(gk.MarginalizedCountKernel(CategoricalHMM(), 2)),
        gk.ContextTreeKernel(2, sigma=10),
    ],
    ids=repr,
)
def test_from_a_list_to_a_cross_validated_classifier(kernel):
    X = DNA.sample(30, length=np.arange(60, 90), random_state=0) + OTHER.sample(
        30, length=70, random_state=0
    )
    model = make_pipeline(gk.GramTransformer(kernel), SVC(kernel="precomputed", C=10))
    assert cross_val_score(model, X, [0] * 30 + [1] * 30, cv=3).mean() > 0.9


@given(st.text("abc", min_size=2, max_size=20))
def test_one_cut_has_the_largest_mutual_information(x):
    information = [mutual_info_score(list(x), np.arange(len(x)) < k) for k in range(1, len(x))]
    (cut,), (divergence,) = gk.jensen_shannon_segmentation(x, 2)
    assert divergence == pytest.approx(max(information), abs=1e-13)
    assert information[cut - 1] == pytest.approx(divergence, abs=1e-13)


def test_segmentation_finds_planted_changes_and_no_others(rng):
    parts = [
        rng.choice(list("acgt"), 500, p=p)
        for p in ([0.25] * 4, [0.05, 0.45, 0.45, 0.05], [0.7, 0.1, 0.1, 0.1])
    ]
    cuts, _ = gk.jensen_shannon_segmentation("".join(np.concatenate(parts)), alphabet="dna")
    head = np.concatenate(parts[:2])
    near = range(450, 550)  # chance moves the best cut a little way from the planted one
    assert list(cuts) == [
        max(near, key=lambda k: mutual_info_score(head, np.arange(1000) < k)),
        1000,
    ]
    for uniform in ("", "a", parts[0]):
        assert len(gk.jensen_shannon_segmentation(uniform)[0]) == 0
    assert gk.jensen_shannon_segmentation("abbbbbbb", 2, min_length=3)[0] == [3]
