"""The self-tuning estimators with their defaults, on real data beside the usual tool."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import genkern as gk
from benchmarks.datasets import documents
from benchmarks.sequence_data import japanese_vowels
from support import allow_empty_rows


@allow_empty_rows
@pytest.mark.parametrize(
    ("corpus", "lead"),
    [
        ("webkb", 0.01),
        pytest.param("r8", -0.005, marks=pytest.mark.slow),
        pytest.param("20newsgroups", -0.005, marks=pytest.mark.slow),
    ],
)
def test_texts(corpus, lead):
    (train, y), (test, truth), words = (
        documents(corpus, "train"),
        documents(corpus, "test"),
        TfidfVectorizer(),
    )
    X, new = words.fit_transform(train), words.transform(test)
    models = gk.KernelClassifier(gk.JensenShannonKernel()), LinearSVC(random_state=0)
    ours, usual = (model.fit(X, y).score(new, truth) for model in models)
    assert ours >= usual + lead


def test_series_need_no_standardising():
    (X, y), (new, truth) = japanese_vowels("train"), japanese_vowels("test")
    frames = np.vstack(X)

    def score(change):
        model = gk.KernelClassifier(gk.AutoregressiveKernel()).fit(list(map(change, X)), y)
        return model.score(list(map(change, new)), truth)

    standardised = score(lambda series: (series - frames.mean(axis=0)) / frames.std(axis=0))
    assert score(lambda series: 40 * series + 30 * np.arange(12) - 100) > standardised - 0.01
    assert standardised > 0.96
