"""Ways to spoil an argument, by its type."""

import numpy as np

from bindings.calls import Steps

INTEGERS = [-(2**63), -(2**31), -1, 0, 1, 2, 5, 2**31 - 1, 2**32, 2**40, 2**62, 2**63 - 1, 2**64]
REALS = [np.nan, np.inf, -np.inf, -1.0, 0.0, 5e-324, 1e-300, 1e-12, 1.0, 1e12, 1.7e308]
OF_ANOTHER_TYPE = [None, "text", -1.5]


def spoiled(value, handles):
    """Variants of `value`. `handles` lists, by type, the native objects that can stand in."""
    if value is None or isinstance(value, bool):
        return [not value]
    if isinstance(value, Steps):
        return [n for n in INTEGERS if n < 10]
    if isinstance(value, int):
        return [value - 1, value + 1, *INTEGERS]
    if isinstance(value, float):
        return REALS
    if isinstance(value, str):
        return ["", "\0%s\udc80", b"\xff"]
    if isinstance(value, np.ndarray):
        return [*_reshaped(value), *_laid_out(value), *_refilled(value)]
    if isinstance(value, list | tuple):
        return _of_sequence(value, handles)
    if hasattr(value, "__members__"):
        return [type(value)(number) for number in (*range(len(value.__members__) + 1), -1)]
    if callable(value):
        return [lambda *_: 1 / 0, lambda: None, lambda *_: "text", lambda *_: np.ones(7)]
    return list(handles[type(value)])


def _of_sequence(items, handles):
    found = [items[:0], items[:1], items[1:], items[:-1], items[::-1], items * 2, [0], [[0.5]]]
    for at in sorted({0, len(items) // 2, len(items) - 1}) if items else ():
        others = [*spoiled(items[at], handles), None]
        found += [[*items[:at], other, *items[at + 1 :]] for other in others]
    return found


def _reshaped(array):
    if array.size == 0:
        yield np.empty((2**58, 0), array.dtype)
        return
    yield from (array[:0], array[1:], array[..., :0], array[..., :-1], array.T, array[None])
    yield from (array.ravel(), array.reshape(-1, 1), array.ravel()[:1].reshape(()))
    yield from (np.concatenate([array, array], axis) for axis in (0, -1))
    # These take no memory, whatever size they claim.
    yield from (np.empty(shape, array.dtype) for shape in [(0, 2**58), (2**58, 0), (0, 2**31)])
    yield np.broadcast_to(array.flat[0], (2**40, *array.shape[1:]))


def _laid_out(array):
    for dtype in (
        bool,
        np.uint8,
        np.int32,
        np.uint64,
        np.float16,
        np.float32,
        complex,
        object,
        str,
    ):
        yield array.astype(dtype)
    yield array.astype(array.dtype.newbyteorder())
    yield from (np.asfortranarray(array), array[::-1], np.repeat(array, 2, axis=-1)[..., ::2])
    yield np.broadcast_to(array, array.shape)  # read-only
    yield np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1).reshape(
        array.shape
    )


def _refilled(array):
    if array.dtype.kind == "i":
        limits = np.iinfo(array.dtype)
        values = [n for n in INTEGERS if limits.min <= n <= limits.max]
    else:
        values = REALS
    for value in values if array.size else ():
        yield np.full_like(array, value)
        for at in {0, array.size // 2, array.size - 1}:
            changed = array.copy()
            changed.flat[at] = value
            yield changed
