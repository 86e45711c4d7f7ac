"""Cosine normalisation."""

from collections.abc import Callable

from genkern._base.call import Call
from genkern._base.definiteness import Guarantee
from genkern._base.kernel import Kernel, derivative_from_logs, part_log_derivative, prefers_logs
from genkern._base.pairwise import part_derivative, self_values
from genkern._base.traits import Traits
from genkern._base.values import Values, outer_sum
from genkern._runtime.native import core
from genkern.algebra._arithmetic import OfKernel


def log_normalized(kernel: Kernel, raw: Callable[[Call], Values], call: Call) -> Values:
    """The logarithms of the normalised `kernel`, from those of its raw values."""
    logs, norms = raw(call), self_values(call, raw, (kernel, "raw logs"))
    values = Values(core.log_normalized(logs.pairs, *norms, call.native()), logs.float32)
    return values.clamp(high=0) if kernel._guarantee().positive else values


class Normalized(OfKernel):
    """``k(x, y) / sqrt(k(x, x) k(y, y))``, or 0 where either norm is 0.

    It keeps positive definiteness and infinite divisibility. Exponential forms are normalised in
    the log domain, so raw values past the range of a float do no harm.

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
        values = self._over_norms(self.kernel._pairs(call), call)
        return values.clamp(-1, 1) if self._guarantee().positive else values

    def _log_pairs(self, call: Call) -> Values:
        if not prefers_logs(self):
            return super()._log_pairs(call)
        return log_normalized(self, self.kernel._log_pairs, call)

    def _over_norms(self, values: Values, call: Call) -> Values:
        norms = self_values(call, self.kernel._pairs, (self.kernel, "values"))
        return Values(core.normalized(values.pairs, *norms, call.native()), values.float32)

    def _log_derivative(self, name: str, call: Call) -> Values:
        def change(part: Call) -> Values:
            return part_log_derivative(self, name, part).finite()

        return change(call) + outer_sum(call, *self_values(call, change)) * -0.5

    def _derivative(self, name: str, call: Call) -> Values:
        if prefers_logs(self):
            return derivative_from_logs(self, name, call)

        def relative(part: Call) -> Values:
            return self._over_norms(part_derivative(self, name, part), part)

        norm_change = outer_sum(call, *self_values(call, relative))
        return relative(call) + self._pairs(call) * norm_change * -0.5

    def _traits(self) -> Traits:
        return self._base._traits()
