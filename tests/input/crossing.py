"""Crosses entry points with containers. Run it as a module to count the cells that fail."""

import re
import traceback
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

import genkern as gk
from input.containers import COLUMNS, STRINGS, TABLES, of_each_sample
from input.subjects import SUBJECTS
from public_estimators import counts

PACKAGE = Path(gk.__file__).parent
# The manual promises scikit-learn's own refusal of a frame whose names have moved since fit.
SCIKIT_LEARN = "Feature names must be in the same order"
# For tables that are given where other samples are expected.
ANY_CAUSE = "."
_HELD = {}


def is_refusal(error, cause):
    """One of ours, which names the cause and goes on to a remedy."""
    if cause is None or not isinstance(error, ValueError | TypeError | UserWarning):
        return False
    ours = PACKAGE in Path(traceback.extract_tb(error.__traceback__)[-1].filename).parents
    message = str(error)
    return bool(re.search(cause, message)) and (
        (ours and "; " in message) or SCIKIT_LEARN in message
    )


def flattened(result):
    if isinstance(result, list | tuple):
        return [array for part in result for array in flattened(part)]
    if isinstance(result, gk.models.ExponentialFamily):
        return [result.mean_parameters()]
    return [result.toarray() if sparse.issparse(result) else np.asarray(result)]


def outcomes(subject, X, Y, on_warning):
    found = {}
    with warnings.catch_warnings():
        warnings.simplefilter(on_warning)
        warnings.simplefilter("ignore", gk.EmptyRowWarning)
        for entry, call in subject.calls(X, Y).items():
            try:
                found[entry] = flattened(call())
            except Exception as error:
                found[entry] = error
    return found


def problem(found, clean, container):
    """What is wrong with one cell, or None."""
    if isinstance(found, Exception):
        as_clean = repr(found) == repr(clean) and is_refusal(found, ANY_CAUSE)
        return None if as_clean or is_refusal(found, container.cause) else f"{found!r:.200}"
    if isinstance(clean, Exception):
        return f"a result, where clean samples give {clean!r:.200}"
    if not container.readable and any(np.ndim(part) for part in found):
        return "a result from a value that is hidden"
    tolerance = 1e-3 if container.dtype is np.float32 else 1e-7
    for ours, theirs in zip(found, clean, strict=True):
        if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
            return f"{ours.dtype}{ours.shape} in place of {theirs.dtype}{theirs.shape}"
        scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        if not np.allclose(ours, theirs, rtol=tolerance, atol=tolerance * scale):
            return "other values"
    return None


def cast(samples, dtype):
    if isinstance(samples, np.ndarray):
        return samples.astype(dtype) if samples.dtype.kind == "f" else samples
    return [cast(s, dtype) if isinstance(s, np.ndarray) else s for s in samples]


def plans(samples, size, tables, inner):
    """Clean samples X and Y, with the containers to put them in."""
    rng = np.random.default_rng(0)
    X, Y = (samples(rng, size) for _ in range(2))
    if isinstance(X, np.ndarray) and X.ndim == 2:
        yield X, Y, tables
        return
    yield list(X), list(Y), COLUMNS | (STRINGS if isinstance(X[0], str) else {})
    if isinstance(X[0], np.ndarray) and X[0].ndim == 2:
        yield X, Y, {f"each {name}": of_each_sample(one) for name, one in inner.items()}
    elif size > 1:
        refusable = {name: one._replace(cause=ANY_CAUSE) for name, one in inner.items()}
        yield counts(rng, size), counts(rng, size), refusable


def held(samples, size, tables, inner):
    """Those plans, carried out. Many subjects share them, since no call changes its input."""
    if (key := (samples, size, tuple(tables), tuple(inner))) not in _HELD:
        _HELD[key] = [
            (X, Y, {n: (c, c.first(X), (c.second or c.first)(Y)) for n, c in containers.items()})
            for X, Y, containers in plans(samples, size, tables, inner)
        ]
    return _HELD[key]


def cross(subject, tables=TABLES, inner=None):
    """The problem of each pair of an entry point and a container, or None.

    `inner` replaces `tables` where the samples are not rows: each that is a matrix is put in one,
    and for the others a table is tried in their place.
    """
    cells = {}
    for X, Y, containers in held(subject.samples, subject.size, tables, inner or tables):
        clean = {
            dtype: outcomes(subject, cast(X, dtype), cast(Y, dtype), "ignore")
            for dtype in {container.dtype for container, *_ in containers.values()}
        }
        for name, (container, *both) in containers.items():
            for entry, found in outcomes(subject, *both, "error").items():
                expected = clean[container.dtype][entry]
                if "or list(np.asarray(" in str(expected) and not isinstance(found, Exception):
                    # A table is refused as ambiguous, and the list of its rows is the remedy.
                    rows = (list(cast(side, container.dtype)) for side in (X, Y))
                    expected = outcomes(subject, *rows, "ignore")[entry]
                cells[entry, name] = problem(found, expected, container)
    return cells


if __name__ == "__main__":
    cells = [(key, why) for subject in SUBJECTS for key, why in cross(subject).items()]
    failed = [(key, why) for key, why in cells if why]
    for key, why in failed:
        print(*key, why, sep=" | ")
    entries, containers = ({key[axis] for key, _ in cells} for axis in (0, 1))
    print(f"{len(entries)} entry points, {len(containers)} containers")
    print(f"{len(failed)} of {len(cells)} cells fail")
