"""Kernels that integrate over a model's parameters."""

import math
from typing import Any

import numpy as np
from scipy import sparse, special

from genkern._base import Call, Guarantee, Traits, checks
from genkern._base.prepared import LogOnPrepared, Prepared
from genkern._base.rows import checked_rows, n_columns
from genkern._distribution.fit import PRIORS
from genkern._input.columns import require_one_order
from genkern._input.containers import refuse_known_layout, shape_of
from genkern._input.point_sets import moments, read_sets, shared_dimension
from genkern._input.samples import Samples
from genkern._input.tables import Table
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models import DirichletPrior, Multinomial, NormalPrior
from genkern.models._base import Matrix, Model, ask
from genkern.models._foreign import adopt


class _UnderPrior(LogOnPrepared):
    prior: Any

    @property
    def _prior(self) -> Any:
        return DirichletPrior() if self.prior is None else self.prior

    def _traits(self) -> Traits:
        if isinstance(self._prior, DirichletPrior):
            return Traits(rows=True, signed=False, logs=True)
        return super()._traits()

    def _context(self, call: Call) -> Any:
        """The number of columns, with their names for counts."""
        if callable(self.prior):
            return None
        if not self._traits().rows:
            require_one_order(call.x, call.y, "the prior", *self.prior._labels())
            return shared_dimension(call.x, call.y) or self.prior._own_dimension()
        refuse_known_layout(call.x.data, call.x.name)
        if any(len(shape_of(one)) > 1 and not sparse.issparse(one) for one in call.x.cells()[:1]):
            raise ValueError(
                "a Dirichlet prior takes rows of counts; for sets of points give a normal prior"
            )
        x, y = call.x.table(), call.y.table()
        if np.size(self._prior.concentration) > 1:
            require_one_order(call.x, call.y, "the prior", *self._prior._labels(), rows=True)
        return n_columns(call), y.columns or x.columns

    def _counts(self, samples: Samples, context: Any) -> Any:
        width, names = context
        Multinomial()._counts(samples, None)  # names a bad count where the user has it
        table = samples.table().aligned_with(Table(np.empty((0, width)), "Y", names))
        if table.values.shape[1] != width:
            raise ValueError(
                f"{samples.name} has {table.values.shape[1]} columns, not {width}; "
                "build both with the same bins or vocabulary"
            )
        return table.values.astype(np.float64, copy=False)


def _measure(values: Any, call: Call) -> core.Rows:
    samples = Samples(values)
    return checked_rows(call.between(samples, samples), core.Domain.measure)[0]


class MutualInformationKernel(_UnderPrior):
    """The integral of ``p(x | theta) p(y | theta)`` over a prior. Positive definite (Seeger 2002).

    Parameters
    ----------
    prior : conjugate prior from `gk.models`, or callable, optional
        By default ``DirichletPrior()``; pass one to tune its parameters.
        `DirichletPrior` takes rows of counts, dense or sparse, and leaves the multinomial
        coefficients out. `NormalPrior` and `NormalInverseWishartPrior` take sets of points. A
        callable takes a NumPy Generator and returns a model with `score_samples`; the integral is
        then the mean over `n_draws` draws, which all pairs share.
    tempering : float, optional
        Raise each likelihood to this over its sample's length, so that every sample counts as that
        many observations.
    normalize : bool, default=True
        Raw values decay exponentially with length.
    n_draws : int, default=256
    random_state : int, default=0

    See Also
    --------
    PosteriorProductKernel : The overlap of two samples' posteriors.
    models.DirichletPrior : A prior for rows of counts.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.MutualInformationKernel()([[1, 0]], [[1, 0], [0, 1]]).round(4)
    array([[1. , 0.5]])
    """

    def __init__(
        self,
        prior: Any = None,
        *,
        tempering: float | None = None,
        normalize: bool = True,
        n_draws: int = 256,
        random_state: int = 0,
    ) -> None:
        self.prior = prior
        self.tempering = tempering
        self.normalize = normalize
        self.n_draws = n_draws
        self.random_state = random_state

    def _guarantee(self) -> Guarantee:
        if not (isinstance(self._prior, PRIORS) or callable(self.prior)):
            raise TypeError(
                f"prior must be one from gk.models, or draw a model, got {self.prior!r}"
            )
        if self.tempering is not None:
            checks.positive("tempering", self.tempering)
        checks.integer("n_draws", self.n_draws, low=1)
        checks.integer("random_state", self.random_state, low=0)
        return super()._guarantee()

    def _powers(self, lengths: Any) -> Matrix:
        return np.asarray(self.tempering / np.where(np.asarray(lengths) > 0, lengths, 1))

    def _prepare(self, samples: Samples, call: Call, context: Any) -> Prepared:
        if callable(self.prior):
            return Prepared(
                core.log_features(self._log_likelihoods(samples), call.native()),
                samples.float32,
            )
        if isinstance(self._prior, DirichletPrior):
            counts = self._counts(samples, context)
            if self.tempering is not None:
                powers = self._powers(counts.sum(axis=1))
                if not isinstance(
                    counts, np.ndarray
                ):  # SciPy's products take memory for each column
                    counts = sparse.csr_array(counts, copy=True)
                    counts.data *= np.repeat(powers, np.diff(counts.indptr))
                else:
                    counts = counts * powers[:, None]
            return Prepared(_measure(counts, call), samples.table().float32)
        sets, (mean, *_, scale) = read_sets(samples, context), self.prior._checked(context)
        scale = np.empty((0, 0)) if isinstance(self.prior, NormalPrior) else scale
        options = context, mean.tolist(), scale, self.tempering or 0, call.native()
        records = core.evidence_records(sets.frames.native, sets.weights, *options)
        return Prepared(records, sets.frames.float32)

    def _log_likelihoods(self, samples: Samples) -> Matrix:
        require_memory(32 * len(samples) * self.n_draws, "the likelihoods", "lower n_draws")
        rng = np.random.default_rng(self.random_state)
        models = [adopt(self.prior(rng)) for _ in range(self.n_draws)]
        logs = np.column_stack([ask(model, "score_samples", samples) for model in models])
        if self.tempering is not None:
            own = isinstance(models[0], Model)
            logs *= self._powers(
                models[0]._lengths(samples) if own else list(map(len, samples.items()))
            )[:, None]
        return logs - math.log(self.n_draws) / 2

    def _pair_up(self, x: Any, y: Any, call: Call, context: Any) -> core.Pairs:
        native, prior = call.native(), self._prior
        if callable(prior):
            return core.log_inner_product(x, y, native)
        if isinstance(prior, DirichletPrior):
            return core.log_dirichlet_multinomial(
                x, y, native, prior._concentration(context[0]).tolist()
            )
        if isinstance(prior, NormalPrior):
            return core.log_normal_evidence(x, y, native, context, *prior._checked(context)[1:])
        return core.log_wishart_evidence(x, y, native, *prior._checked(context)[1:])


