"""From samples to Fisher vectors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import linalg
from scipy.special import logsumexp
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets

from genkern._base import checks
from genkern._fisher import information
from genkern._input.containers import to_numpy
from genkern._input.identity import identify
from genkern._input.ragged import with_targets
from genkern._input.samples import Samples
from genkern.models._base import (
    Matrix,
    Model,
    ask,
    fitted_copy,
    is_fitted,
    prior_over,
    require_fitted,
)
from genkern.models._family import ExponentialFamily
from genkern.models._foreign import adopt


@dataclass(frozen=True)
class FisherMap:
    """The parameters that `FisherKernel` and `FisherVectors` share."""

    model: Any
    information: Any
    form: str
    prior: Any
    n_draws: int | None
    length: int | None
    ridge: float
    per_length: bool
    power: float
    normalize: bool
    random_state: Any

    @classmethod
    def of(cls, owner: Any) -> "FisherMap":
        """Also checks the parameters."""
        form = checks.option("form", owner.form, ("score", "likelihood_ratio", "top"))
        kind = owner.information
        if isinstance(kind, str):
            kind = checks.option("information", kind, ("identity", "diagonal", "full"))
        if isinstance(owner.model, list | tuple):
            if form == "score" or len(owner.model) < 2:
                raise ValueError(
                    "a list of models, one for each of two or more classes, goes with "
                    "form='likelihood_ratio' or form='top'"
                )
            model: Any = [adopt(one) for one in owner.model]
            if not prior_over(model, owner.prior).all():
                raise ValueError(f"prior must be positive, got {owner.prior!r}")
        else:
            model = adopt(owner.model)
        for one in model if isinstance(model, list) else [model]:
            if not hasattr(one, "fisher_scores"):
                raise TypeError(f"model must have a method fisher_scores(X), got {one!r}")
        return cls(
            model,
            kind,
            form,
            owner.prior,
            None if owner.n_draws is None else checks.integer("n_draws", owner.n_draws, low=1),
            None if owner.length is None else checks.integer("length", owner.length, low=1),
            checks.real("ridge", owner.ridge, low=0),
            checks.flag("per_length", owner.per_length),
            checks.positive("power", owner.power),
            checks.flag("normalize", owner.normalize),
            owner.random_state,
        )

    def fitted(self, samples: Samples, y: Any) -> "FisherMap":
        if len(samples) == 0:
            raise ValueError("X has 0 samples; fit needs at least one")
        if isinstance(self.model, list):
            if not all(map(is_fitted, self.model)):
                raise ValueError(
                    "a list holds fitted models; give one unfitted model to fit one a class"
                )
            ready = self
        elif self.form == "score":
            with with_targets(y, samples):
                ready = replace(self, model=fitted_copy(self.model, samples.data))
        else:
            ready = self._fitted_by_class(samples, y)
        closed = isinstance(ready.model, ExponentialFamily)
        if closed or ready._has_given_information() or ready._closed_forms() is not None:
            return ready
        return replace(ready, information=ready._estimated_information(samples))

    def _fitted_by_class(self, samples: Samples, y: Any) -> "FisherMap":
        if is_fitted(self.model):
            raise ValueError(f"form={self.form!r} needs a list of fitted models, or one unfitted")
        y = None if y is None else to_numpy(y, "y")
        if y is None or y.shape != (len(samples),):
            raise ValueError(
                f"form={self.form!r} fits a model for each class, so y must label each sample"
            )
        check_classification_targets(y)
        _, labels, sizes = np.unique(y, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            raise ValueError(f"form={self.form!r} needs two classes or more, got 1 class")
        if not prior_over(sizes, self.prior).all():
            raise ValueError(f"prior must be positive, got {self.prior!r}")
        template = (
            self.model._shared_by_classes(samples) if isinstance(self.model, Model) else self.model
        )
        classes = (samples.subset(np.flatnonzero(labels == k)) for k in range(len(sizes)))
        with with_targets(y, samples):
            models = [fitted_copy(template, members.data) for members in classes]
        return replace(
            self, model=models, prior=sizes / len(samples) if self.prior is None else self.prior
        )

    def _models(self) -> list[Any]:
        if self.form != "score" and not isinstance(self.model, list):
            raise NotFittedError(
                f"form={self.form!r} needs a model for each class; "
                "give a list of them, or use GramTransformer(kernel).fit(X, y)"
            )
        return [
            require_fitted(m)
            for m in (self.model if isinstance(self.model, list) else [self.model])
        ]

    def _has_given_information(self) -> bool:
        return not isinstance(self.information, str) or self.information == "identity"

    def _joined(self, blocks: list[Matrix]) -> Matrix:
        return np.concatenate(blocks) if blocks[0].ndim == 1 else linalg.block_diag(*blocks)

    def _closed_forms(self) -> Matrix | None:
        diagonal = self.information == "diagonal"
        blocks = [information.closed_form(model, diagonal=diagonal) for model in self._models()]
        known = [block for block in blocks if block is not None]
        return self._joined(known) if len(known) == len(blocks) else None

    def _estimated_information(self, samples: Samples | None) -> Matrix:
        diagonal, models = self.information == "diagonal", self._models()
        if self.n_draws is None:
            if samples is None:
                raise NotFittedError(
                    f"information={self.information!r} has no closed form for this model; use "
                    "GramTransformer(kernel).fit(X), give n_draws, or give a matrix"
                )
            self._spare_scores(samples).append(rows := self._scores(samples))
            return information.second_moments(rows, diagonal=diagonal)
        lengths: Any = None if self.length is None else [self.length]
        if (
            lengths is None
            and samples is not None
            and isinstance(models[0], information.ON_SEQUENCES)
        ):
            lengths = models[0]._lengths(samples)
        draws = self.n_draws, lengths, self.random_state
        return self._joined(
            [
                information.from_draws(m, *draws, diagonal=diagonal, per_length=self.per_length)
                for m in models
            ]
        )

    def whitener(self) -> Matrix | None:
        matrix = self.information
        if not self._has_given_information():
            matrix = self._closed_forms()
            matrix = self._estimated_information(None) if matrix is None else matrix
        return None if isinstance(matrix, str) else information.whitener(matrix, self.ridge)

    def lengths(self, samples: Samples) -> Matrix:
        """At least 1, so that an empty sample keeps its zero score."""
        model = self._models()[0]
        own = (
            model._lengths(samples) if isinstance(model, Model) else list(map(len, samples.items()))
        )
        return np.where(np.asarray(own) > 0, own, 1.0)

    def _scores(self, samples: Samples) -> Matrix:
        """The gradient of log p1 - log p2 - ..."""
        first, *others = (information.scores(model, samples) for model in self._models())
        rows = np.hstack([first, *(-other for other in others)]) if others else first
        return rows / self.lengths(samples)[:, None] if self.per_length else rows

    def _spare_scores(self, samples: Samples) -> list[Matrix]:
        """Where `fitted` leaves the scores of training samples, until `vectors` takes them."""
        if not samples.kept:
            return []
        return samples.derived(("scores", identify((self._models(), self.per_length))), list)

    def _log_odds(self, samples: Samples) -> Matrix:
        """Of each class against the rest; with two classes, the first says it all."""
        models = self._models()
        joint = np.column_stack([ask(model, "score_samples", samples) for model in models])
        joint += np.log(prior_over(models, self.prior))
        classes = range(len(models) if len(models) > 2 else 1)
        odds = np.column_stack(
            [joint[:, k] - logsumexp(np.delete(joint, k, 1), axis=1) for k in classes]
        )
        return odds / self.lengths(samples)[:, None] if self.per_length else odds

    def vectors(self, samples: Samples, whitener: Matrix | None) -> Matrix:
        spare = self._spare_scores(samples)
        rows = spare.pop() if spare else self._scores(samples)
        if whitener is not None:
            if len(whitener) != rows.shape[1]:
                raise ValueError(
                    f"information is for {len(whitener)} parameters, but there are {rows.shape[1]}"
                )
            if whitener.ndim == 1:  # the rows are our own if they were divided by their lengths
                rows = np.multiply(rows, whitener, out=rows if self.per_length else None)
            else:
                rows = rows @ whitener
        if whitener is not None and isinstance(self.information, str):
            # At the maximum of the likelihood the score is rounding, which must not be normalised.
            lengths = (
                1
                if self.per_length
                else self.lengths(samples)
                if isinstance(self.model, Model)
                else 1
            )
            rows[information.largest_magnitudes(rows) < 1e-13 * lengths] = 0
        if self.form == "top":
            rows = np.hstack([self._log_odds(samples), rows])
        return self.finished(rows)

    def finished(self, rows: Matrix) -> Matrix:
        if self.normalize:  # first to size 1, where neither powers nor squares overflow
            largest = information.largest_magnitudes(rows)[:, None]
            rows = rows / np.where(largest > 0, largest, 1)
        if self.power != 1:
            rows = np.copysign(np.abs(rows) ** self.power, rows)
        if self.normalize:
            norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
            rows = rows / np.where(norms > 0, norms, 1)[:, None]
        if not np.isfinite(rows).all():
            sample = np.argmin(np.isfinite(rows).all(axis=1))
            raise ValueError(f"the Fisher vector of sample {sample} overflows; clip its outliers")
        return rows
