"""Tests a kernel or a divergence against what the rest of the library relies on."""

import pickle
import warnings
from collections.abc import Callable
from typing import Any

import cloudpickle
import numpy as np
from scipy import sparse
from sklearn.base import clone

from genkern._base import Divergence, Kernel, Pairwise, checks
from genkern._base.definiteness import Definiteness
from genkern._base.pairwise import learnt_from
from genkern._base.rows import EmptyRowWarning
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._spectral.check import check_definiteness

_MOST_SAMPLES = 60


class _Trial:
    def __init__(self, function: Any, samples: Samples, y: Any) -> None:
        self.training, self.y = samples, y
        self.function = function = self.learn(function)
        chosen = np.linspace(0, len(samples) - 1, min(len(samples), _MOST_SAMPLES))
        self.samples = samples.subset(chosen.round().astype(np.intp)).copy()
        self.before = identify(self.samples.data, data=True)
        # A copy as Y, so that no triangle is mirrored and no diagonal assumed.
        self.matrix: FloatArray = function(self.samples.data, self.samples.copy().data)
        self.tolerance = 1e-3 if self.matrix.dtype == np.float32 else 1e-9

    def learn(self, function: Any) -> Any:
        return learnt_from(clone(function), self.training.copy(), self.y)

    def part(self, indices: Any) -> Any:
        return self.samples.subset(np.asarray(indices, np.intp)).data

    def same(self, found: Any, expected: Any, fault: str, tolerance: float = 0) -> None:
        tolerance = tolerance or self.tolerance
        floor = 1e-2 * tolerance * np.abs(self.matrix[np.isfinite(self.matrix)]).max(initial=0)
        _require(np.shape(found) == np.shape(expected), f"{fault}: the shape is {np.shape(found)}")
        for where in np.argwhere(~np.isclose(found, expected, tolerance, floor))[:1].tolist():
            values = found[tuple(where)], expected[tuple(where)]
            raise AssertionError(f"{fault}: {values[0]:.10g} against {values[1]:.10g} at {where}")


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)


def _input(trial: _Trial) -> None:
    _require(identify(trial.samples.data, data=True) == trial.before, "the samples were changed")


def _repeatable(trial: _Trial) -> None:
    X = trial.samples.data
    trial.same(trial.function(X, trial.samples.copy().data), trial.matrix, "a second call differs")


def _symmetry(trial: _Trial) -> None:
    if trial.function._guarantee().symmetric:
        trial.same(trial.matrix.T, trial.matrix, "it is declared symmetric, but is not")


def _independence(trial: _Trial) -> None:
    f, whole, X = trial.function, trial.matrix, trial.samples.data
    order = np.random.default_rng(0).permutation(len(whole))
    fault = "a value depends on the other samples, from which only fit may learn"
    for rows, columns in [(order[:1], order[1:2]), (order[::2], order[1::2]), (order, order[::-1])]:
        trial.same(f(trial.part(rows), trial.part(columns)), whole[np.ix_(rows, columns)], fault)
    trial.same(f.diag(X), whole.diagonal(), fault)
    trial.same(f.paired(X, trial.part(order)), whole[np.arange(len(whole)), order], fault)
    _require(f(trial.part([]), X).shape == (0, len(whole)), "no samples must give no rows")


def _definiteness(trial: _Trial) -> None:
    claim = trial.function.definiteness
    if claim is Definiteness.INFINITELY_DIVISIBLE:
        _require(trial.matrix.min() >= 0, "it is declared infinitely divisible, but is negative")
        if trial.matrix.min() < np.finfo(trial.matrix.dtype).tiny:  # there is no logarithm to test
            claim = Definiteness.POSITIVE
    if claim is not Definiteness.UNKNOWN:
        report = check_definiteness(trial.function, trial.samples.data, kind=claim)
        _require(report.holds, str(report))


def _parameters(trial: _Trial) -> None:
    f = trial.function
    given = f.get_params(deep=False)
    for name, value in type(f)(**given).get_params(deep=False).items():
        _require(value is given[name], f"__init__ must store {name} unchanged, as self.{name}")
    for name, value in given.items():
        # Whatever __init__ derives from a parameter is stale after set_params.
        if isinstance(value, int | float) and not isinstance(value, bool):
            built, changed = type(f)(**given | {name: value + 1}), type(f)(**given)
            _require(
                built == changed.set_params(**{name: value + 1}),
                f"__init__ derives something from {name}, which set_params would not change",
            )


