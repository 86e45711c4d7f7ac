"""Cosine normalisation."""

from collections.abc import Callable

from genkern._base.call import Call
from genkern._base.definiteness import Guarantee
from genkern._base.kernel import Kernel
from genkern._base.values import Values
from genkern._runtime.native import core
from genkern.algebra._arithmetic import OfKernel


def log_normalized(kernel: Kernel, raw: Callable[[Call], Values], call: Call) -> Values:
    """The logarithms of the normalised `kernel`, from those of its raw values."""
    logs, norms = raw(call), kernel._self_values(call, raw, key="raw logs")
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

    def _prefers_logs(self) -> bool:
        return self.kernel._prefers_logs()

    def _pairs(self, call: Call) -> Values:
        if self._prefers_logs():
            return self._log_pairs(call).exp()
        values = self._over_norms(self.kernel._pairs(call), call)
        return values.clamp(-1, 1) if self._guarantee().positive else values

    def _log_pairs(self, call: Call) -> Values:
        if not self._prefers_logs():
            return super()._log_pairs(call)
        return log_normalized(self, self.kernel._log_pairs, call)

    def _over_norms(self, values: Values, call: Call) -> Values:
        norms = self.kernel._self_values(call)
        return Values(core.normalized(values.pairs, *norms, call.native()), values.float32)

    def _log_derivative(self, name: str, call: Call) -> Values:
        def change(part: Call) -> Values:
            return self._part_log_derivative(name, part).finite()

        return change(call) + call.outer_sum(*self._self_values(call, change)) * -0.5

    def _derivative(self, name: str, call: Call) -> Values:
        if self._prefers_logs():
            return self._derivative_from_logs(name, call)

        def relative(part: Call) -> Values:
            return self._over_norms(self._part_derivative(name, part), part)

        norm_change = call.outer_sum(*self._self_values(call, relative))
        return relative(call) + self._pairs(call) * norm_change * -0.5
