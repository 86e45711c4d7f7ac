"""Lists of fitted distributions, as the records that the core compares."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from genkern._base import Call
from genkern._input.alphabet import Alphabet
from genkern._input.columns import require_columns
from genkern._input.containers import Names
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models import (
    CategoricalHMM,
    Gamma,
    Gaussian,
    GaussianHMM,
    GaussianMixture,
    VectorAutoregression,
)
from genkern.models._base import Matrix, Model, is_fitted
from genkern.models._family import CumulantFamily
from genkern.models._foreign import adopt
from genkern.models._gaussian import is_singular
from genkern.models._multinomial import OverCategories


class Kind(NamedTuple):
    """What all the distributions of one call have in common."""

    family: type
    dimension: Any
    """For a categorical HMM, its letters."""
    trials: int = 1
    full: bool = False
    """Whether any has a full covariance, so that all are given one."""


def read_models(samples: Samples) -> list[Any]:
    def read() -> list[Any]:
        if hasattr(samples.data, "score_samples"):
            raise TypeError(
                f"{samples.name} is one distribution, not a list of them; write [{samples.name}]"
            )
        models = [adopt(item) for item in samples.items()]
        for index, model in enumerate(models):
            if not (isinstance(model, Model) and is_fitted(model)):
                raise TypeError(
                    f"sample {index} of {samples.name} must be a fitted distribution, got "
                    f"{model!r:.60}; put FitDistributions before this kernel"
                )
        return models

    return samples.derived("models", read)


def _kind(model: Any) -> Kind:
    if isinstance(model, Gaussian):
        return Kind(Gaussian, len(model.mean_), full=model.variances_.ndim == 2)
    if isinstance(model, GaussianMixture | GaussianHMM):
        return Kind(type(model), model.means_.shape[1], full=model.variances_.ndim == 3)
    if isinstance(model, CategoricalHMM):
        return Kind(CategoricalHMM, Alphabet.of(model.alphabet_).letters)
    if isinstance(model, VectorAutoregression):
        return Kind(VectorAutoregression, len(model.intercept_), full=True)
    if isinstance(model, OverCategories):
        return Kind(OverCategories, len(model.p_), model._trials)
    return Kind(type(model), model._dimension)


def common_kind(call: Call) -> Kind | None:
    """None if there are no distributions at all. A Gaussian counts as a mixture among mixtures."""
    found: dict[Kind, str] = {}
    for side in (call.y, call.x):
        found = side.derived("kinds", lambda side=side: _kinds(side)) | found  # type: ignore[misc]
    if not found:
        return None
    common_columns(call)
    mixed = any(kind.family is GaussianMixture for kind in found)
    full = any(kind.full for kind in found)
    common = {
        kind._replace(
            family=GaussianMixture if mixed and kind.family is Gaussian else kind.family, full=full
        ): where
        for kind, where in found.items()
    }
    if len(common) > 1:
        first, second, *_ = (
            f"{where} (dimension {kind.dimension})" for kind, where in common.items()
        )
        raise ValueError(
            f"{first} and {second} differ in family, dimension or trials; fit all alike"
        )
    return next(iter(common))


def common_columns(call: Call) -> Names:
    """The labels of the dimensions, on which all the distributions that have them must agree."""

    def distinct(side: Samples) -> list[Names]:
        return list(dict.fromkeys(model._column_names for model in read_models(side)))

    sides = (side.derived("labels", partial(distinct, side)) for side in (call.y, call.x))
    found = [labels for side in sides for labels in side if labels]
    for labels in found:
        require_columns(labels, found[0], "another of the distributions was fitted on")
    return next(iter(found), None)


def _kinds(samples: Samples) -> dict[Kind, str]:
    found: dict[Kind, int] = {}
    models = read_models(samples)
    for index, model in enumerate(models):
        found.setdefault(_kind(model), index)
    return {
        kind: f"the {type(models[i]).__name__} at sample {i} of {samples.name}"
        for kind, i in found.items()
    }


def gaussian_parts(samples: Samples, kind: Kind, length: int | None) -> tuple[Matrix, Matrix]:
    """The means and the variances of every Gaussian, component or state, stacked."""
    d = kind.dimension * (length if length and kind.family is VectorAutoregression else 1)
    models = read_models(samples)
    require_memory(
        48 * len(models) * d ** (1 + kind.full), "the covariances", "lower the dimension"
    )
    means, variances = [np.empty((0, d))], [np.empty((0, d, d) if kind.full else (0, d))]
    for index, model in enumerate(models):
        if isinstance(model, VectorAutoregression):
            centres, spreads = (part[None] for part in model._law(length or 1))
            if is_singular(spreads[0]):
                raise ValueError(
                    f"sample {index} of {samples.name} explodes within {length} steps; lower length"
                )
        elif isinstance(model, Gaussian):
            centres, spreads = model.mean_[None], model.variances_[None]
        else:
            centres, spreads = model.means_, model.variances_
        means.append(centres)
        variances.append(
            spreads[..., None] * np.eye(d) if kind.full and spreads.ndim == 2 else spreads
        )
    return np.concatenate(means), np.concatenate(variances)


def parameters_of(model: Any) -> list[Matrix]:
    """Of a family other than the Gaussian, in the order of `from_parameters`."""
    own = vars(model)
    return [own[name] for name in ("p_", "shape_", "rate_", "concentration_") if name in own]


def distributions(
    samples: Samples, call: Call, kind: Kind, length: int | None = None, *, precisions: bool = False
) -> core.Distributions:
    """Every member of a family, or every component or state, as the core compares them."""
    models, name, request = read_models(samples), samples.name, call.native()
    if kind.family is CategoricalHMM:
        rows = np.vstack([np.empty((0, len(kind.dimension))), *(m.emission_ for m in models)])
        return core.family_records(core.Family.multinomial, rows, 1, name, request)
    if issubclass(kind.family, CumulantFamily):
        width = kind.dimension * (2 if issubclass(kind.family, Gamma) else 1)
        rows = np.reshape([parameters_of(model) for model in models], (len(models), width))
        return core.family_records(kind.family._family, rows, kind.trials, name, request)
    means, variances = gaussian_parts(samples, kind, length)
    flat = variances.reshape(len(means), means.shape[1] ** (1 + kind.full))
    return core.gaussian_records(means, flat, precisions, name, request)
