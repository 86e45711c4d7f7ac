"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm.auto import tqdm

from genkern._runtime import config


@contextmanager
def progress_bar(total: int, unit: str = "pairs") -> Iterator[Callable[[int, int], None] | None]:
    """A function that takes the work done so far and the total, if progress is to be shown."""
    if not config.shows_progress():
        yield None
        return
    with tqdm(total=total, unit=f" {unit}", unit_scale=True) as bar:

        def advance(done: int, _total: int) -> None:
            bar.update(done - bar.n)

        yield advance
