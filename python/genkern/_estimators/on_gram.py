"""What the estimators that compare samples with their training set share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from genkern._base import Kernel, Pairwise
from genkern._base.parameters import Versioned
from genkern._estimators.gram_transformer import GramTransformer
from genkern._spectral.eigen import Matrix


class OnGram(Versioned, BaseEstimator):
    def _functions(self) -> list[Any]:
        raise NotImplementedError

    def _keep(self, gram: GramTransformer) -> Kernel:
        """Predicts through the fitted `gram`, and returns its kernel."""
        self._gram = gram
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
            if hasattr(gram, name):
                setattr(self, name, getattr(gram, name))
        assert isinstance(gram.kernel_, Kernel)
        return gram.kernel_

    def _rows(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return np.asarray(self._gram._against_training_set(X), np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = any(
            isinstance(function, Pairwise) and not function._traits().signed
            for function in self._functions()
        )
        return tags
