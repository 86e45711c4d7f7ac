"""What `Cached`, `Mapped` and `OnField` share: the same function under a changed call."""

from abc import abstractmethod
from typing import Any, ClassVar, TypeVar

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.divergence import require_divergence
from genkern._base.kernel import part_log_derivative, require_kernel
from genkern._base.pairwise import joint_traits, part_derivative

_Self = TypeVar("_Self", bound="Wrapper")


class Wrapper(Pairwise):
    kernel: Any

    @abstractmethod
    def _inner(self, call: Call) -> Call: ...

    def _guarantee(self) -> Guarantee:
        checks.instance("kernel", self.kernel, Pairwise, "a genkern kernel or divergence")
        # set_params cannot turn a kernel into a divergence.
        require = require_kernel if isinstance(self, Kernel) else require_divergence
        return require(self.kernel, "kernel")._guarantee()

    def _traits(self) -> Traits:
        return joint_traits(self)

    def _pairs(self, call: Call) -> Values:
        return self._parts()["kernel"]._pairs(self._inner(call))

    def _derivative(self, name: str, call: Call) -> Values:
        return part_derivative(self, name, self._inner(call))

    def _fitted(self: _Self, call: Call, y: Any) -> _Self:
        return self._replace(kernel=self.kernel._fitted(self._inner(call), y))


class KernelWrapper(Wrapper, Kernel):
    """Given a divergence, its constructor returns the twin that is one."""

    _twin: ClassVar[type[Divergence]]
    kernel: Kernel

    def __new__(cls, kernel: Any = None, *args: Any, **options: Any) -> Any:
        if isinstance(kernel, Divergence) and "_twin" in vars(cls):
            return cls._twin(kernel, *args, **options)
        return super().__new__(cls)

    def _log_pairs(self, call: Call) -> Values:
        return self.kernel._log_pairs(self._inner(call))

    def _induced_pairs(self, call: Call) -> Values:
        return self.kernel._induced_pairs(self._inner(call))

    def _log_derivative(self, name: str, call: Call) -> Values:
        return part_log_derivative(self, name, self._inner(call))
