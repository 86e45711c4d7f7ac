"""Cosine normalisation."""

from collections.abc import Callable
from dataclasses import replace

from genkern._base import Call, Guarantee, Kernel, Traits, Values
from genkern._base.kernel import derivative_from_logs, part_log_derivative, prefers_logs
from genkern._base.pairwise import part_derivative, self_values
from genkern._base.values import outer_sum
from genkern._runtime.native import core
from genkern.algebra._arithmetic import OfKernel

_Make = Callable[[Call], Values]
_Norms = tuple[list[float], list[float]]


def log_normalized(kernel: Kernel, raw: _Make, call: Call) -> Values:
    """The logarithms of the normalised `kernel`, from those of its raw values."""
    return _less_norms(kernel, raw(call), self_values(call, raw, (kernel, "raw logs")), call)


def cosines(kernel: Kernel, raw: _Make, call: Call) -> Values:
    """The normalised `kernel`, from raw values that stay in the range of a float."""
    values, norms = raw(call), self_values(call, raw, (kernel, "raw values"))
    return Values(core.normalized(values.pairs, *norms, call.native()), values.float32)


def _less_norms(kernel: Kernel, logs: Values, norms: _Norms, call: Call) -> Values:
    values = Values(core.log_normalized(logs.pairs, *norms, call.native()), logs.float32)
    return values.clamp(high=0) if kernel._guarantee().positive else values


def _uncached(call: Call) -> Call:
    """A cache holds base quantities as float64, in which they may have underflowed."""
    return replace(call, streamed=True)


class Normalized(OfKernel):
    """``k(x, y) / sqrt(k(x, x) k(y, y))``, or 0 where either norm is 0.

    It keeps positive definiteness and infinite divisibility. Raw values past the range of a float
    do no harm: exponential forms are normalised in the log domain, and inner products, with their
    sums, products and powers, in slower numbers of a wider range.

    Parameters
    ----------
    kernel : Kernel

    See Also
    --------
    GaussianOver : A Gaussian in another kernel's feature space.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.Normalized(gk.LinearKernel())([[3, 4]], [[1, 0], [0, 0]])
    array([[0.6, 0. ]])
    """

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def _guarantee(self) -> Guarantee:
        return self._base._guarantee().normalized()

    def _pairs(self, call: Call) -> Values:
        if prefers_logs(self):
            return self._log_pairs(call).exp()
        values = self._over_norms(self.kernel._pairs, call)
        return values.clamp(-1, 1) if self._guarantee().positive else values

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        logs = self.kernel._log_pairs(call)
        norms, wide = self._norms(call)
        if wide:
            logs = self.kernel._log_pairs(_uncached(call)).widened(call)
        return _less_norms(self, logs, norms, call)

    def _norms(self, call: Call) -> tuple[_Norms, bool]:
        """And whether one left the range of a float; then all are logarithms, found widely."""

        def wide_logs(own: Call) -> Values:
            return self.kernel._log_pairs(_uncached(own)).widened(own)

        def joined(norms: _Norms) -> list[float]:
            return norms[0] if call.x is call.y else norms[0] + norms[1]

        logs = prefers_logs(self)
        raw = self.kernel._log_pairs if logs else self.kernel._pairs
        norms = self_values(call, raw, (self.kernel, "logs" if logs else "values"))
        if core.has_extreme_norm(joined(norms), logs):
            wide = self_values(call, wide_logs, (self.kernel, "wide logs"))
            if core.has_lost_norm(joined(norms), joined(wide), logs):
                return wide, True
        return norms, False

    def _over_norms(self, make: _Make, call: Call) -> Values:
        values = make(call)
        norms, wide = self._norms(call)
        if wide:
            pairs = core.wide_normalized(make(_uncached(call)).pairs, *norms, call.native())
        else:
            pairs = core.normalized(values.pairs, *norms, call.native())
        return Values(pairs, values.float32)

    def _log_derivative(self, name: str, call: Call) -> Values:
        wide = self._norms(call)[1]

        def change(part: Call) -> Values:
            values = part_log_derivative(self, name, _uncached(part) if wide else part).finite()
            return values.widened(part) if wide else values

        return change(call) + outer_sum(call, *self_values(call, change)) * -0.5

    def _derivative(self, name: str, call: Call) -> Values:
        if prefers_logs(self):
            return derivative_from_logs(self, name, call)

        def relative(part: Call) -> Values:
            return self._over_norms(lambda at: part_derivative(self, name, at), part)

        norm_change = outer_sum(call, *self_values(call, relative))
        return relative(call) + self._pairs(call) * norm_change * -0.5

    def _traits(self) -> Traits:
        return self._base._traits()
