"""Kernels that sum over what a model leaves hidden."""

from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, Kernel, Values, checks
from genkern._base.definiteness import POSITIVE_VALUED
from genkern._base.prepared import LogOnPrepared, OnPrepared, Prepared, base_quantity
from genkern._input.ragged import with_targets
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import (
    ask,
    check_order,
    fitted_copy,
    prior_over,
    require_fitted,
)
from genkern.models._categorical_hmm import CategoricalHMM
from genkern.models._foreign import adopt
from genkern.models._hmm import HiddenMarkovModel


class MarginalizationKernel(LogOnPrepared):
    """``sum(P(h) p(x | h) p(y | h))`` over hidden causes ``h``. Positive definite.

    Parameters
    ----------
    model : HMM, or list of models
        With an HMM, ``h`` is one path of states that emits both sequences; once the shorter has
        ended, it emits the longer alone (Shawe-Taylor and Cristianini 2004). With a list, ``h`` is
        one of the models, which need only `score_samples`.
    prior : array of shape (n_models,), optional
        For a list; equal by default.
    normalize : bool, default=True
        Raw values decay exponentially with length.

    See Also
    --------
    MarginalizedCountKernel : Compares sequences by expected counts of letters and states.
    FisherKernel : Compares samples by how they pull on a model.

    Examples
    --------
    >>> import genkern as gk
    >>> rows = [[0.75, 0.25], [0.25, 0.75]]
    >>> hmm = gk.models.CategoricalHMM.from_parameters([0.5, 0.5], rows, rows)
    >>> (256 * gk.MarginalizationKernel(hmm, normalize=False)([[0, 0]], [[0, 1]])).round(9)
    array([[15.]])
    """

    _after_base = ()  # normalising starts in the preparation

    def __init__(self, model: Any, prior: Any = None, *, normalize: bool = True) -> None:
        self.model = model
        self.prior = prior
        self.normalize = normalize

    def _is_list(self) -> bool:
        return isinstance(self.model, list | tuple)

    def _guarantee(self) -> Guarantee:
        if self._is_list():
            prior_over(self.model, self.prior)
        elif self.prior is not None:
            raise ValueError("prior goes with a list of models; leave it out for one HMM")
        else:
            checks.instance(
                "model", adopt(self.model), HiddenMarkovModel, "an HMM or a list of models"
            )
        return super()._guarantee()

    def _context(self, call: Call) -> None:
        models = self.model if self._is_list() else [self.model]
        check_order(list(map(adopt, models)), call.x, call.y)

    def _fitted(self, call: Call, y: Any) -> "MarginalizationKernel":
        with with_targets(y, call.x):
            if self._is_list():
                return self._replace(model=[fitted_copy(adopt(m), call.x.data) for m in self.model])
            return self._replace(model=fitted_copy(adopt(self.model), call.x.data))

    def _prepare(self, samples: Samples, call: Call, context: None) -> Prepared:
        if self._is_list():
            columns = [ask(require_fitted(adopt(m)), "score_samples", samples) for m in self.model]
            with np.errstate(divide="ignore"):
                logs = np.column_stack(columns) + np.log(prior_over(self.model, self.prior)) / 2
            if self.normalize:  # which cancels each row's largest term, however large
                largest = logs.max(axis=1, keepdims=True)
                logs -= np.where(np.isfinite(largest), largest, 0)
            return Prepared(core.log_features(logs, call.native()), samples.float32)
        model = require_fitted(adopt(self.model))
        data = model._sequences(samples)
        if data.values.ndim == 2:
            require_memory(
                16 * len(data.values) * (model.n_states + 8), "the emissions", "use fewer frames"
            )
        return Prepared(
            core.emit(model._native(), data.native, bool(self.normalize), call.native()),
            data.float32,
        )

    def _pair_up(self, x: Any, y: Any, call: Call, context: None) -> core.Pairs:
        return (core.log_inner_product if self._is_list() else core.log_marginalization)(
            x, y, call.native()
        )


class MarginalizedCountKernel(OnPrepared, Kernel):
    """The inner product of expected (letter, state) frequencies. Positive definite.

    Each sequence has its own hidden path (Tsuda, Kin and Asai 2002).

    Parameters
    ----------
    model : CategoricalHMM
    order : {1, 2}, default=1
        2 counts adjacent pairs of letters with their pairs of states. A sequence shorter than the
        order has no counts, and gives 0.

    See Also
    --------
    MarginalizationKernel : Compares sequences along one shared hidden path.
    FisherKernel : Compares samples by how they pull on a model.

    Examples
    --------
    >>> import genkern as gk
    >>> X = ["aabb", "abbb", "bbaa"]
    >>> hmm = gk.models.CategoricalHMM(2).fit(X)
    >>> gk.MarginalizedCountKernel(hmm)(X).shape
    (3, 3)
    """

    def __init__(self, model: Any, order: int = 1) -> None:
        self.model = model
        self.order = order

    def _guarantee(self) -> Guarantee:
        checks.instance("model", adopt(self.model), CategoricalHMM, "a CategoricalHMM")
        checks.integer("order", self.order, low=1, high=2)
        return POSITIVE_VALUED

    def _fitted(self, call: Call, y: Any) -> "MarginalizedCountKernel":
        with with_targets(y, call.x):
            return self._replace(model=fitted_copy(adopt(self.model), call.x.data))

    def _prepare(self, samples: Samples, call: Call, context: None) -> Prepared:
        model = require_fitted(adopt(self.model))
        data, (n_states, n_letters) = model._sequences(samples), model.emission_.shape
        blocks = np.minimum(data.lengths, n_letters**self.order).sum()
        require_memory(8 * int(blocks) * n_states**self.order, "the counts", "use fewer states")
        return Prepared(
            core.marginalized_counts(model._native(), data.native, self.order, call.native())
        )

    def _pair_up(self, x: Any, y: Any, call: Call, context: None) -> core.Pairs:
        return core.marginalized_count_products(x, y, call.native())

    def _pairs(self, call: Call) -> Values:
        return base_quantity(self, call)(call)
