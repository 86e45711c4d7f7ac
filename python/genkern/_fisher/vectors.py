"""Fisher vectors as a transformer."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._fisher.counts import count_vectors, has_sparse_form
from genkern._fisher.features import FisherMap
from genkern._input.columns import RemembersColumns, check_series
from genkern._input.estimators import observations, with_short_indices
from genkern._input.samples import Samples
from genkern.models import Multinomial


class FisherVectors(
    Versioned, RemembersColumns, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """The whitened, normalised Fisher scores whose inner product is `FisherKernel`.

    It has that kernel's parameters, but for `sigma`. `fit` fits a copy of the model unless it is
    fitted, and estimates the information. A fitted model stays fitted through `clone`.

    Parameters
    ----------
    model : model, or list of one model for each class
        One of `gk.models`, a fitted hmmlearn model, or any object with ``fisher_scores(X)``.
        A copy is fitted if it is not.
    information : {"identity", "diagonal", "full"} or array, default="identity"
        ``G``. "identity" gives the practical kernel. The next two use the model's closed form if it
        has one, else `n_draws` draws from the model, else the training samples. An array is ``G``
        itself or its diagonal. Singular directions are left out.
    form : {"score", "likelihood_ratio", "top"}, default="score"
        The last two join the scores of one model for each class, and "top" puts the posterior
        log-odds in front. One unfitted model is copied for each class of ``y``.
    prior : array of shape (n_classes,), optional
        For "top"; by default the training frequencies, or equal for a list of models.
    n_draws : int, optional
        If a categorical HMM has no more sequences than this, they are enumerated exactly.
    length : int, optional
        Of the sequences that are drawn; by default those of the training samples.
    ridge : float, default=0.0
        Adds this share of its diagonal to ``G``.
    per_length : bool, default=False
        Divide each score by its sample's length.
    power : float, default=1.0
        Raise the size of each whitened entry to this power, keeping its sign.
    normalize : bool, default=False
        Scale each vector to unit length.
    random_state : int, default=0
        For the draws.
    center : bool, default=True
        A multinomial's scores are its counts less their expectation, which is dense. False leaves
        that term out and gives a sparse matrix. With `per_length` it is the same for every sample,
        so without `power` and `normalize` a model with an intercept loses nothing.

    Attributes
    ----------
    model_ : model, or list of one model for each class
    information_ : array, or the name of a closed form

    See Also
    --------
    FisherKernel : Compares samples by how they pull on a model.
    MeanEmbeddingKernel : The mean of a kernel between two sets.

    Examples
    --------
    >>> import genkern as gk
    >>> hmm = gk.models.CategoricalHMM(n_states=2, alphabet="dna")
    >>> gk.FisherVectors(hmm, "diagonal").fit_transform(["ACGT", "GGN", ""]).shape
    (3, 14)
    """

    def __init__(
        self,
        model: Any,
        information: Any = "identity",
        *,
        form: str = "score",
        prior: Any = None,
        n_draws: int | None = None,
        length: int | None = None,
        ridge: float = 0.0,
        per_length: bool = False,
        power: float = 1.0,
        normalize: bool = False,
        center: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.model = model
        self.information = information
        self.form = form
        self.prior = prior
        self.n_draws = n_draws
        self.length = length
        self.ridge = ridge
        self.per_length = per_length
        self.power = power
        self.normalize = normalize
        self.center = center
        self.random_state = random_state

    def __sklearn_clone__(self) -> "FisherVectors":
        twin: FisherVectors = super().__sklearn_clone__()
        twin.model = copy.deepcopy(self.model)
        return twin

    def fit(self, X: Any, y: Any = None) -> "FisherVectors":
        """Fit the model and the information; `y` is for the forms with a model for each class."""
        self._fit(self._samples(X, reset=True), y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """The vectors of the training samples, whose scores are computed once."""
        samples = self._samples(X, reset=True)
        samples.kept = True
        self._fit(samples, y)
        return self._output(samples)

    def _fit(self, samples: Samples, y: Any) -> None:
        learnt = copy.deepcopy(FisherMap.of(self)).fitted(samples, y)
        if not checks.flag("center", self.center) and not has_sparse_form(learnt):
            raise ValueError(
                "center=False goes with a multinomial, a named information and no ridge"
            )
        self.model_, self.information_, self._prior = learnt.model, learnt.information, learnt.prior
        self._whitener = None if has_sparse_form(learnt) else learnt.whitener()
        self._n_features_out = self._vectors(samples.subset(np.arange(1))).shape[1]

    def transform(self, X: Any) -> Any:
        """A row for each sample."""
        check_is_fitted(self)
        return self._output(self._samples(X, reset=False))

    def _output(self, samples: Samples) -> Any:
        return with_short_indices(narrowed(self._vectors(samples), samples.float32))

    def _vectors(self, samples: Samples) -> Any:
        features = replace(FisherMap.of(self), model=self.model_, prior=self._prior)
        if has_sparse_form(features):
            return count_vectors(features, samples, center=self.center)
        return features.vectors(samples, self._whitener)

    def _samples(self, X: Any, *, reset: bool) -> Samples:
        samples = observations(self, self.model, X, reset=reset)
        if reset:
            self._column_names = samples.columns
        self._check_columns(samples.columns)
        check_series(samples, samples, "the model")
        return samples

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = isinstance(self.model, Multinomial)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def narrowed(rows: Any, float32: bool) -> Any:
    if float32 and rows.size and abs(rows).max() > np.finfo(np.float32).max:
        raise ValueError("a Fisher vector overflows float32; normalise it, or pass float64 data")
    return rows.astype(np.float32) if float32 else rows
