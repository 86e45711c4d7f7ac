"""Settings for threads and progress bars."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version

import joblib

from genkern._base import checks
from genkern._runtime.memory import threads_that_fit
from genkern._runtime.native import core, inherits_openmp, instruction_set, usable_instruction_sets

__version__ = version("genkern")

_n_threads: ContextVar[int] = ContextVar("n_threads", default=-1)
_progress: ContextVar[bool] = ContextVar("progress", default=False)


@contextmanager
def config_context(*, n_threads: int | None = None, progress: bool | None = None) -> Iterator[None]:
    """Change settings for the calls that this thread makes inside a ``with`` block.

    Parameters
    ----------
    n_threads : int, optional
        From 1 to 1024, or -1 for the default: OpenMP's limit (``OMP_NUM_THREADS``, threadpoolctl,
        joblib), capped by the CPUs that the process may use. It changes no bit of any result.
    progress : bool, optional
        Whether to show a tqdm bar for each matrix.

    Returns
    -------
    context : context manager
        The settings are restored at its end.

    See Also
    --------
    show_config : Prints what is installed and in use.

    Examples
    --------
    >>> import genkern as gk
    >>> with gk.config_context(n_threads=1):
    ...     gk.divergence.TotalVariation()([[1, 0]], [[0, 1]])
    array([[2.]])
    """
    if n_threads is not None and n_threads != -1:
        checks.integer("n_threads", n_threads, low=1, high=1024)
    if progress is not None:
        checks.flag("progress", progress)
    threads_token = _n_threads.set(_n_threads.get() if n_threads is None else int(n_threads))
    progress_token = _progress.set(_progress.get() if progress is None else bool(progress))
    try:
        yield
    finally:
        _n_threads.reset(threads_token)
        _progress.reset(progress_token)


@cache
def _cpu_count() -> int:
    # Unlike OpenMP, joblib knows about a container's CPU quota.
    return int(joblib.cpu_count())


def thread_count() -> int:
    wanted = 1 if inherits_openmp else _n_threads.get()
    if wanted < 0:
        wanted = min(core.default_threads(), _cpu_count())
    return core.usable_threads(threads_that_fit(wanted))


def shows_progress() -> bool:
    return _progress.get()


def build_information() -> dict[str, str]:
    return {
        "genkern": __version__,
        "instruction set": instruction_set,
        "usable here": ", ".join(usable_instruction_sets),
        "threads": str(thread_count()),
        "OpenMP": "yes" if core.openmp else "no",
        "Eigen": core.eigen,
        "compiler": core.compiler,
    }


def show_config() -> None:
    """Print the version, the instruction set, the threads, and the Eigen and compiler versions.

    Returns
    -------
    None
        The text goes to the standard output.

    See Also
    --------
    config_context : Sets the threads and the progress bars.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.show_config()  # doctest: +ELLIPSIS
    genkern:...
    """
    for name, value in build_information().items():
        print(f"{name + ':':<17}{value}")
