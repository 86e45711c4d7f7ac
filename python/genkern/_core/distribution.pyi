from enum import Enum
from typing import Any

from numpy.typing import NDArray

from genkern._core.driver import Pairs, Request
from genkern._core.rows import Rows

largest_pooled_set: int

class Family(Enum):
    bernoulli = 0
    multinomial = 1
    poisson = 2
    geometric = 3
    gamma = 4
    dirichlet = 5

class Records: ...
class ScaledSets: ...
class LatentModels: ...

def records(rows: NDArray[Any], /) -> Records: ...
def cumulant(family: Family, theta: list[float], /) -> float: ...
def log_gaussian_product(
    x: Records, y: Records, request: Request, d: int, full: bool, rho: float, /
) -> Pairs: ...
def log_generalized_variance(x: Records, y: Records, request: Request, d: int, /) -> Pairs: ...
def gaussian_kullback_leibler(
    x: Records, y: Records, request: Request, d: int, full: bool, symmetric: bool, /
) -> Pairs: ...
def log_family_product(
    x: Records, y: Records, request: Request, family: Family, rho: float, /
) -> Pairs: ...
def family_kullback_leibler(
    x: Records, y: Records, request: Request, symmetric: bool, /
) -> Pairs: ...
def log_poisson_product(x: Records, y: Records, request: Request, rho: float, /) -> Pairs: ...
def log_multinomial_product(
    x: Records, y: Records, request: Request, rho: float, trials: int, /
) -> Pairs: ...
def log_normal_evidence(
    x: Records,
    y: Records,
    request: Request,
    d: int,
    prior_variance: float,
    noise_variance: float,
    /,
) -> Pairs: ...
def log_wishart_evidence(
    x: Records,
    y: Records,
    request: Request,
    d: int,
    kappa: float,
    nu: float,
    log_determinant: float,
    /,
) -> Pairs: ...
def log_dirichlet_multinomial(
    x: Rows, y: Rows, request: Request, alpha: list[float], /
) -> Pairs: ...
def scaled_sets(
    points: Pairs, offsets: list[int], scales: list[float], request: Request, /
) -> ScaledSets: ...
def pooled_log_determinant(
    points: Pairs, x: ScaledSets, y: ScaledSets, request: Request, centered: bool, /
) -> Pairs: ...
def latent_models(
    offsets: list[int], starts: list[float], transitions: list[NDArray[Any]], rho: float, /
) -> LatentModels: ...
def log_latent_product(
    states: Pairs, x: LatentModels, y: LatentModels, request: Request, steps: int, /
) -> Pairs: ...
