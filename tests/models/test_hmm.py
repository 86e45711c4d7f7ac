import pickle
from collections import Counter
from math import log

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hmmlearn import hmm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError

import genkern as gk
from conformance.cases.sequence import BANDED, DIAGONAL, DNA, FULL, dna_model, series
from genkern.models import CategoricalHMM, GaussianHMM
from reference import sequence as naive
from support import close, golden

STICKY = [[0.75, 0.25], [0.25, 0.75]]


@given(st.text("ACGTNRacgt", max_size=5), st.sampled_from([DNA, BANDED]))
def test_likelihood_and_posteriors_match_enumeration(x, model):
    table, expected = naive.likelihoods(model, x), np.zeros((len(x), model.n_states))
    for path, weight in naive.paths(model.start_, model.transition_, len(x)):
        expected[range(len(x)), list(path)] += weight * naive.along(path, table)
    total = naive.probability(model, x)
    assert model.score_samples([x]) == pytest.approx([log(total)], abs=1e-13)
    assert_allclose(model.posteriors([x])[0], expected / total, rtol=1e-12)


def test_golden_scores():
    given, value = golden("fisher_hmm_categorical")
    model = CategoricalHMM.from_parameters(given["start"], given["trans"], given["emit"])
    assert model.score_samples([given["x"]]) == close([value["loglik_x"]])
    assert model.fisher_scores([given["x"]]) == close([value["score_x"]])
    given, value = golden("fisher_hmm_gaussian")
    model = GaussianHMM.from_parameters(
        given["start"], given["trans"], given["means"], np.square(given["stds"])
    )
    assert model.score_samples([given["x"]]) == close([value["loglik_x"]])
    assert model.fisher_scores([given["x"]]) == close([value["score_x"]])


def test_unequal_and_very_long_sequences():
    model = CategoricalHMM.from_parameters([0.5, 0.5], STICKY, STICKY)
    assert model.score_samples([[0], [0, 1]]) == close([log(1 / 2), log(7 / 32)])
    fair = CategoricalHMM.from_parameters([0.5, 0.5], STICKY, [[0.5, 0.5]] * 2, "ab")
    assert fair.score_samples(["ab" * 1000, "ab" * 500_000]) == close(
        [-1386.294361119891, -1e6 * log(2)]
    )
    assert fair.fisher_scores(["a" * 10**6])[0, -4:] == close([250_000, -250_000] * 2, rel=1e-9)


def test_a_state_that_underflows_and_then_matters():
    """Two chains that never meet: the first falls 10,000 nats behind, and then wins."""
    model = CategoricalHMM.from_parameters(
        [0.5, 0.5], np.eye(2), [[0.99, 0.01], [0.01, 0.99]], "ab"
    )
    x = "b" * 2200 + "a" * 4400
    assert model.score_samples([x]) == close([log(0.5) + 2200 * log(0.01) + 4400 * log(0.99)])
    assert_allclose(model.posteriors([x])[0], [[1, 0]] * 6600, atol=1e-12)
    expected = [0.5, -0.5, 0, 0, 0, 0, 4400 - 6534, 2200 - 66, 0, 0]
    assert_allclose(model.fisher_scores([x])[0], expected, atol=1e-8)
    raw = gk.MarginalizationKernel(model, normalize=False).log([x, x], [x])
    assert raw == close([[log(0.5) + 4400 * log(0.01) + 8800 * log(0.99)]] * 2)


@pytest.mark.parametrize("outlier", [50.0, 1e4, 1e9])
def test_an_outlier_nearest_to_a_state_that_is_out_of_reach(outlier):
    model = GaussianHMM.from_parameters([1, 0], [[0.5, 0.5], [0, 1]], [0, 10], [1, 1])
    x = [outlier, 5.0]
    assert model.score_samples([x]) == close([-log(2 * np.pi) - outlier**2 / 2 - 12.5])
    assert_allclose(model.posteriors([x])[0], [[1, 0], [0.5, 0.5]], atol=1e-12)
    expected = [0, 0, 0, 0, 0, 0, outlier + 2.5, -2.5, outlier**2 + 11, 12]
    assert_allclose(model.fisher_scores([x])[0], expected, rtol=1e-12, atol=1e-12)
    assert gk.MarginalizationKernel(model).diag([x]) == 1


