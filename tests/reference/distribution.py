"""By quadrature and summation where that is quick, else by each definition in plain matrices."""

from itertools import product
from math import prod

import mpmath
import numpy as np
from scipy import integrate, stats
from scipy.special import logsumexp

import genkern as gk
from genkern import models as gm
from reference import sequence
from reference.registry import defines, value
from reference.sequence import along, as_matrices, normal, normalized, paths

STEP = 0.02
LINE = np.arange(-40, 12, STEP)


def gaussian_of(model, length):
    """For an autoregression, by running the recursion on the noise terms' coefficients."""
    if isinstance(model, gm.Gaussian):
        return model.mean_, as_matrices(model.variances_[None])[0]
    d, steps = len(model.intercept_), []
    for t in range(length):
        own = np.column_stack([model.intercept_, np.eye(d, d * length, t * d)])
        steps.append(
            own + sum(a @ s for a, s in zip(model.coefficients_, steps[::-1], strict=False))
        )
    mean, response = np.vstack(steps)[:, 0], np.vstack(steps)[:, 1:]
    return mean, response @ np.kron(np.eye(length), model.covariance_) @ response.T


def gaussian_product(first, second, rho):
    """By completing the square in the precisions."""
    means, precisions = (first[0], second[0]), [np.linalg.inv(g[1]) for g in (first, second)]
    peak = np.linalg.solve(sum(precisions), precisions[0] @ means[0] + precisions[1] @ means[1])
    height = (normal(peak - means[0], first[1]) * normal(peak - means[1], second[1])) ** rho
    return height / np.sqrt(np.linalg.det(rho * sum(precisions) / (2 * np.pi)))


def tabulated(model):
    """Log densities on a list of outcomes or on a grid, and the log size of each cell."""
    if isinstance(model, gm.Bernoulli):
        return stats.bernoulli.logpmf(list(product((0, 1), repeat=2)), model.p_).sum(axis=1), 0
    if isinstance(model, gm.Poisson):
        return stats.poisson.logpmf(np.arange(200), model.rate_), 0
    if isinstance(model, gm.Geometric):
        return stats.geom.logpmf(np.arange(1, 2000), model.p_), 0
    if isinstance(model, gm.Gamma):
        return stats.gamma.logpdf(np.exp(LINE), model.shape_, scale=1 / model.rate_), LINE + np.log(
            STEP
        )
    if isinstance(model, gm.Dirichlet):  # of two parts, on the logit scale
        logs = -np.logaddexp(0, np.outer(np.arange(-40, 40, STEP), [1, -1]))
        norm = float(mpmath.log(mpmath.beta(*model.concentration_)))
        return logs @ (model.concentration_ - 1) - norm, logs.sum(axis=1) + np.log(STEP)
    n = getattr(model, "n_trials", 1)
    outcomes = [c for c in product(range(n + 1), repeat=len(model.p_)) if sum(c) == n]
    return stats.multinomial.logpmf(outcomes, n, model.p_), 0


def components(model):
    return list(zip(model.means_, as_matrices(model.variances_), strict=True))


def state_products(p, q, rho):
    if isinstance(p, gm.CategoricalHMM):
        return p.emission_**rho @ q.emission_.T**rho
    return np.array([[gaussian_product(a, b, rho) for b in components(q)] for a in components(p)])


def probability_product(f, p, q):
    if isinstance(p, gm.Gaussian | gm.VectorAutoregression):
        return gaussian_product(gaussian_of(p, f.length), gaussian_of(q, f.length), f.rho)
    if isinstance(p, gm.GaussianMixture):
        return p.weights_**f.rho @ state_products(p, q, f.rho) @ q.weights_**f.rho
    if isinstance(p, gm.CategoricalHMM | gm.GaussianHMM):
        table = state_products(p, q, f.rho)
        both = product(*(paths(m.start_, m.transition_, f.length) for m in (p, q)))
        return sum((u * v) ** f.rho * along(g, table[list(h)]) for (h, u), (g, v) in both)
    (first, sizes), (second, _) = tabulated(p), tabulated(q)
    return np.exp(logsumexp(f.rho * (first + second) + sizes))


for kind in (gk.DistributionProductKernel, gk.LatentProductKernel):
    defines(kind)(lambda f, p, q: normalized(probability_product, f, p, q))


def directed(p, q):
    if p is q:
        return 0
    if isinstance(p, gm.Gaussian):
        (m, a), (n, b) = gaussian_of(p, None), gaussian_of(q, None)
        ratios = np.linalg.eigvals(np.linalg.solve(b, a)).real
        return ((ratios - 1 - np.log(ratios)).sum() + (m - n) @ np.linalg.solve(b, m - n)) / 2
    (first, sizes), (second, _) = tabulated(p), tabulated(q)
    possible = np.exp(first) > 0
    return np.exp(first + sizes)[possible] @ (first[possible] - second[possible])


@defines(gk.divergence.DistributionKullbackLeibler)
def kullback_leibler(f, p, q):
    return directed(p, q) + (directed(q, p) if f.symmetric else 0)


