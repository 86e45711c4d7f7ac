"""From each sample to its own distribution."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.columns import RemembersColumns, are_names, require_columns
from genkern._input.containers import Names
from genkern._input.point_sets import (
    PointSet,
    moments,
    observed_columns,
    read_sets,
    shared_dimension,
)
from genkern._input.ragged import read_frames
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models import (
    Categorical,
    CategoricalHMM,
    DirichletPrior,
    Gaussian,
    GaussianHMM,
    Multinomial,
    NormalInverseWishartPrior,
    NormalPrior,
    VectorAutoregression,
)
from genkern.models._base import Model
from genkern.models._family import ExponentialFamily
from genkern.models._multinomial import OverCategories

PRIORS = (DirichletPrior, NormalPrior, NormalInverseWishartPrior)


class FitDistributions(
    Versioned, RemembersColumns, TransformerMixin, BaseEstimator, auto_wrap_output_keys=None
):  # type: ignore[call-arg]
    """Turn each sample into a distribution that is fitted to it alone.

    The result is a list of models, for `DistributionProductKernel` and its relatives.

    Parameters
    ----------
    model : unfitted model or prior, from `gk.models`
        A sample is a set of points, a sequence for an HMM or an autoregression, or a row of counts
        for `Multinomial` and `DirichletPrior`.
    estimate : {"ml", "map", "predictive"}, default="ml"
        Maximum likelihood; or, with a prior, the posterior's mode or its predictive distribution.
    shrinkage : float, default=0.0
        For an exponential family: add this many observations from the pooled training samples.
        A Gaussian keeps its own mean, and shrinks toward the pooled covariance within the sets.

    See Also
    --------
    DistributionProductKernel : The overlap of two fitted distributions.
    FisherVectors : Those pulls as features.

    Examples
    --------
    >>> import genkern as gk
    >>> fit = gk.FitDistributions(gk.models.DirichletPrior(1), "predictive")
    >>> fit.fit_transform([[2, 0]])[0].p_
    array([0.75, 0.25])
    """

    def __init__(self, model: Any, estimate: str = "ml", *, shrinkage: float = 0.0) -> None:
        self.model = model
        self.estimate = estimate
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any = None) -> "FitDistributions":
        """Learn what the fits share: an alphabet, or the target of the shrinkage."""
        estimate = checks.option("estimate", self.estimate, ("ml", "map", "predictive"))
        if not isinstance(self.model, (Model, *PRIORS)):
            raise TypeError(f"model must be a model or a prior from gk.models, got {self.model!r}")
        if isinstance(self.model, PRIORS) == (estimate == "ml"):
            raise ValueError(
                "estimate='ml' goes with a model, and 'map' and 'predictive' with a prior"
            )
        if isinstance(self.model, NormalInverseWishartPrior) and estimate == "predictive":
            raise ValueError("this prior predicts a Student t, which no kernel takes; use 'map'")
        samples, model = Samples(X), clone(self.model)
        self.model_ = model._shared_by_classes(samples) if isinstance(model, Model) else model
        self._column_names = _columns(model, samples)
        if isinstance(model, PRIORS):
            for labels in filter(are_names, model._labels()):
                require_columns(self._column_names, labels, "the prior has the labels")
        self._pooled = None
        self._dimension = _dimension(model, samples)
        if checks.real("shrinkage", self.shrinkage, low=0) > 0:
            if not isinstance(model, ExponentialFamily):
                raise ValueError("shrinkage goes with an exponential family; leave it at 0")
            summaries = list(_summaries(self.model_, samples, self._dimension))
            if not any(summary[0] for summary in summaries):
                raise ValueError("X has no observations to shrink toward; give at least one")
            self._pooled = self.model_._pool(summaries)
        return self

    def transform(self, X: Any) -> list[Any]:
        """A fitted model for each sample."""
        check_is_fitted(self)
        samples, fitted = Samples(X), []
        self._check_columns(columns := _columns(self.model_, samples))
        estimator, inputs = self._plan(samples)
        for index, given in enumerate(inputs):
            try:
                fitted.append(estimator(given))
            except ValueError as error:
                remedy = (
                    "; or raise shrinkage" if isinstance(self.model_, ExponentialFamily) else ""
                )
                cause = str(error).replace("sample 0 of X", "it")  # it was fitted as a list of one
                raise ValueError(f"cannot fit sample {index} of X: {cause}{remedy}") from error
        # Any other table holds a set in each row, and its labels name no dimensions.
        if _on_counts(self.model_) or not samples.is_table:
            for model in fitted:
                model._column_names = columns
        return fitted

    def _plan(self, samples: Samples) -> tuple[Callable[[Any], Any], Any]:
        model = self.model_
        if isinstance(model, ExponentialFamily):
            pool = self._pooled, self.shrinkage
            return lambda summary: clone(model)._estimate(summary, *pool), _summaries(
                model, samples, self._dimension
            )
        if isinstance(model, DirichletPrior):
            return self._from_counts, _summaries(Multinomial(), samples, self._dimension)
        if isinstance(model, PRIORS):
            return self._from_points, read_sets(samples, self._dimension).each()
        if getattr(model, "_takes_rows", False):
            return lambda one: clone(model).fit([PointSet(*one)]), read_sets(
                samples, self._dimension
            ).each()
        if self._dimension:
            read_frames(samples, self._dimension, core.Missing.skip)
        return lambda one: clone(model).fit([one]), samples.items()

    def _from_counts(self, summary: Any) -> Multinomial:
        counts = (
            summary[1]
            + self.model_._concentration(len(summary[1]))
            - (self.estimate.lower() == "map")
        )
        if (counts < 0).any() or not counts.any():
            raise ValueError("its posterior has no mode; raise concentration above 1")
        return Multinomial.from_parameters(counts / counts.sum())

    def _from_points(self, one: Any) -> Gaussian:
        mass, mean, scatter = moments(*one, full=not isinstance(self.model_, NormalPrior))
        if isinstance(self.model_, NormalPrior):
            centre, variance = self.model_._posterior(mass, mean)
            noise = self.model_.noise_variance
            return Gaussian.from_parameters(
                centre, noise + variance * (self.estimate.lower() != "map")
            )
        centre, kappa, nu, scale = self.model_._checked(len(mean))
        gap, share = mean - centre, mass / (kappa + mass)
        scale = scale + scatter + kappa * share * np.outer(gap, gap)
        return Gaussian.from_parameters(centre + share * gap, scale / (nu + mass + len(mean) + 2))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """One name, since each sample gives one distribution."""
        check_is_fitted(self)
        return np.array(["distribution"], object)

    def set_output(self, *, transform: Any = None) -> "FitDistributions":
        """Accepted so that a pipeline can be configured; the result stays a list of models."""
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


def _on_counts(model: Any) -> bool:
    return isinstance(model, Multinomial | DirichletPrior)


def _columns(model: Any, samples: Samples) -> Names:
    return observed_columns(samples) if _on_counts(model) else samples.columns


def _dimension(model: Any, samples: Samples) -> int | None:
    """The number of columns that later samples must have."""
    if _on_counts(model):
        return int(Multinomial()._counts(samples, None).shape[1]) or None
    if isinstance(model, GaussianHMM | VectorAutoregression):  # which may take NaN
        frames = read_frames(samples, None, core.Missing.skip).values
        return int(frames.shape[1]) if len(frames) else None
    symbolic = isinstance(model, Categorical | CategoricalHMM)
    return None if symbolic else shared_dimension(samples, samples)


def _summaries(model: ExponentialFamily, samples: Samples, dimension: int | None) -> Iterator[Any]:
    if isinstance(model, OverCategories):
        counts = model._counts(samples, dimension)
        if counts.shape[0] and dimension not in (None, counts.shape[1]):
            raise ValueError(f"X has {counts.shape[1]} columns, but in fit it had {dimension}")
        require_memory(
            8 * counts.shape[0] * counts.shape[1],
            "the fits",
            "use a histogram kernel on the counts",
        )
        return (
            (row.sum(), row.toarray().ravel())
            for row in (counts[[i]] for i in range(counts.shape[0]))
        )
    sets = read_sets(samples, dimension)
    model._check_support(sets)
    return (model._summary(*one) for one in sets.each())
