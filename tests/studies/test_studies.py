"""The worked examples reach the conclusions that the manual draws from them."""

import numpy as np
import pytest
from sklearn.neighbors import KernelDensity

from benchmarks.datasets import data_file
from docs.examples import microbiome, novelty, solubility


@pytest.mark.slow
def test_the_microbiome_study(tmp_path):
    result, areas = microbiome.main(data_file("throat"), tmp_path / "study.png")
    assert result.statistic["normalised UniFrac"] == pytest.approx(3.11328934566)
    assert max(result.pvalue, *result.pvalues.values()) < 0.02
    assert areas.mean().min() > 0.7
    assert (tmp_path / "study.png").stat().st_size > 10_000


def test_solubility_with_error_bars(tmp_path):
    error, covered = solubility.main(data_file("esol/esol.csv"), tmp_path / "plot.png")
    assert error < 0.8
    assert covered == pytest.approx(0.9, abs=3 * np.sqrt(0.9 * 0.1 / 226))
    assert (tmp_path / "plot.png").stat().st_size > 10_000


@pytest.mark.slow
def test_novelties_need_a_narrower_kernel_than_the_median():
    areas = novelty.main()
    assert areas["Jensen-Shannon, median"] < 0.7
    assert min(areas["Jensen-Shannon, tuned"], areas["Parzen density"]) > 0.97


def test_the_parzen_density_is_scikit_learns(rng):
    known, new = rng.normal(size=(200, 2)), rng.normal(size=(9, 2))
    window = novelty.fit_parzen(known)
    sigma = np.sqrt(2 * window.t)
    assert sigma == pytest.approx(200 ** (-1 / 6), rel=0.4)  # Scott's rule, best for normal data
    expected = KernelDensity(bandwidth=sigma).fit(known).score_samples(new)
    assert novelty.log_density(window, known, new) == pytest.approx(expected)
