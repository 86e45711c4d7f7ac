"""A user's own function as a kernel or a divergence."""

from collections.abc import Callable
from typing import Any

from genkern._base import Call, Divergence, Guarantee, Kernel, Pairwise, Traits, Values, checks
from genkern._base.definiteness import Definiteness
from genkern._input.identity import identify
from genkern.algebra._in_python import InPython, declared_guarantee


class _Function(Pairwise):
    def __init__(
        self,
        function: Callable[[Any, Any], Any],
        declared: Definiteness | str = Definiteness.UNKNOWN,
        *,
        vectorized: bool = False,
        key: str | None = None,
    ) -> None:
        self.function = function
        self.declared = declared
        self.vectorized = vectorized
        self.key = key

    def _content(self) -> dict[str, Any]:
        function = identify(self.function, vouched=self.key is not None)
        return super()._content() | {"function": function}

    def _guarantee(self) -> Guarantee:
        if not callable(self.function):
            raise TypeError(f"function must be callable, got {self.function!r}")
        checks.flag("vectorized", self.vectorized)
        if self.key is not None:
            checks.instance("key", self.key, str, "a string")
        return declared_guarantee(self, self.declared)

    def _traits(self) -> Traits:
        return Traits(whole_matrix=True)

    def _pairs(self, call: Call) -> Values:
        symmetric, remedy = (
            self._guarantee().symmetric,
            "pass vectorized=True if it returns a matrix",
        )
        runner = InPython("function", self.function, self.vectorized, symmetric, remedy)
        return runner.values(call, self)


class FunctionKernel(_Function, Kernel):
    """Your own function as a kernel.

    Parameters
    ----------
    function : callable
        Takes two samples and returns a number. It must depend on nothing else.
    declared : Definiteness or its value, default=Definiteness.UNKNOWN
        What you have proved. It is trusted, and any claim implies symmetry; `check_definiteness`
        can refute it.
    vectorized : bool, default=False
        Whether `function` takes two sets of samples and returns their matrix instead.
    key : str, optional
        Stands for the globals, files and other code that `function` uses: change it whenever
        they do. Without a key `Cached` stores nothing of this kernel, and `save_gram` does not
        resume.

    See Also
    --------
    CustomKernel : For a kernel with parameters, or one that learns from training samples.

    Examples
    --------
    >>> import genkern as gk
    >>> shared = gk.FunctionKernel(lambda a, b: len(set(a) & set(b)), "positive")
    >>> shared(["abc"], ["bcd", "xyz"])
    array([[2., 0.]])
    """


class FunctionDivergence(_Function, Divergence):
    """Your own function as a divergence, with the parameters of `FunctionKernel`.

    `declared` is ``Definiteness.NEGATIVE`` or ``Definiteness.UNKNOWN``.

    Parameters
    ----------
    function : callable
        Takes two samples and returns a number. It must depend on nothing else.
    declared : Definiteness, default=Definiteness.UNKNOWN
        What you have proved of the function. It is trusted.
    vectorized : bool, default=False
        Whether `function` takes two sets of samples and returns their matrix instead.
    key : str, optional
        Stands for the globals, files and other code that `function` uses: change it whenever
        they do. Without a key `Cached` stores nothing of this kernel, and `save_gram` does not
        resume.

    See Also
    --------
    genkern.FunctionKernel : A function of your own as a kernel.
    genkern.divergence.CustomDivergence : The base class for a divergence of your own.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.FunctionDivergence(lambda x, y: abs(len(x) - len(y)))(["a", "abc"])
    array([[0., 2.],
           [2., 0.]])
    """
