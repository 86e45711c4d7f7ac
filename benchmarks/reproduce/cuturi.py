"""Cuturi, Fukumizu and Vert (2005), Semigroup kernels on measures, table 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import genkern as gk
from benchmarks.image_data import mnist
from benchmarks.reproduce.report import Report, Row

N_PIXELS = 40


def draw(seed: int) -> tuple[list[NDArray[np.intp]], NDArray[np.uint8]]:
    """Bright pixels of 100 images of each digit. A faint image gives all that it has."""
    images, labels = mnist()
    rng = np.random.default_rng(seed)
    chosen = np.concatenate(
        [rng.choice(np.flatnonzero(labels == digit), 100, replace=False) for digit in range(10)]
    )
    clouds = [rng.permutation(np.argwhere(images[i] > 190))[:N_PIXELS] for i in chosen]
    return clouds, labels[chosen]


def as_images(clouds: list[NDArray[np.intp]]) -> NDArray[np.float64]:
    """Rows of 784 pixels that sum to 1."""
    images = np.zeros((len(clouds), 28, 28))
    for image, cloud in zip(images, clouds, strict=True):
        image[tuple(cloud.T)] = 1 / len(cloud)
    return images.reshape(len(clouds), -1)


def error(matrix: NDArray[Any], y: NDArray[Any], seed: int) -> float:
    hard_margin = OneVsRestClassifier(SVC(kernel="precomputed", C=1e6))
    folds = StratifiedKFold(3, shuffle=True, random_state=seed)
    return float(100 - 100 * cross_val_score(hard_margin, matrix, y, cv=folds).mean())


def run(runs: int = 5) -> Report:
    gaussian = gk.GaussianKernel(0.1)
    igv = gk.InverseGeneralizedVarianceKernel(eta=0.01, beta=1, base=gaussian)
    errors = np.empty((2, runs))
    for seed in range(runs):
        clouds, y = draw(seed)
        matrices = gaussian(as_images(clouds)), igv([cloud / 27 for cloud in clouds])
        errors[:, seed] = [error(matrix, y, seed) for matrix in matrices]
    baseline = Row("Gaussian on the sampled image (baseline)", errors[0], 32.2)
    return Report(
        f"MNIST, 1,000 digits as clouds of {N_PIXELS} pixels: 3 folds, {runs} samplings of images "
        "and pixels.\nNothing is tuned.",
        [baseline, Row("kernelised IGV", errors[1], 16.2, baseline)],
    )
