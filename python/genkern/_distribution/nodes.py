"""Densities as histograms on shared nodes."""

import math
import warnings
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, checks
from genkern._base.parameters import Versioned
from genkern._distribution.reading import common_columns, common_kind, read_models
from genkern._input.columns import RemembersColumns
from genkern._input.containers import Names
from genkern._input.point_sets import read_sets
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern.models import Gaussian, GaussianMixture
from genkern.models._base import Matrix

_MOST_GRID_NODES = 100_000


class DensityOnNodes(
    Versioned, RemembersColumns, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """Turn smoothed point sets, or Gaussian mixtures, into histograms over shared nodes.

    Any histogram kernel then approximates its integral between the densities, and keeps its
    definiteness exactly. `JensenShannonKernel` gives the kernel of Cuturi and Vert (2005a).

    Parameters
    ----------
    bandwidth : float, optional
        The standard deviation with which point sets are smoothed. Leave it out for samples that
        are fitted Gaussians or mixtures.
    n_nodes : int, optional
        Draw this many nodes from the mean training density, with importance weights. By default
        the nodes are a grid of at most 100,000, whose step is a third of the smallest standard
        deviation, and which reaches 6 of them past the training data.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    nodes_ : ndarray of shape (n_nodes, d)

    See Also
    --------
    MeanEmbeddingKernel : The mean of a kernel between two sets.
    FitDistributions : Fits a model to each sample.

    Examples
    --------
    >>> import genkern as gk
    >>> histograms = gk.DensityOnNodes(bandwidth=1.0).fit_transform([[0.0], [100.0]])
    >>> gk.divergence.JensenShannon()(histograms).round(4)
    array([[0.    , 0.6931],
           [0.6931, 0.    ]])
    """

    def __init__(
        self, bandwidth: float | None = None, n_nodes: int | None = None, *, random_state: Any = 0
    ) -> None:
        self.bandwidth = bandwidth
        self.n_nodes = n_nodes
        self.random_state = random_state

    def _mixtures(self, samples: Samples, d: int | None = None) -> list[GaussianMixture]:
        if len(samples) and (self.bandwidth is None) != hasattr(
            samples.items()[0], "score_samples"
        ):
            raise ValueError(
                "give bandwidth for sets of points, and leave it out for fitted models"
            )
        if self.bandwidth is None:
            kind = common_kind(Call(samples, samples))
            if kind and (
                kind.family not in (Gaussian, GaussianMixture) or d not in (None, kind.dimension)
            ):
                raise ValueError("X must hold Gaussians or mixtures of the training dimension")
            return [
                _mixture(np.ones(1), m.mean_[None], m.variances_[None])
                if isinstance(m, Gaussian)
                else m
                for m in read_models(samples)
            ]
        variance = checks.positive("bandwidth", self.bandwidth) ** 2
        sets = read_sets(samples, d)
        parts = zip(
            sets.frames.split(sets.shares()), sets.frames.split(sets.frames.values), strict=True
        )
        return [
            _mixture(shares, points, np.full(points.shape, variance)) for shares, points in parts
        ]

    def _columns_of(self, samples: Samples) -> Names:
        return samples.columns if self.bandwidth else common_columns(Call(samples, samples))

    def fit(self, X: Any, y: Any = None) -> "DensityOnNodes":
        """Place the nodes where the training samples are."""
        if not (mixtures := self._mixtures(Samples(X))):
            raise ValueError("X has 0 samples; fit needs at least one")
        self._column_names = self._columns_of(Samples(X))
        if self.n_nodes is None:
            self.nodes_, volume = _grid(mixtures)
            self._log_volumes = np.full(len(self.nodes_), math.log(volume))
        else:
            n_nodes, rng = (
                checks.integer("n_nodes", self.n_nodes, low=1),
                check_random_state(self.random_state),
            )
            sizes = rng.multinomial(n_nodes, np.full(len(mixtures), 1 / len(mixtures)))
            self.nodes_ = np.vstack(
                [m.sample(n, random_state=rng) for m, n in zip(mixtures, sizes, strict=True) if n]
            )
            nodes, total = Samples(self.nodes_), np.full(n_nodes, -np.inf)
            for mixture in mixtures:
                total = np.logaddexp(total, mixture.score_samples(nodes))
            self._log_volumes = math.log(len(mixtures) / n_nodes) - total
        self._nodes = Samples(self.nodes_)  # read once, for all later samples
        self._n_features_out = len(self.nodes_)
        return self

    def transform(self, X: Any) -> Any:
        """Each density at the nodes, times their weights. A row sums to about 1."""
        check_is_fitted(self)
        samples, nodes = Samples(X), self._nodes
        mixtures = self._mixtures(samples, self.nodes_.shape[1])
        self._check_columns(self._columns_of(samples))
        require_memory(
            8 * len(mixtures) * len(self.nodes_), "the histograms", "give a smaller n_nodes"
        )
        rows = np.empty(
            (len(mixtures), len(self.nodes_)), np.float32 if samples.float32 else np.float64
        )
        for row, mixture in zip(rows, mixtures, strict=True):
            row[:] = np.exp(mixture.score_samples(nodes) + self._log_volumes)
        if (missed := rows.sum(axis=1) < (0.99 if self.n_nodes is None else 0.1)).any():
            warnings.warn(
                f"the nodes miss much of the mass of {missed.sum()} samples (first: sample "
                f"{missed.argmax()}); fit on data that covers them, or use more nodes",
                stacklevel=3,
            )
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


def _mixture(weights: Matrix, means: Matrix, variances: Matrix) -> GaussianMixture:
    model = GaussianMixture(len(weights))
    model.weights_, model.means_, model.variances_ = weights, means, variances
    return model


def _grid(mixtures: list[GaussianMixture]) -> tuple[Matrix, float]:
    """The nodes, and the volume of a cell."""
    lows, highs, steps = [], [], []
    for mixture in mixtures:
        wide = narrow = mixture.variances_
        if wide.ndim == 3:  # a slanted component is narrow along every axis
            narrow = 1 / np.diagonal(np.linalg.inv(wide), axis1=1, axis2=2)
            wide = np.diagonal(wide, axis1=1, axis2=2)
        lows.append((mixture.means_ - 6 * np.sqrt(wide)).min(axis=0))
        highs.append((mixture.means_ + 6 * np.sqrt(wide)).max(axis=0))
        steps.append(np.sqrt(narrow).min(axis=0) / 3)
    low, step = np.min(lows, axis=0), np.min(steps, axis=0)
    counts = np.ceil((np.max(highs, axis=0) - low) / step) + 1
    if np.log(counts).sum() > math.log(_MOST_GRID_NODES):
        raise ValueError(
            f"a grid would need more than {_MOST_GRID_NODES:,} nodes; give n_nodes to draw them"
        )
    return low + step * np.indices(counts.astype(int)).reshape(len(low), -1).T, float(step.prod())
