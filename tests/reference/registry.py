import mpmath
import numpy as np

REFERENCES = {}


def defines(kind):
    def register(function):
        REFERENCES[kind] = function
        return function

    return register


def value(function, x, y):
    return REFERENCES[type(function)](function, x, y)


def matrix(function, X, Y, digits=80):
    with mpmath.workdps(digits):
        return np.array([[float(value(function, x, y)) for y in Y] for x in X])


def numbers(row):
    return [mpmath.mpf(float(v)) for v in row]


def difference(a, b):
    """a - b, taking what only the working precision leaves over as 0."""
    return a - b if abs(a - b) > 1e6 * mpmath.eps * abs(a) else mpmath.mpf(0)


def normalizing(raw):
    def function(f, x, y):
        if not f.normalize:
            return raw(f, x, y)
        return raw(f, x, y) / mpmath.sqrt(raw(f, x, x) * raw(f, y, y))

    return function