@defines(gk.DistributionKullbackLeiblerKernel)
def kullback_leibler_kernel(f, p, q):
    return np.exp(-f.t * (directed(p, q) + directed(q, p)))


def weighted(sample):
    if isinstance(sample, gk.PointSet):
        return np.asarray(sample.points, float), np.asarray(sample.weights, float)
    return np.asarray(sample, float), np.ones(len(sample))


def log_beta(values):
    return mpmath.fsum(map(mpmath.loggamma, values)) - mpmath.loggamma(mpmath.fsum(values))


def concentration(f, x):
    return np.ones(len(x)) * (1 if f.prior is None else np.asarray(f.prior.concentration))


def over_the_mean(prior, function, axis):
    """The integral of function(m) under the prior on one coordinate of the mean."""
    grid = np.arange(-12, 12, 0.1)
    centre = np.broadcast_to(prior.mean, 2)[axis]
    return integrate.trapezoid(
        function(grid) * stats.norm.pdf(grid, centre, np.sqrt(prior.variance)), grid
    )


def likelihood_of_mean(prior, points, weights, axis):
    deviation = np.sqrt(prior.noise_variance)
    return lambda m: np.exp(weights @ stats.norm.logpdf(points[:, axis, None], m, deviation))


def mutual_information(f, x, y):
    def power(length):
        return f.tempering / length if f.tempering and length else 1

    if callable(f.prior):
        rng = np.random.default_rng(f.random_state)
        draws = [f.prior(rng) for _ in range(f.n_draws)]
        return np.mean(
            [prod(sequence.probability(m, s) ** power(len(s)) for s in (x, y)) for m in draws]
        )
    if f.prior is None or isinstance(f.prior, gm.DirichletPrior):
        alpha = concentration(f, x)
        return mpmath.exp(
            log_beta(alpha + x * power(x.sum()) + y * power(y.sum())) - log_beta(alpha)
        )
    sets = [weighted(sample) for sample in (x, y)]
    points = np.vstack([points for points, _ in sets])
    weights = np.concatenate([weights * power(weights.sum()) for _, weights in sets])
    if isinstance(f.prior, gm.NormalPrior):
        return prod(
            over_the_mean(f.prior, likelihood_of_mean(f.prior, points, weights, k), k)
            for k in (0, 1)
        )
    # A chain of Student t predictives, with a point of weight 2 seen twice.
    mean, kappa, nu, scale, total = (
        np.array(f.prior.mean),
        f.prior.kappa,
        f.prior.nu,
        np.array(f.prior.scale),
        1,
    )
    for point in np.repeat(points, weights.astype(int), axis=0):
        total *= stats.multivariate_t.pdf(
            point, mean, scale * (kappa + 1) / (kappa * (nu - 1)), nu - 1
        )
        scale = scale + kappa / (kappa + 1) * np.outer(point - mean, point - mean)
        mean, kappa, nu = (kappa * mean + point) / (kappa + 1), kappa + 1, nu + 1
    return total


defines(gk.MutualInformationKernel)(lambda f, x, y: normalized(mutual_information, f, x, y))


def posterior_product(f, x, y):
    if not isinstance(f.prior, gm.NormalPrior):

        def moment(counts, k):
            posterior = concentration(f, x) + counts
            return mpmath.exp(log_beta(posterior + f.rho * np.eye(len(x))[k]) - log_beta(posterior))

        return mpmath.fsum(moment(x, k) * moment(y, k) for k in range(len(x)))
    grid = np.arange(-20, 20, 0.1)[:, None]

    def mean_power(sample, axis):
        likelihood = likelihood_of_mean(f.prior, *weighted(sample), axis)
        deviation = np.sqrt(f.prior.noise_variance)
        joint = over_the_mean(
            f.prior, lambda m: likelihood(m) * stats.norm.pdf(grid, m, deviation) ** f.rho, axis
        )
        return joint / over_the_mean(f.prior, likelihood, axis)

    return prod(0.1 * mean_power(x, axis) @ mean_power(y, axis) for axis in (0, 1))


defines(gk.PosteriorProductKernel)(lambda f, x, y: normalized(posterior_product, f, x, y))


def gram(kernel, points):
    return np.array([[float(value(kernel, a, b)) for b in points] for a in points])


def generalized_variance(f, x, y):
    sets = [weighted(sample) for sample in (x, y)]
    points, w = (
        np.vstack([p for p, _ in sets]),
        np.concatenate([w / (2 * w.sum()) for _, w in sets]),
    )
    if f.base is None:
        matrix = np.cov(points.T, aweights=w, bias=True)
    else:
        centre = np.eye(len(w)) - w
        matrix = np.sqrt(np.outer(w, w)) * (centre @ gram(f.base, points) @ centre.T)
    return np.linalg.det(np.eye(len(matrix)) + matrix / f.eta if f.eta else matrix) ** -f.beta


defines(gk.InverseGeneralizedVarianceKernel)(
    lambda f, x, y: normalized(generalized_variance, f, x, y)
)