def test_a_sequence_of_probability_zero():
    model = CategoricalHMM.from_parameters([1, 0], [[0, 1], [0, 1]], np.eye(2, 3), "abc")
    X = ["ab", "aa", "ac"]
    assert_array_equal(model.score_samples(X), [0, -np.inf, -np.inf])
    assert_array_equal(gk.MarginalizationKernel(model)(X), np.diag([1, 0, 0]))
    assert_array_equal(gk.MarginalizationKernel([model])(X), np.diag([1, 0, 0]))
    for needs_posterior in (
        model.posteriors,
        model.fit,
        gk.FisherKernel(model),
        gk.MarginalizedCountKernel(model),
    ):
        with pytest.raises(ValueError, match="sequence 1 of X has probability zero"):
            needs_posterior(X)


@pytest.mark.parametrize(
    "form",
    [
        str.lower,
        str.encode,
        Seq,
        lambda x: SeqRecord(Seq(x)),
        list,
        lambda x: np.array(list(x)),
        lambda x: np.array(list(x), "S1"),
        lambda x: x.replace("T", "U"),
        lambda x: np.array(["ACGT".index(s) for s in x]),
        lambda x: np.array([["ACGT".index(s)] for s in x], np.uint8),
        lambda x: [float("ACGT".index(s)) for s in x],
    ],
)
def test_sequences_as_they_come(form):
    X = ["ACGT", "TTGCA", "G"]
    assert_array_equal(DNA.score_samples([form(x) for x in X]), DNA.score_samples(X))


def test_containers_as_they_come():
    X = ["ACGT", "TTGA"]
    for container in (
        tuple(X),
        np.array(X),
        pd.Series(X, index=[5, 3]),
        np.array([[0, 1, 2, 3], [3, 3, 2, 0]]),
    ):
        assert_array_equal(DNA.score_samples(container), DNA.score_samples(X))


@pytest.mark.parametrize(
    ("alphabet", "code", "letters"),
    [("dna", "n", "ACGT"), ("dna", "B", "CGT"), ("rna", "Y", "CU"), ("protein", "Z", "EQ"),
     ("protein", "x", "ACDEFGHIKLMNPQRSTVWY")],
)  # fmt: skip
def test_ambiguity_codes_are_summed_over(alphabet, code, letters):
    model = CategoricalHMM(3, alphabet).fit(["ACCAGGA", "GAC" + code])
    each = np.exp(model.score_samples([f"A{letter}C" for letter in letters]))
    assert np.exp(model.score_samples([f"A{code}C"])) == close([each.sum()])