def _tunables(trial: _Trial) -> None:
    f, X = trial.function, trial.samples.data
    for one in f._tunables() if hasattr(f, "tunable") else ():
        value = f.get_params()[one.name]
        inside = isinstance(one.bounds, str) or one.bounds[0] <= value <= one.bounds[1]
        _require(inside, f"{one.name} is {value}, outside its bounds {one.bounds}")
        changed = clone(f).set_params(**{one.name: 0.75 * value})
        fault = f"fit reads {one.name}, which a Gaussian process tunes without fitting again"
        trial.same(trial.learn(changed)(X), changed(X), fault)


def _pair_and_matrix(trial: _Trial) -> None:
    f = trial.function
    if hasattr(f, "pair") and hasattr(f, "matrix"):
        two = Samples(trial.part([0, 1]))
        a, b = two.table().dense() if f._traits().rows else two.items()
        trial.same(np.full(1, f.pair(a, b)), trial.matrix[0, 1:2], "pair differs from matrix")


def _copies(trial: _Trial) -> None:
    f, X = trial.function, trial.samples.data
    trial.same(clone(f)(X), f(X), "a clone differs")
    trial.same(pickle.loads(cloudpickle.dumps(f))(X), f(X), "an unpickled copy differs")


def _layouts(trial: _Trial) -> None:
    if trial.function._traits().rows and (table := trial.samples.table()).columns is None:
        layouts: list[Any] = [np.asfortranarray, sparse.csr_array]
        for layout in layouts[: 1 if trial.function._traits().logits else 2]:
            found = trial.function(layout(table.dense()), table.dense())
            trial.same(found, trial.matrix, f"{layout.__name__} changes a value")


def _gradient(trial: _Trial) -> None:
    f, X = trial.function, trial.samples.data
    if isinstance(f, Divergence):
        f = -f
    f = f.clone_with_theta(f.theta - 0.25)  # at 1, a gradient in the logarithm would pass too
    gradient, float32 = f(X, eval_gradient=True)[1], trial.matrix.dtype == np.float32
    names = [parameter.name for parameter in f.hyperparameters if not parameter.fixed]
    size, tolerance = (1e-2, 1e-1) if float32 else (1e-5, 1e-5)
    for k, step in enumerate(size * np.eye(len(names))):
        ahead, behind = (f.clone_with_theta(f.theta + sign * step)(X) for sign in (1, -1))
        fault = f"the gradient in log({names[k]}) differs from a finite difference"
        trial.same(gradient[..., k], (ahead - behind) / (2 * size), fault, tolerance)


_CHECKS: list[Callable[[_Trial], None]] = [
    _input,
    _repeatable,
    _symmetry,
    _independence,
    _definiteness,
    _parameters,
    _tunables,
    _pair_and_matrix,
    _copies,
    _layouts,
    _gradient,
]


def check_kernel(kernel: Kernel | Divergence, X: Any, y: Any = None) -> None:
    """Test a kernel or a divergence, such as your own, on some samples.

    It must give finite and repeatable values, leave its input alone, and make each value depend on
    its two samples only. Its declared symmetry and definiteness must hold on the samples. Its
    parameters must survive `set_params`, `clone` and pickling, and its gradient must match finite
    differences. Passing cannot prove a claim of definiteness.

    Parameters
    ----------
    kernel : Kernel or Divergence
        Whatever it leaves open is first learnt from `X`, on a copy.
    X : samples
        At least two. Of more than 60, as many evenly spaced ones are tested.
    y : array of shape (n_samples,), optional
        For a kernel whose `fit` needs it.

    Returns
    -------
    None
        It returns only if every check passes.

    Raises
    ------
    AssertionError
        With a line for each check that failed. An error in the plain call is raised as it is.

    See Also
    --------
    check_definiteness : Reports on definiteness alone, with a witness.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.check_kernel(gk.JensenShannonKernel(), [[1, 0], [1, 1], [0, 3]])
    >>> gk.check_kernel(gk.FunctionKernel(max, "positive"), [1, 2])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: FunctionKernel fails 1 check:
    - definiteness: Not positive definite: ...
    """
    checks.instance("kernel", kernel, Pairwise, "a genkern kernel or divergence")._guarantee()
    size = len(Samples(X))
    if size < 2:
        raise ValueError(f"X has {size} sample{'s' * (size != 1)}; give at least two")
    faults = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EmptyRowWarning)
        trial = _Trial(kernel, Samples(X), y)
        for check in _CHECKS:
            try:
                check(trial)
            except Exception as error:  # the user's code may raise anything
                cause = "" if isinstance(error, AssertionError) else f"{type(error).__name__}: "
                faults.append(f"- {check.__name__[1:]}: {cause}{error}")
    if faults:
        count = f"{len(faults)} check{'s' * (len(faults) > 1)}"
        raise AssertionError("\n".join([f"{type(kernel).__name__} fails {count}:", *faults]))
