"""Other libraries' fitted models, as ours."""

import copy
from typing import Any

import numpy as np
from sklearn import mixture

from genkern.models._categorical_hmm import CategoricalHMM
from genkern.models._gaussian_hmm import GaussianHMM
from genkern.models._mixture import GaussianMixture, variances_of


def adopt(model: Any) -> Any:
    """Our equivalent of a fitted hmmlearn model or scikit-learn mixture; any other as it is."""
    if isinstance(model, mixture.GaussianMixture | mixture.BayesianGaussianMixture):
        if not hasattr(model, "means_"):
            raise ValueError(
                "a scikit-learn mixture must be fitted first; or use gk.models.GaussianMixture"
            )
        ours = GaussianMixture.from_parameters(model.weights_, model.means_, variances_of(model))
        ours._column_names = tuple(getattr(model, "feature_names_in_", ())) or None
        ours._adopted = True
        return ours
    kinds = {
        kind.__name__ for kind in type(model).__mro__ if kind.__module__.startswith("hmmlearn")
    }
    if not kinds:
        return model
    if not kinds & {"CategoricalHMM", "GaussianHMM"}:
        raise TypeError(
            f"hmmlearn's {type(model).__name__} has no counterpart here; "
            "use its CategoricalHMM or GaussianHMM"
        )
    emissions = ["emissionprob_"] if "CategoricalHMM" in kinds else ["means_", "_covars_"]
    if not vars(model).keys() >= {"startprob_", "transmat_", *emissions}:
        raise ValueError(
            "an hmmlearn model must be fitted first, or have all its parameters set; only "
            "gk.models are fitted for you"
        )
    chain = model.startprob_, model.transmat_
    if "CategoricalHMM" in kinds:
        return CategoricalHMM.from_parameters(*chain, model.emissionprob_)
    n_states, d = np.shape(model.means_)
    model = copy.copy(model)
    model.n_features = d  # which covars_ needs, and only hmmlearn's own methods set
    # A fitted spherical model reports each of its matrices d times.
    covariances = np.reshape(model.covars_, (n_states, -1, d, d))[:, 0]
    if model.covariance_type in ("diag", "spherical"):
        covariances = np.diagonal(covariances, axis1=1, axis2=2)
    hmm = GaussianHMM.from_parameters(*chain, model.means_, covariances)
    hmm._adopted = True
    return hmm