def test_unseen_symbols():
    with pytest.raises(ValueError, match="sample 1 of X has 'c' at position 1, which is not in"):
        CategoricalHMM().fit(["ab"]).score_samples(["", "ac"])
    lenient = CategoricalHMM(handle_unknown="ignore").fit(["ab"])
    assert lenient.score_samples(["ac"]) == close(lenient.score_samples(["a"]))


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: gk.FisherKernel(DNA)("ACGT"), TypeError, r"write \['ACGT'\]"),
        (lambda: gk.ContextTreeKernel()("ACGT"), TypeError, r"write \['ACGT'\]"),
        (lambda: DNA.score_samples(["AC", None]), TypeError, "sample 1 of X must be a string"),
        (lambda: DNA.score_samples([0, 1]), TypeError, "wrap a single sequence"),
        (lambda: DNA.score_samples([[0, -1]]), ValueError, "has -1 at position 1"),
        (lambda: DNA.score_samples(pd.DataFrame({"dna": ["AC"]})), ValueError, "pass that column"),
        (lambda: CategoricalHMM().fit([[0.5]]), ValueError, "GaussianHMM"),
        (lambda: CategoricalHMM(alphabet="dna").fit([""]), ValueError, "no observations"),
        (lambda: CategoricalHMM(alphabet="aab").fit(["a"]), ValueError, "distinct letters"),
        (lambda: CategoricalHMM(0).fit(["a"]), ValueError, "n_states must be"),
        (lambda: CategoricalHMM(topology=np.eye(3)).fit(["a"]), ValueError, "must be 2 x 2"),
        (lambda: CategoricalHMM().score_samples(["a"]), NotFittedError, "not fitted"),
        (lambda: gk.FisherKernel(CategoricalHMM())(["a"]), NotFittedError, "GramTransformer"),
        (
            lambda: CategoricalHMM.from_parameters([1], [[0.9]], [[1]]),
            ValueError,
            "row 0 of transition",
        ),
        (lambda: CategoricalHMM.from_parameters([1], STICKY, [[1]]), ValueError, "must be 1 x 1"),
        (lambda: CategoricalHMM.from_parameters([1], [[1]], [[1]], "dna"), ValueError, "4 letters"),
        (
            lambda: GaussianHMM.from_parameters([1], [[1]], [0], [0]),
            ValueError,
            "state 0 are not positive",
        ),
        (
            lambda: FULL.score_samples([np.ones((3, 3))]),
            ValueError,
            "sample 0 of X has dimension 3",
        ),
        (
            lambda: FULL.score_samples(list(np.ones((5, 2)))),
            ValueError,
            r"write \[X\] for one sample",
        ),
        (lambda: FULL.score_samples([[[0, np.nan]]]), ValueError, "nan at row 0, column 1"),
        (lambda: gk.MarginalizedCountKernel(FULL)([]), TypeError, "must be a CategoricalHMM"),
    ],
)
def test_mistakes_are_named(action, error, message):
    with pytest.raises(error, match=message):
        action()


