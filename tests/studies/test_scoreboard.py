"""The scoreboard's judge, and the rows that need no peer from outside the test extra."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score

from benchmarks.reproduce.report import area_shares, standard_error
from benchmarks.scoreboard import contests
from benchmarks.scoreboard.contest import Contest, Split, error, row


def test_the_shares_have_the_mean_and_the_noise_of_the_area(rng):
    truth = np.arange(200) < 50
    draws = (rng.normal(size=(300, 200)) + truth).round(1)
    areas = [roc_auc_score(truth, scores) for scores in draws]
    assert area_shares(truth, draws[0]).mean() == pytest.approx(areas[0])
    noises = [standard_error(area_shares(truth, scores)) for scores in draws]
    assert np.mean(noises) == pytest.approx(np.std(areas), rel=0.15)


def test_a_larger_error_is_a_loss(rng):
    splits = [Split(X, X[:, 0], X, X[:, 0]) for X in rng.normal(size=(4, 30, 1))]
    good, bad = LinearRegression(), DummyRegressor()
    assert "| win (-" in row("", Contest(splits, error, good, "", bad))
    assert "| loss (+" in row("", Contest(splits, error, bad, "", good))
    assert "| tie (" in row("", Contest(splits, error, bad, "", bad))


@pytest.mark.slow
def test_solubility_is_no_worse_than_tanimoto_and_its_intervals_hold():
    contest, ours, theirs, covered = contests.molecules(), [], [], []
    for split in contest.splits:
        model = clone(contest.ours).fit(split.known, split.y)
        mean, std = model.predict(split.new, return_std=True)
        covered.append(abs(mean - split.truth) < 1.645 * std)
        ours.append(error(model, split))
        theirs.append(error(clone(contest.usual).fit(split.known, split.y), split))
    print(np.mean(ours), np.mean(theirs), np.mean(covered))
    assert np.mean(ours) <= np.mean(theirs)
    assert 0.85 <= np.mean(covered) <= 0.95
