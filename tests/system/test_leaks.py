"""Repeated calls, failing ones too, leave no memory and no references behind."""

import ctypes
import gc
import pickle
import platform
import sys
import weakref
from contextlib import suppress

import numpy as np
import pytest
from sklearn.base import clone

import genkern as gk
from bindings.calls import binding, valid_calls
from conformance.case import counts
from conformance.catalogue import CASES, FIRST_QUICKLY
from genkern._runtime.native import core
from public_estimators import LABELS, PREDICTORS, TRANSFORMERS, name_of
from public_estimators import counts as whole_counts
from support import allow_empty_rows

_library, _version = platform.libc_ver()
_counts_its_heap = _library == "glibc" and tuple(map(int, _version.split("."))) >= (2, 33)
pytestmark = [
    allow_empty_rows,
    pytest.mark.skipif(not _counts_its_heap, reason="needs mallinfo2 of glibc"),
]


class HeapCounts(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


@pytest.fixture(scope="module")
def leaks():
    """Whether a task leaves more behind every time. Bounded caches fill up; a leak never does."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = HeapCounts

    clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache

    def use():
        gc.collect()
        clear_caches()  # the interpreter keeps the names of the attributes last looked up
        heap = mallinfo().counts
        return heap[4] + heap[7], sys.getallocatedblocks()  # bytes mapped and in use; objects

    def leaks(task):
        gc.freeze()  # spares each collection the objects of earlier tests
        readings = np.zeros((150, 2), np.int64)
        for turn in range(len(readings)):
            task()
            readings[turn] = use()
            # The readings jitter, so each is compared with one several leaks earlier.
            if turn > 4 and (readings[5 : turn + 1] <= readings[1 : turn - 3]).any(axis=0).all():
                return False
        print(np.diff(readings, axis=0)[-30:].T)
        return True

    yield leaks
    gc.unfreeze()


def test_the_check_sees_one_lost_object_or_native_allocation(leaks):
    lost, allocate = [None] * 200, ctypes.CDLL(None).malloc
    places = iter(range(200))
    assert leaks(lambda: lost.__setitem__(next(places), object()))
    assert leaks(lambda: allocate(2000))


def test_bindings_leak_nothing(leaks):
    for name, arguments in valid_calls():

        def task(function=binding(name), arguments=arguments):  # noqa: B008
            function(*arguments)
            for at, argument in enumerate(arguments):
                wrong = argument[:1] if isinstance(argument, list | np.ndarray) else -1
                with suppress(ValueError, TypeError):
                    function(*arguments[:at], wrong, *arguments[at + 1 :])

        # Numbers, strings and None may be shared with the whole interpreter.
        owned = [a for a in arguments if not isinstance(a, int | float | str | None)]
        assert not leaks(task), name
        before = list(map(sys.getrefcount, owned))
        task()
        assert list(map(sys.getrefcount, owned)) == before, name


@pytest.mark.parametrize("case", FIRST_QUICKLY, ids=str)
def test_calls_and_queries_leak_nothing(case, leaks, rng):
    f, X = case.function, case.layouts[-1](case.samples(rng, 4))
    library = gk.ReferenceSet(f, X)

    def task():
        fresh = pickle.loads(pickle.dumps(X))
        f(fresh)
        library(fresh)
        try:
            f(fresh, out=np.empty((1, 1)))  # refused once the samples are prepared
        except ValueError:
            return
        raise AssertionError("not refused")

    assert not leaks(task)


@pytest.mark.parametrize(("transformer", "samples"), TRANSFORMERS, ids=name_of)
def test_transformers_leak_nothing(transformer, samples, leaks, rng):
    X = samples(rng, 12)
    fitted = clone(transformer).fit(X)
    assert not leaks(lambda: fitted.transform(pickle.loads(pickle.dumps(X))))
    assert not leaks(lambda: clone(transformer).fit(X))


@pytest.mark.parametrize("predictor", PREDICTORS, ids=name_of)
def test_predictors_leak_nothing(predictor, leaks, rng):
    X = whole_counts(rng, 12)
    fitted = clone(predictor).fit(X, LABELS)
    assert not leaks(lambda: fitted.predict(X.copy()))
    assert not leaks(lambda: clone(predictor).fit(X, LABELS))


def test_errors_among_threads_and_callbacks_leak_nothing(leaks, rng):
    X = counts(rng, 200)
    pairs, out = core.stored(np.ones((200, 200))), np.empty((200, 200))
    broken = gk.FunctionKernel(lambda x, y: 1 / 0)

    def task():
        with gk.config_context(n_threads=2), suppress(ValueError):
            gk.LinearKernel().exp()(1000 * X)  # overflows in a tile
        with suppress(ZeroDivisionError):
            core.fill(pairs, out, False, False, core.Request(2, True, False), lambda *_: 1 / 0)
        with suppress(ZeroDivisionError):
            gk.gram_operator(broken, X) @ X[:, 0]
        next(gk.gram_blocks(gk.LinearKernel(), X, memory=8000))  # left unfinished

    assert not leaks(task)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_samples_are_released_without_the_garbage_collector(case, rng):
    """A cycle would hold them, and all that was prepared from them, until its next run."""

    class Listed(list):
        pass

    X = case.samples(rng, 4)
    X = X if case.on_rows else Listed(X)
    alive = weakref.ref(X)
    gc.disable()
    try:
        case.function(X)
        del X
        assert alive() is None
    finally:
        gc.enable()
