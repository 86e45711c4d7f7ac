from mpmath import exp, fsum, log, mpf, sqrt

import genkern as gk
from genkern import algebra
from reference.registry import defines, difference, value


def base(f, x, y):
    return value(f.kernel if hasattr(f, "kernel") else f.divergence, x, y)


def of_base(formula, *kinds):
    for kind in kinds:
        defines(kind)(lambda f, x, y: formula(f, base(f, x, y)))


of_base(lambda f, v: f.factor * v, algebra.ScaledKernel, algebra.ScaledDivergence)
of_base(lambda f, v: v + f.constant, algebra.ShiftedKernel, algebra.ShiftedDivergence)
of_base(lambda f, v: v**f.exponent, algebra.KernelPower, algebra.DivergencePower)
of_base(lambda f, v: exp(v), algebra.KernelExp)
of_base(lambda f, v: fsum(c * v**k for k, c in enumerate(f.coefficients)), algebra.KernelPolynomial)
of_base(lambda f, v: log(1 + v), algebra.DivergenceLog1p)
of_base(lambda f, v: -v, algebra.NegatedDivergence)
of_base(lambda f, v: -log(v), algebra.NegativeLog)
of_base(lambda f, v: exp(-f.t * v), gk.Exponential)
of_base(lambda f, v: (f.t + v) ** -f.power, gk.Reciprocal)
of_base(lambda f, v: v, gk.Cached)
of_base(lambda f, v: v, algebra.CachedDivergence)


@defines(algebra.KernelSum)
@defines(algebra.DivergenceSum)
def total(f, x, y):
    return value(f.first, x, y) + value(f.second, x, y)


@defines(algebra.KernelProduct)
def product(f, x, y):
    return value(f.first, x, y) * value(f.second, x, y)


@defines(gk.Normalized)
def normalized(f, x, y):
    norm = sqrt(base(f, x, x) * base(f, y, y))
    return base(f, x, y) / norm if norm else mpf(0)


@defines(gk.Centered)
def centered(f, x, y):
    o = f.point
    return (base(f, x, o) + base(f, o, y) - base(f, x, y) - base(f, o, o)) / 2


@defines(algebra.SquaredDistance)
def squared_distance(f, x, y):
    return difference(base(f, x, x) + base(f, y, y), 2 * base(f, x, y))


@defines(algebra.HilbertianMetric)
def metric(f, x, y):
    return sqrt(difference(base(f, x, y), (base(f, x, x) + base(f, y, y)) / 2))


@defines(gk.Mapped)
@defines(algebra.MappedDivergence)
def mapped(f, x, y):
    return base(f, f.transform(x[None])[0], f.transform(y[None])[0])


@defines(gk.OnField)
@defines(algebra.DivergenceOnField)
def on_field(f, x, y):
    return base(f, x[f.field], y[f.field])


@defines(gk.FunctionKernel)
@defines(gk.divergence.FunctionDivergence)
def function(f, x, y):
    return mpf(float(f.function(x[None], y[None])[0, 0] if f.vectorized else f.function(x, y)))
