"""Classification by one generative model for each class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._base.parameters import Versioned
from genkern._input.columns import check_row_order
from genkern._input.containers import is_labelled_row
from genkern._input.estimators import observations
from genkern._input.ragged import with_targets
from genkern._input.targets import class_codes, per_sample
from genkern.models import Multinomial
from genkern.models._base import Matrix, Model, ask, prior_over


class GenerativeClassifier(Versioned, ClassifierMixin, BaseEstimator):
    """Fit a copy of `model` to each class, and predict the class of greatest ``p(x | y) p(y)``.

    Parameters
    ----------
    model : one of `genkern.models`, or any estimator with `fit` and `score_samples`
    prior : "empirical", "uniform", list or dict, default="empirical"
        ``p(y)``. The classes' shares of the training set give the maximum a posteriori rule, and
        "uniform" maximum likelihood. A list holds weights in the order of `classes_`.

    Attributes
    ----------
    classes_, class_prior_ : ndarray of shape (n_classes,)
    models_ : list

    See Also
    --------
    FisherKernel : Compares samples by how they pull on a model.
    KernelClassifier : A classifier that tunes its kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> classifier = gk.GenerativeClassifier(gk.models.Multinomial(pseudocount=1))
    >>> classifier.fit([[3, 0], [0, 3]], ["a", "b"]).predict_proba([[1, 0]]).round(3)
    array([[0.8, 0.2]])
    """

    def __init__(self, model: Any, prior: Any = "empirical") -> None:
        self.model = model
        self.prior = prior

    def fit(self, X: Any, y: Any) -> "GenerativeClassifier":
        """The classes share an alphabet or a number of categories, learnt from all of `X`."""
        if isinstance(self.model, type) or not all(
            hasattr(self.model, name) for name in ("fit", "score_samples")
        ):
            raise TypeError(
                "model must have fit and score_samples, as genkern.models.Gaussian() does, "
                f"got {self.model!r}"
            )
        samples = observations(self, self.model, X, reset=True)
        check_row_order(y, "y", X)
        y = per_sample(y, len(samples))
        check_classification_targets(y)
        classes, codes = class_codes(y)
        prior = self._prior(classes.tolist(), np.bincount(codes))
        template = clone(self.model, safe=False)
        if isinstance(template, Model):
            template = template._shared_by_classes(samples)
        models = [clone(template, safe=False) for _ in classes]
        for code, (label, model) in enumerate(zip(classes.tolist(), models, strict=True)):
            try:
                with with_targets(y, samples):
                    model.fit(samples.subset(np.flatnonzero(codes == code)).data)
            except ValueError as error:
                raise ValueError(f"among the samples of class {label!r}: {error}") from error
        self.classes_, self.class_prior_, self.models_ = classes, prior, models
        return self

    def _prior(self, classes: list[Any], sizes: NDArray[Any]) -> Matrix:
        prior = self.prior
        if isinstance(prior, str):
            uniform = checks.option("prior", prior, ("empirical", "uniform")) == "uniform"
            prior = None if uniform else sizes
        elif isinstance(prior, Mapping) or is_labelled_row(prior):
            weights = dict(prior)
            if missing := [label for label in classes if label not in weights]:
                raise ValueError(f"prior has no weight for class {missing[0]!r}; add it")
            prior = [weights[label] for label in classes]
        elif prior is None:
            raise TypeError("prior must be 'empirical', 'uniform' or weights, got None")
        return prior_over(classes, prior)

    def predict_joint_log_proba(self, X: Any) -> Matrix:
        """``log p(x | y) + log p(y)``, with a column for each class."""
        check_is_fitted(self, "models_")
        samples = observations(self, self.model, X, reset=False)
        columns = [ask(model, "score_samples", samples) for model in self.models_]
        return np.asarray(np.column_stack(columns) + special.xlogy(1, self.class_prior_))

    def predict_log_proba(self, X: Any) -> Matrix:
        """``log p(y | x)``"""
        joint = self.predict_joint_log_proba(X)
        largest = joint.max(axis=1)
        if len(undecided := np.flatnonzero(~np.isfinite(largest))):
            raise ValueError(
                f"sample {undecided[0]} of X has a log-probability of {largest[undecided[0]]} in "
                "its likeliest class; drop it, or use a model that can be smoothed, such as "
                "Multinomial(pseudocount=1)"
            )
        return np.asarray(special.log_softmax(joint, axis=1))

    def predict_proba(self, X: Any) -> Matrix:
        """``p(y | x)``"""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each sample."""
        best = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = isinstance(self.model, Multinomial)
        tags.classifier_tags.poor_score = isinstance(self.model, Multinomial)  # on Gaussian blobs
        return tags