class PosteriorProductKernel(_UnderPrior):
    """The probability product kernel, averaged over both samples' posteriors. Positive definite.

    Parameters
    ----------
    prior : DirichletPrior or NormalPrior, optional
        By default ``DirichletPrior()``.
        For rows of counts, which stay sparse, or for sets of points.
    rho : float, default=0.5
    normalize : bool, default=False

    See Also
    --------
    MutualInformationKernel : The likelihood of both samples under a prior.
    DistributionProductKernel : The overlap of two fitted distributions.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.PosteriorProductKernel()([[3, 1, 0]], [[3, 1, 0], [1, 1, 2]]).round(3)
    array([[0.934, 0.861]])
    """

    def __init__(self, prior: Any = None, rho: float = 0.5, *, normalize: bool = False) -> None:
        self.prior = prior
        self.rho = rho
        self.normalize = normalize

    def _guarantee(self) -> Guarantee:
        if not isinstance(self._prior, DirichletPrior | NormalPrior):
            raise TypeError(f"prior must be a DirichletPrior or a NormalPrior, got {self.prior!r}")
        checks.positive("rho", self.rho, high=10)
        return super()._guarantee()

    def _prepare(self, samples: Samples, call: Call, context: Any) -> Prepared:
        if isinstance(self._prior, DirichletPrior):
            features = self._features(self._counts(samples, context), samples.name, call)
            return Prepared(features, samples.table().float32)
        sets, request = read_sets(samples, context), call.native()
        means, variances = np.empty((2, len(sets), context))
        for i, one in enumerate(sets.each()):
            means[i], variances[i] = self.prior._posterior(*moments(*one, full=False)[:2])
        # Averaging leaves an expected likelihood between wider Gaussians.
        wider = variances + self.prior.noise_variance / self.rho
        gaussians = core.gaussian_records(means, wider, False, samples.name, request)
        return Prepared(core.powers_of(gaussians, 1, request), sets.frames.float32)

    def _features(self, counts: Any, name: str, call: Call) -> tuple[core.Rows, Any, Any, Any]:
        """Bin k has the feature ``poch(alpha_k + count_k, rho) / poch(their sum, rho)``.

        Times the root of that divisor, which keeps products in range, a row's features are a
        multiple of the prior's plus a sparse excess. Returns the excess, the multiple, the row's
        part in the terms that have the prior's, and the logarithm of one over the root.
        """
        excess, rho = sparse.csr_array(counts, copy=True), self.rho
        alpha = self._prior._concentration(counts.shape[1])
        repeats = counts.shape[1] / len(alpha)
        roots = np.sqrt(special.poch(alpha.sum() * repeats + excess.sum(axis=1), rho))
        if not (in_range := roots < 1e150).all():
            raise ValueError(
                f"the counts of sample {in_range.argmin()} of {name}, with the concentration, are "
                f"too large to raise to rho={rho}; lower rho"
            )
        prior, bins = special.poch(alpha, rho), excess.indices % len(alpha)
        gains = np.maximum(special.poch(alpha[bins] + excess.data, rho) - prior[bins], 0)
        excess.data = gains / np.repeat(roots, np.diff(excess.indptr))
        multiples, unit, mixed = prior.max() / roots, prior / prior.max(), excess.copy()
        mixed.data *= unit[bins]
        parts = mixed.sum(axis=1) + multiples * (unit @ unit) * repeats / 2
        return _measure(excess, call), multiples.tolist(), parts.tolist(), (-np.log(roots)).tolist()

    def _pair_up(self, x: Any, y: Any, call: Call, context: Any) -> core.Pairs:
        native = call.native()
        if isinstance(self._prior, DirichletPrior):
            sums = core.power_product(x[0], y[0], native, 1.0)
            for first, second in (x[1], y[2]), (x[2], y[1]):
                sums = core.add(sums, core.outer_product(first, second, native))
            return core.add(core.log(sums), core.outer_sum(x[3], y[3], native))
        noise = self.prior._checked(context)[2]
        constant = context * ((1 - self.rho) * math.log(2 * math.pi * noise) - math.log(self.rho))
        return core.affine(core.log_product(x, y, native), 1, constant)
