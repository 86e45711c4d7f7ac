"""At its default settings, Baum-Welch finds chains of every kind."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks import starts
from genkern._runtime.native import core
from genkern.models import CategoricalHMM, GaussianHMM


@pytest.mark.parametrize("period", ["ab", "abc", "abcde"])
def test_a_periodic_sequence_is_all_but_certain(period):
    X, n = [period * 30], len(period)
    found = [CategoricalHMM(n, random_state=seed).fit(X).score_samples(X)[0] for seed in range(5)]
    # The pseudocount costs 0.1 for each transition and emission that the sequence never takes.
    assert min(found) > -0.25 * n**2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", starts.KINDS)
@pytest.mark.parametrize("emission", starts.EMISSIONS)
def test_the_true_likelihood_is_reached(kind, emission):
    assert starts.share("genkern", kind, emission, [1], n_seeds=1) >= 0.75


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", starts.KINDS)
@pytest.mark.parametrize("emission", starts.EMISSIONS)
def test_it_is_reached_as_often_as_by_hmmlearn(kind, emission):
    shares = {name: starts.share(name, kind, emission, [1], 3) for name in starts.CONTENDERS}
    assert shares["genkern"] == max(shares.values())


def test_large_data_races_on_an_excerpt(monkeypatch):
    truth = GaussianHMM.from_parameters([0.5, 0.5], [[0.05, 0.95], [0.95, 0.05]], [0, 1], [1, 1])
    X, sizes = truth.sample(1, length=64_000, random_state=0), []

    def counted(model, sequences, *rest, step=core.baum_welch_step):
        sizes.append(len(sequences.all_frames))
        return step(model, sequences, *rest)

    monkeypatch.setattr(core, "baum_welch_step", counted)
    assert_allclose(GaussianHMM(2).fit(X).transition_, truth.transition_, atol=0.03)
    assert sum(size for size in sizes if size < 64_000) <= 13 * 64_000


@pytest.mark.parametrize("outlier", [1e4, 1e20])
def test_an_outlier_that_the_excerpt_lacks_gets_its_state(outlier, rng):
    x = np.tile([0.0, 5.0], 15_000) + rng.standard_normal(30_000)
    x[77] = outlier
    assert GaussianHMM(3).fit([x]).means_.max() == pytest.approx(outlier)


def test_a_letter_that_the_excerpt_lacks_stays_possible():
    X = ["AC" * 15_000 + "GNT"]
    model = CategoricalHMM(2, "dna", pseudocount=0).fit(X)
    assert -30 < model.score_samples(X)[0] < 0
