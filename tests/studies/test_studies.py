"""The worked examples reach the conclusions that the manual draws from them."""

import numpy as np
import pytest
from sklearn.neighbors import KernelDensity

from benchmarks.datasets import data_file
from docs.examples import microbiome, novelty


@pytest.mark.slow
def test_the_microbiome_study(tmp_path):
    folder = data_file("ravel-microbiome")
    counts, samples = microbiome.read(folder)
    assert counts.shape == (394, 1093)
    assert list(counts.index) == list(samples.index)

    table, held_out, pvalues = microbiome.main(folder, tmp_path / "study.png")
    assert table[-1].name == "majority class"
    assert all(table[0].score - row.score < table[0].spread for row in table[:-1])
    assert held_out.pop("majority class") == 0.5
    assert min(held_out.values()) > 0.9
    assert pvalues["low against high Nugent score"] == 1e-4
    assert pvalues["control: alternate samples"] > 0.05
    assert (tmp_path / "study.png").stat().st_size > 10_000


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
