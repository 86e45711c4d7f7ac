"""The data, our first choice and the usual tool, for each kind of data."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, ShuffleSplit, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer
from sklearn.svm import LinearSVC
from sklearn.utils import _safe_indexing

import genkern as gk
from benchmarks import community_data, datasets, graph_data, image_data, sequence_data
from benchmarks.reproduce import cuturi
from benchmarks.scoreboard import usual_tools
from benchmarks.scoreboard.contest import Contest, Split, accuracy, area, error

ON_COUNTS = gk.KernelClassifier(gk.JensenShannonKernel())


def _standard(read: Callable[[str], tuple[Any, Any]]) -> list[Split]:
    return [Split(*read("train"), *read("test"))]


def _folds(X: Any, y: Any, cv: Any = None) -> list[Split]:
    cv = cv or StratifiedKFold(5, shuffle=True, random_state=0)
    return [
        Split(*(_safe_indexing(data, rows) for rows in pair for data in (X, np.asarray(y))))
        for pair in cv.split(np.zeros(len(y)), y)
    ]


def _minirocket() -> Any:
    return import_module("aeon.classification.convolution_based").MiniRocketClassifier(
        n_jobs=-1, random_state=0
    )


def texts(corpus: str) -> Contest:
    linear = GridSearchCV(LinearSVC(random_state=0), {"C": [0.1, 1, 10]}, cv=3)
    ours, usual = (make_pipeline(TfidfVectorizer(), model) for model in (ON_COUNTS, linear))
    splits = _standard(partial(datasets.documents, corpus))
    return Contest(splits, accuracy, ours, "tf-idf and a linear SVM", usual)


def counts() -> Contest:
    splits = _folds(*load_digits(return_X_y=True))
    return Contest(splits, accuracy, ON_COUNTS, "a Gaussian SVM", usual_tools.tuned_svm())


def communities(table: Any, y: Any) -> Contest:
    forest = make_pipeline(Normalizer("l1"), RandomForestClassifier(500, random_state=0))
    return Contest(_folds(table, y), area, ON_COUNTS, "a random forest", forest)


def throats() -> Contest:
    table, about, _ = community_data.throat()
    return communities(table, about.smoker)


def dna() -> Contest:
    ours = gk.KernelClassifier(gk.KmerKernel(10, gaps=4, both_strands=True))
    return Contest(_standard(sequence_data.ctcf), area, ours, "gkm-SVM", usual_tools.GkmSvm())


def proteins() -> Contest:
    strings, tasks = sequence_data.scop153()

    def part(roles: Any, positive: int) -> tuple[list[str], Any]:
        rows = np.flatnonzero((roles == positive) | (roles == positive + 1))
        return [strings[k] for k in rows], roles[rows] == positive

    splits = [Split(*part(roles, 1), *part(roles, 3)) for roles in tasks[::9]]
    ours = gk.KernelClassifier(gk.LocalAlignmentKernel())
    return Contest(splits, area, ours, "the best Smith-Waterman hit", usual_tools.BestHit())


def series() -> Contest:
    splits = [_standard(partial(sequence_data.ucr, name))[0] for name in sequence_data.UCR]
    ours = gk.KernelClassifier(gk.GlobalAlignmentKernel())
    return Contest(splits, accuracy, ours, "MiniROCKET", _minirocket())


def channels() -> Contest:
    ours = make_pipeline(gk.SeriesScaler(), gk.KernelClassifier(gk.GlobalAlignmentKernel()))
    padding = FunctionTransformer(partial(usual_tools.channels_first, length=29))
    usual = make_pipeline(padding, FunctionTransformer(np.ascontiguousarray), _minirocket())
    splits = [s._replace(y=np.array(s.y)) for s in _standard(sequence_data.japanese_vowels)]
    return Contest(splits, accuracy, ours, "MiniROCKET", usual)


def point_sets() -> Contest:
    clouds, y = cuturi.draw(seed=0)
    ours = gk.KernelClassifier(gk.MeanEmbeddingKernel(gk.GaussianKernel()).squared_distance())
    usual = make_pipeline(usual_tools.BagOfPoints(), usual_tools.tuned_svm())
    splits = _folds([cloud / 27 for cloud in clouds], y)
    return Contest(splits, accuracy, ours, "a bag of clusters and an SVM", usual)


def images(*, by_colour: bool) -> Contest:
    ours = gk.KernelClassifier(
        gk.MultiresolutionKernel(gk.JensenShannonKernel(), gk.ImageHistograms())
    )
    gradients = FunctionTransformer(usual_tools.gradient_histograms)
    ours = ours if by_colour else make_pipeline(gradients, ON_COUNTS)
    usual = make_pipeline(gradients, usual_tools.tuned_svm())
    return Contest(_standard(image_data.cifar), accuracy, ours, "HOG and an SVM", usual)


def molecules() -> Contest:
    splits = _folds(*graph_data.esol(), ShuffleSplit(5, test_size=0.2, random_state=0))
    ours = gk.KernelRegressor(gk.WeisfeilerLehmanKernel())
    return Contest(
        splits, error, ours, "a Tanimoto Gaussian process", usual_tools.TanimotoProcess()
    )


CONTESTS: dict[str, Callable[[], Contest]] = {
    "texts: WebKB": partial(texts, "webkb"),
    "texts: R8": partial(texts, "r8"),
    "counts: digits": counts,
    "communities: throat": throats,
    "communities: Ravel": lambda: communities(*community_data.nugent()),
    "DNA: CTCF": dna,
    "proteins: SCOP": proteins,
    "series: UCR": series,
    "series of 12 channels: vowels": channels,
    "point sets: MNIST": point_sets,
    "images by gradients: CIFAR-10": partial(images, by_colour=False),
    "images by colour: CIFAR-10": partial(images, by_colour=True),
    "molecules: ESOL": molecules,
}
