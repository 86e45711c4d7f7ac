"""What the models share, and how kernels hold a model that may be anyone's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from genkern._base.parameters import Versioned
from genkern._input.columns import (
    RemembersColumns,
    are_names,
    require_one_order,
    warn_if_numbered,
    warn_if_stripped,
)
from genkern._input.samples import Samples
from genkern._input.tables import as_floats

Matrix = NDArray[np.float64]


class Model(Versioned, RemembersColumns, BaseEstimator):
    def score_samples(self, X: Any) -> Matrix:
        raise NotImplementedError

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        """The number of observations in each sample."""
        raise NotImplementedError

    def _shared_by_classes(self, samples: Samples) -> "Model":
        """This unfitted model, with whatever its copies for the classes must agree on."""
        return self

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the samples."""
        return float(np.mean(self.score_samples(X)))


def parameter(values: Any, name: str, ndim: int) -> Matrix:
    """A finite float64 copy."""
    array = np.array(as_floats(values, name), np.float64)
    if array.ndim != ndim or array.size == 0:
        raise ValueError(
            f"{name} must be a nonempty array of {ndim} dimensions, got shape {array.shape}"
        )
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, got {array[~np.isfinite(array)][0]}")
    return array


def is_fitted(model: Any) -> bool:
    if not hasattr(model, "fit"):
        return True
    if not hasattr(model, "get_params"):
        return any(name.endswith("_") for name in vars(model))
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def require_fitted(model: Any) -> Any:
    if not is_fitted(model):
        raise NotFittedError(
            f"{model!r} is not fitted; use GramTransformer(kernel).fit(X), or fit the model first"
        )
    return model


def fitted_copy(model: Any, X: Any) -> Any:
    """The model itself if it is fitted."""
    if is_fitted(model):
        return model
    copy = clone(model, safe=False)
    copy.fit(X)
    return copy


def ask(model: Any, method: str, samples: Samples) -> Matrix:
    """One row or number for each sample. Our own models can name the argument in an error."""
    if not hasattr(model, method):
        raise TypeError(f"{model!r} has no method {method}, which this kernel needs")
    result = getattr(model, method)(samples if isinstance(model, Model) else samples.data)
    if type(result) is not np.ndarray or result.dtype != np.float64:  # a view needs no copy
        result = as_floats(result, f"the result of {method}")
    values = np.asarray(result, np.float64)
    if values.shape[:1] != (len(samples),):
        raise ValueError(f"{method} returned shape {values.shape} for {len(samples)} samples")
    return values


def check_order(model: Any, x: Samples, y: Samples) -> None:
    """For a kernel on a model or a list of them. One with labels checks the samples' itself."""
    require_one_order(x, y, "the model")
    models = model if isinstance(model, list | tuple) else [model]
    if any(isinstance(one, Model) and are_names(one._column_names) for one in models):
        warn_if_stripped(x, "the model")
    if not all(isinstance(one, Model) or hasattr(one, "feature_names_in_") for one in models):
        warn_if_numbered(x.columns or y.columns)


def prior_over(models: Any, prior: Any, name: str = "prior") -> Matrix:
    if len(models) == 0:
        raise ValueError("model is an empty list; give at least one")
    weights = np.ones(len(models)) if prior is None else parameter(prior, name, 1)
    if len(weights) != len(models) or (weights < 0).any() or weights.sum() == 0:
        raise ValueError(f"{name} must be {len(models)} nonnegative weights, got {prior!r}")
    return weights / float(weights.sum())