@pytest.mark.parametrize("n_states", [3, 9, 17])
@pytest.mark.parametrize("left_to_right", [False, True])
def test_one_step_equals_hmmlearns(rng, n_states, left_to_right):
    ours = dna_model(4, n_states, left_to_right).set_params(pseudocount=0, max_iter=1, tol=0)
    X = [rng.integers(4, size=n) for n in (1, 300, 40)]
    theirs = hmm.CategoricalHMM(n_states, n_iter=1, init_params="")
    theirs.startprob_, theirs.transmat_, theirs.emissionprob_ = (
        ours.start_,
        ours.transition_,
        ours.emission_,
    )
    theirs.fit(np.concatenate(X)[:, None], [1, 300, 40])
    ours.fit(X)
    assert ours.convergence_.log_likelihoods == close(list(theirs.monitor_.history))
    for found, expected in [
        (ours.start_, theirs.startprob_),
        (ours.transition_, theirs.transmat_),
        (ours.emission_, theirs.emissionprob_),
    ]:
        assert_allclose(found, expected, rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize("model", [DIAGONAL, FULL])
def test_one_gaussian_step_is_the_weighted_mean_and_covariance_far_from_the_origin(model):
    X = model.sample(5, length=40, random_state=0)
    weights, frames = np.vstack(model.posteriors(X)), np.vstack(X)
    moved = GaussianHMM.from_parameters(
        model.start_, model.transition_, model.means_ + 1e7, model.variances_, max_iter=1, tol=0
    )
    moved.fit([x + 1e7 for x in X])
    for s, w in enumerate(weights.T):
        assert_allclose(moved.means_[s] - 1e7, np.average(frames, 0, w), atol=1e-7)
        covariance = np.cov(frames.T, aweights=w, bias=True)
        assert_allclose(
            moved.variances_[s], covariance if model is FULL else covariance.diagonal(), 1e-6
        )


@pytest.mark.parametrize("covariance_type", ["diag", "spherical", "full", "tied"])
def test_fitted_hmmlearn_models_are_accepted(rng, covariance_type):
    frames = np.vstack(FULL.sample(1, length=200, random_state=0))
    theirs = hmm.GaussianHMM(2, covariance_type, random_state=0).fit(frames)
    X = [x for x in series(rng, 5) if len(x)]
    found = gk.MarginalizationKernel(theirs, normalize=False).log(X, [np.empty((0, 2))])
    assert found[:, 0] == close([theirs.score(x) for x in X])
    assert_array_equal(
        clone(gk.FisherKernel(theirs))(X),
        gk.GramTransformer(gk.FisherKernel(theirs)).fit_transform(X),
    )


def test_a_categorical_hmmlearn_model_is_accepted(rng):
    theirs = hmm.CategoricalHMM(2, random_state=0).fit(rng.integers(3, size=(200, 1)))
    x = np.array([[0], [2], [1]])
    assert gk.MarginalizationKernel([theirs], normalize=False).log([x]) == close(
        [[2 * theirs.score(x)]]
    )
    with pytest.raises(ValueError, match="must be fitted first"):
        gk.FisherKernel(hmm.CategoricalHMM())([x])


def test_sampling_follows_the_model():
    counts = Counter(BANDED.sample(20_000, length=2, random_state=0))
    expected = 20_000 * np.exp(BANDED.score_samples(list(counts)))
    assert (abs(np.array(list(counts.values())) - expected) < 4 * np.sqrt(expected)).all()
    assert [len(x) for x in DNA.sample(2, length=[0, 3])] == [0, 3]


@pytest.mark.parametrize("truth", [DIAGONAL, FULL])
def test_fitting_recovers_what_was_sampled(truth):
    X = truth.sample(100, length=300, random_state=0)
    model = GaussianHMM(2, truth.covariance_type, tol=1e-7, max_iter=500).fit(X)
    order = np.argsort(model.means_[:, 0])
    assert_allclose(model.means_[order], truth.means_, atol=0.08)
    assert_allclose(model.variances_[order], truth.variances_, atol=0.08)
    assert_allclose(model.transition_[np.ix_(order, order)], truth.transition_, atol=0.04)


def test_restarts_are_seeded_and_reported():
    X = CategoricalHMM.from_parameters(
        [1, 0], [[0.9, 0.1], [0.1, 0.9]], [[0.9, 0.1], [0.1, 0.9]]
    ).sample(60, length=200, random_state=0)
    model = CategoricalHMM(n_init=3, pseudocount=0)
    with gk.config_context(n_threads=1):
        twin = clone(model).fit(X)
    report = model.fit(X).convergence_
    assert_array_equal(model.emission_, twin.emission_)
    assert report.converged
    assert report.log_likelihoods[-1] == max(report.restarts)
    assert len(set(report.restarts)) == 3
    assert (np.diff(report.log_likelihoods) > 0).all()
    assert_allclose(np.sort(model.emission_[:, 0]), [0.1, 0.9], atol=0.04)
    assert_array_equal(pickle.loads(pickle.dumps(model)).score_samples(X), model.score_samples(X))
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 steps"):
        assert not CategoricalHMM(max_iter=2).fit(X).convergence_.converged


def test_pseudocounts_spare_structural_zeros():
    model = CategoricalHMM(4, "dna", topology="left-to-right", pseudocount=1).fit(
        ["AAACCCGGG", "ACG"]
    )
    assert_array_equal(model.transition_ > 0, np.eye(4) + np.eye(4, k=1))
    assert_array_equal(model.start_, [1, 0, 0, 0])
    assert_array_equal(clone(BANDED).fit(["ACGT"]).transition_ > 0, BANDED.transition_ > 0)
    assert CategoricalHMM(1, "dna", pseudocount=1).fit(["AAAC"]).emission_ == close(
        [[0.5, 0.25, 0.125, 0.125]]
    )


@pytest.mark.parametrize("covariance_type", ["diag", "full"])
def test_the_variance_floor(covariance_type):
    X = [np.repeat([[0.0, 5], [200, 5]], 10, axis=0)]
    model = GaussianHMM(2, covariance_type, variance_floor=0.01).fit(X)
    assert_allclose(naive.as_matrices(model.variances_), [np.diag([100, 0.01])] * 2, atol=1e-9)


def test_a_positional_model_counts_each_column():
    model = CategoricalHMM(2, "ab", topology="positional", pseudocount=0).fit(["aab", "bbb", "a"])
    assert model.emission_ == close([[2 / 3, 1 / 3], [1 / 4, 3 / 4]])
