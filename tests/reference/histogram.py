from mpmath import acos, exp, fsum, inf, log, mpf, pi, sqrt

import genkern as gk
from genkern import divergence as gd
from reference.registry import defines, difference, numbers


def rescaled(row, unit_mass, smoothing=0):
    """The row, and one extra bin that holds the mass of an empty histogram."""
    row = [v + smoothing for v in numbers(row)]
    total = fsum(row)
    if not unit_mass:
        return [*row, mpf(0)]
    return [*(v / total for v in row), mpf(0)] if total else [*row, mpf(1)]


def softmax(row):
    powers = [exp(v - max(numbers(row))) for v in numbers(row)]
    return [power / fsum(powers) for power in powers]


def bins(f, x, y, smoothing=0):
    if getattr(f, "logits", False):
        return list(zip(softmax(x), softmax(y), strict=True))
    return list(zip(*(rescaled(row, f.unit_mass, smoothing) for row in (x, y)), strict=True))


def entropy(row):
    return -fsum(v * log(v) for v in row if v)


def midpoint_entropy(f, x, y):
    return entropy((p + q) / 2 for p, q in bins(f, x, y))


def affinity(f, x, y):
    return fsum(sqrt(p * q) for p, q in bins(f, x, y))


def angle(f, x, y):
    if f.unit_mass:
        return acos(1 - difference(1, affinity(f, x, y)))
    return sqrt(squared_hellinger(f, x, y))


def directed(pairs):
    return fsum((p * log(p / q) if q else inf) for p, q in pairs if difference(p, q) and p)


def both_directions(pairs):
    return directed(pairs) + directed([(q, p) for p, q in pairs])


@defines(gd.JensenShannon)
def jensen_shannon(f, x, y):
    return fsum(difference(entropy([(p + q) / 2]), entropy([p, q]) / 2) for p, q in bins(f, x, y))


@defines(gd.ChiSquared)
def chi_squared(f, x, y):
    return fsum(difference(p, q) ** 2 / (p + q) for p, q in bins(f, x, y) if p + q)


@defines(gd.TotalVariation)
def total_variation(f, x, y):
    return fsum(abs(difference(p, q)) for p, q in bins(f, x, y))


@defines(gd.SquaredHellinger)
def squared_hellinger(f, x, y):
    return fsum(difference(sqrt(p), sqrt(q)) ** 2 for p, q in bins(f, x, y))


@defines(gd.RootL1)
def root_l1(f, x, y):
    return fsum(abs(difference(sqrt(p), sqrt(q))) for p, q in bins(f, x, y))


@defines(gd.FisherRao)
def fisher_rao(f, x, y):
    return 2 * angle(f, x, y)


@defines(gd.KullbackLeibler)
def kullback_leibler(f, x, y):
    return (both_directions if f.symmetric else directed)(bins(f, x, y, f.smoothing))


@defines(gk.JensenShannonKernel)
def jensen_shannon_kernel(f, x, y):
    return exp(-f.t * (jensen_shannon if f.normalize else midpoint_entropy)(f, x, y))


@defines(gk.ChiSquaredKernel)
def chi_squared_kernel(f, x, y):
    return exp(-f.t * chi_squared(f, x, y))


@defines(gk.GeodesicKernel)
def geodesic_kernel(f, x, y):
    return exp(-f.t * angle(f, x, y))


@defines(gk.NegativeGeodesicKernel)
def negative_geodesic_kernel(f, x, y):
    return -2 * angle(f, x, y)


@defines(gk.HeatKernel)
def heat_kernel(f, x, y):
    dimension = len(x) - 1 if f.unit_mass else len(x)
    factor = 1 if f.normalize else (4 * pi * f.t) ** (-mpf(dimension) / 2)
    return factor * exp(-(angle(f, x, y) ** 2) / f.t)


@defines(gk.KullbackLeiblerKernel)
def kullback_leibler_kernel(f, x, y):
    return exp(-f.t * both_directions(bins(f, x, y, f.smoothing)))


defines(gk.BhattacharyyaKernel)(affinity)


@defines(gk.ProbabilityProductKernel)
def probability_product_kernel(f, x, y):
    return fsum((p * q) ** f.rho for p, q in bins(f, x, y))


@defines(gk.MultinomialKernel)
def multinomial_kernel(f, x, y):
    return affinity(f, x, y) ** f.n_trials


@defines(gk.MultinomialSumKernel)
def multinomial_sum_kernel(f, x, y):
    b = affinity(f, x, y)
    return 1 / (1 - f.rate * b) if f.lengths == "geometric" else exp(f.rate * (b - 1))


@defines(gk.AdditiveKernel)
def additive_kernel(f, x, y):
    term = {
        "js": lambda p, q: (p * log((p + q) / p, 2) + q * log((p + q) / q, 2)) / 2,
        "chi2": lambda p, q: 2 * p * q / (p + q),
        "intersection": min,
    }[f.kind]
    return fsum(term(p, q) for p, q in bins(f, x, y) if p and q)


@defines(gk.JensenTsallisKernel)
def jensen_tsallis_kernel(f, x, y):
    rows = [rescaled(row, f.unit_mass and not f.weighted) for row in (x, y)]
    shared = [(p, q) for p, q in zip(*rows, strict=True) if p and q]
    if not shared:
        return mpf(0)
    a = mpf(f.order)
    mass = fsum(rows[0] + rows[1]) if f.weighted else 2
    if a == 1:
        return fsum(entropy([p, q]) - entropy([p + q]) for p, q in shared) / mass
    return fsum((p + q) ** a - p**a - q**a for p, q in shared) / (mass**a * (a - 1))


def ratio(part, whole, empty=0):
    return fsum(part) / fsum(whole) if fsum(whole) else mpf(empty)


@defines(gd.BrayCurtis)
def bray_curtis(f, x, y):
    return ratio([abs(difference(p, q)) for p, q in bins(f, x, y)], list(map(fsum, bins(f, x, y))))


@defines(gd.Jaccard)
def jaccard(f, x, y):
    return ratio(
        [int((p > 0) != (q > 0)) for p, q in zip(x, y, strict=True)],
        [int(p + q > 0) for p, q in zip(x, y, strict=True)],
    )


@defines(gk.MinMaxKernel)
def min_max(f, x, y):
    return ratio(list(map(min, bins(f, x, y))), list(map(max, bins(f, x, y))), empty=1)


@defines(gd.Aitchison)
def aitchison(f, x, y):
    gaps = [
        log((p + f.pseudocount) / (q + f.pseudocount))
        for p, q in zip(numbers(x), numbers(y), strict=True)
    ]
    return fsum(difference(gap, fsum(gaps) / len(gaps)) ** 2 for gap in gaps)
