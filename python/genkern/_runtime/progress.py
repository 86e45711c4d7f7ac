"""Progress bars."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm.auto import tqdm

from genkern._runtime import config

_drawing = threading.RLock()
_exiting = threading.Event()


@atexit.register
def _stop_drawing() -> None:
    """Python aborts if a daemon thread is in the middle of writing to stderr as it exits."""
    _exiting.set()
    # The wait has an end, since a forked child may have inherited the lock from another thread.
    if _drawing.acquire(timeout=5):
        _drawing.release()


def _draw(action: Callable[[], Any]) -> Any:
    with _drawing:
        return None if _exiting.is_set() else action()


@contextmanager
def progress_bar(
    total: int | None, unit: str = "pairs"
) -> Iterator[Callable[[int, int], None] | None]:
    """A function that takes the work done so far and the total, if progress is to be shown."""
    if not config.shows_progress():
        yield None
        return
    bar = _draw(lambda: tqdm(total=total, unit=f" {unit}", unit_scale=True))
    try:
        yield lambda done, _total: _draw(lambda: bar.update(done - bar.n))
    finally:
        _draw(lambda: bar.close())
