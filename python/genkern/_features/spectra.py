"""The distributions whose Fourier or Laplace transforms are the kernels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genkern._base import Divergence, Kernel
from genkern._histogram import divergences
from genkern._vector.coordinatewise import GammaKernel, LevyKernel
from genkern._vector.euclidean import SquaredEuclidean
from genkern.algebra._arithmetic import DivergencePower, ScaledDivergence
from genkern.algebra._exponential import ExponentialForm

Doubles = NDArray[np.float64]

# Each divergence is `factor` times the squared Euclidean or the L1 distance between bin features.
_BASES: dict[type, tuple[str | None, float, bool]] = {
    SquaredEuclidean: (None, 1, True),
    divergences.JensenShannon: ("js", math.log(2) / 2, True),
    divergences.ChiSquared: ("chi2", 1, True),
    divergences.SquaredHellinger: ("hellinger", 1, True),
    divergences.TotalVariation: ("linear", 1, False),
    divergences.RootL1: ("hellinger", 1, False),
}


@dataclass(frozen=True)
class Bochner:
    """exp(-rate * distance**power), for a distance between the features `bin_map` of each bin."""

    bin_map: str | None
    unit_mass: bool
    euclidean: bool
    rate: float
    power: float

    def draw(self, shape: tuple[int, int], random: np.random.RandomState) -> Doubles:
        # A power below 1 is a mixture of plain exponentials, whose rates are stable variables.
        logs = math.log(self.rate) / self.power + _log_stable(self.power, shape[1], random)
        rates = np.exp(np.minimum(logs, 300))  # any higher frequency is noise all the same
        draws = random.standard_normal(shape) if self.euclidean else random.standard_cauchy(shape)
        draws *= np.sqrt(2 * rates) if self.euclidean else rates
        return draws


def _log_stable(power: float, size: int, random: np.random.RandomState) -> Doubles:
    """log S, where E exp(-s S) = exp(-s**power) (Kanter 1975)."""
    if power == 1:
        return np.zeros(size)
    angle = np.pi * (1 - random.uniform(size=size))
    ratio = np.sin((1 - power) * angle) / random.standard_exponential(size)
    logs = (np.log(np.sin(power * angle)) - np.log(np.sin(angle)) / power) + (
        (1 - power) / power * np.log(ratio)
    )
    return np.asarray(logs)


def bochner(kernel: Kernel) -> Bochner:
    if isinstance(kernel, ExponentialForm):
        psi: Divergence = kernel._divergence()
        rate, power = kernel._rate(), 1.0
        while isinstance(psi, ScaledDivergence | DivergencePower):
            if isinstance(psi, ScaledDivergence):
                rate *= psi.factor**power
            else:
                power *= psi.exponent
            psi = psi.divergence
        if type(psi) in _BASES and not psi._traits().logits and 0 < power <= 1 and rate > 0:
            bin_map, factor, euclidean = _BASES[type(psi)]
            unit_mass = bool(getattr(psi, "unit_mass", False))
            return Bochner(bin_map, unit_mass, euclidean, rate * factor**power, power)
    names = ", ".join(kind.__name__ for kind in _BASES)
    raise ValueError(
        f"{kernel!r} has no random features. They exist for GammaKernel, LevyKernel and "
        f"exp(-t psi**a) with a <= 1 and psi one of {names}, without logits; "
        "Nystroem takes any kernel"
    )


def laplace_rates(
    kernel: GammaKernel | LevyKernel, shape: tuple[int, int], random: np.random.RandomState
) -> Doubles:
    if isinstance(kernel, GammaKernel):
        return random.gamma(kernel._bandwidth(), 1 / kernel.rate, shape)
    return np.asarray(kernel._bandwidth() ** 2 / (2 * random.standard_normal(shape) ** 2))
