"""What the estimators that take a kernel share."""

from typing import Any, TypeVar

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from genkern._base import Call, Divergence, Kernel, Pairwise, checks
from genkern._base.pairwise import evaluate, learnt_from
from genkern._base.parameters import Versioned
from genkern._input.estimators import validated
from genkern._input.logits import remedies_for_logits
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray

_Pairwise = TypeVar("_Pairwise", bound=Pairwise)
Shared = dict[bool, Samples]
"""For several fits to one X: the training samples, by whether they are read as rows."""

_REFERENCE = "Y"


def prepared(function: Pairwise, samples: Samples) -> Samples:
    """Samples that keep what `function` prepares, and nothing else that `samples` hold.

    Neither derives again what the other has. Bad ones are refused now, under their present name.
    """
    samples.kept = True
    reference = Samples(samples.data, samples.name, kept=True)
    reference.earlier = samples
    function._pairs(Call(reference, reference, matched=True))
    reference.earlier, reference.name = None, _REFERENCE
    return reference


def samples_for(estimator: Any, X: Any, function: Pairwise, *, reset: bool) -> Samples:
    """Checked as scikit-learn wants, if `function` takes rows."""
    traits = function._traits()
    if traits.logits and not (samples := Samples(X)).is_table and not samples.labelled_rows():
        with remedies_for_logits():
            X = samples.as_logits().table().values
    return validated(estimator, X, reset=reset, rows=traits.rows)


class OnSamples(Versioned, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer that takes whatever samples its kernel does."""

    def _function(self) -> Any:
        return self.kernel

    def _training_samples(self, X: Any, function: Pairwise) -> Samples:
        function._guarantee()
        samples = self._validated(X, function, reset=True)
        if len(samples) == 0:
            raise ValueError("X has 0 samples; fit needs at least one")
        return samples

    def _validated(self, X: Any, kernel: Pairwise, *, reset: bool) -> Samples:
        return samples_for(self, X, kernel, reset=reset)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if isinstance(self._function(), Pairwise):
            tags.input_tags.positive_only = not self._function()._traits().signed
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class WithReference(OnSamples):
    """A transformer that keeps samples, prepared, and compares others with them."""

    _reference: Samples

    def _learn(
        self, function: _Pairwise, X: Any, y: Any, shared: Shared | None = None
    ) -> tuple[_Pairwise, Call]:
        """Keeps all of `X`. Gives `function` with nothing left open, and the call on `X` itself."""
        function = clone(function)
        # A copy, so that later changes to the caller's data cannot change the model.
        samples = self._training_samples(X, function).copy()
        samples.kept = True
        if shared is not None:
            samples = shared.setdefault(function._traits().rows, samples)
        fitted = learnt_from(function, samples, y)
        self._reference = prepared(fitted, samples)
        return fitted, Call(samples, samples)

    def _call(self, X: Any, function: Pairwise) -> Call:
        return Call(self._validated(X, function, reset=False), self._reference)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if "_reference" in state:
            state["_reference"] = self._reference.data
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_reference" in state:
            self._reference = Samples(state["_reference"], _REFERENCE, kept=True)


class AgainstTrainingSet(WithReference):
    """A transformer that compares samples with all those that it was fitted on."""

    kernel: Kernel | Divergence
    kernel_: Kernel | Divergence

    def _keep_training_set(self, X: Any, y: Any, shared: Shared | None = None) -> Call:
        checks.instance("kernel", self.kernel, Pairwise, "a genkern kernel or divergence")
        self.kernel_, call = self._learn(self.kernel, X, y, shared)
        self.X_fit_, self._n_features_out = self._reference.data, len(self._reference)
        return call

    def _fit_to_matrix(self, X: Any, y: Any, shared: Shared | None = None) -> FloatArray:
        call = self._keep_training_set(X, y, shared)
        return evaluate(self.kernel_, call)

    def _against_training_set(self, X: Any) -> FloatArray:
        check_is_fitted(self)
        return evaluate(self.kernel_, self._call(X, self.kernel_))
