"""Kernels of the inner product and of the Euclidean distance."""

from genkern._base import Call, Divergence, Guarantee, Kernel, Traits, Values, checks
from genkern._base.definiteness import HILBERTIAN, POSITIVE
from genkern._base.kernel import require_kernel
from genkern._base.pairwise import BOUNDS, Bounds, tunables
from genkern._base.rows import n_columns, on_rows
from genkern._base.traits import VECTORS, Tunable
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth
from genkern.algebra._exponential import ExponentialForm, HeatForm


class SquaredEuclidean(Divergence):
    """``|x - y|**2``, accurate also for close points far from the origin. Negative definite.

    See Also
    --------
    genkern.GaussianKernel : The usual kernel on real vectors.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.divergence.SquaredEuclidean()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[0., 5.]])
    """

    def _guarantee(self) -> Guarantee:
        return HILBERTIAN

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, core.squared_euclidean, core.Domain.vector)

    def _traits(self) -> Traits:
        return VECTORS._replace(stationary=True)


class LinearKernel(Kernel):
    """``x @ y``. Positive definite.

    See Also
    --------
    PolynomialKernel : A power of the inner product.
    Normalized : Scales a kernel to 1 on the diagonal.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.LinearKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[1., 2.]])
    """

    def _guarantee(self) -> Guarantee:
        return POSITIVE

    def _pairs(self, call: Call) -> Values:
        return on_rows(call, core.power_product, core.Domain.vector, 1.0)

    def _induced_pairs(self, call: Call) -> Values:
        return SquaredEuclidean()._pairs(call)

    def _traits(self) -> Traits:
        return VECTORS


class PolynomialKernel(Kernel):
    """``(x @ y + offset)**degree`` for a whole ``degree >= 1`` and ``offset >= 0``.

    Positive definite. A Gaussian process may tune `offset` within `offset_bounds`.

    Parameters
    ----------
    degree : int, default=2
        The power, at least 1.
    offset : float, default=1.0
        At least 0. A larger one gives the lower powers more weight.
    offset_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `offset` may be tuned.

    See Also
    --------
    LinearKernel : The inner product.
    algebra.KernelPolynomial : A polynomial of a kernel.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.PolynomialKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[4., 9.]])
    """

    def __init__(
        self, degree: int = 2, offset: float = 1.0, *, offset_bounds: Bounds = BOUNDS
    ) -> None:
        self.degree = degree
        self.offset = offset
        self.offset_bounds = offset_bounds

    def _guarantee(self) -> Guarantee:
        checks.integer("degree", self.degree, low=1)
        checks.real("offset", self.offset, low=0)
        return POSITIVE

    def _pairs(self, call: Call) -> Values:
        return (LinearKernel()._pairs(call) + self.offset) ** self.degree

    def _derivative(self, name: str, call: Call) -> Values:
        shifted = LinearKernel()._pairs(call) + self.offset
        return shifted ** (self.degree - 1) * (self.degree * self.offset)

    def _traits(self) -> Traits:
        return VECTORS

    def _tunables(self) -> list[Tunable]:
        return tunables(self, "offset")


class _GaussianForm(ExponentialForm):
    _bandwidth_name = "sigma"
    _rate_scale = 0.5
    _rate_exponent = -2


class GaussianKernel(_GaussianForm):
    """``exp(-|x - y|**2 / (2 sigma**2))`` for ``sigma > 0``. Infinitely divisible.

    Parameters
    ----------
    sigma : float or "median", default=1.0
        scikit-learn's ``gamma`` is ``1 / (2 sigma**2)``. With "median", `GramTransformer` gives
        the median training pair the value ``1 / e``.
    sigma_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `sigma`.

    See Also
    --------
    LaplaceKernel : Decays with the distance, and not with its square.
    MahalanobisKernel : A Gaussian for correlated columns.
    EuclideanHeatKernel : The Gaussian as a density, with a time for its width.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.GaussianKernel()([[1e9]], [[1e9 + 1]]).round(4)
    array([[0.6065]])
    """

    def __init__(self, sigma: Bandwidth = 1.0, *, sigma_bounds: Bounds = BOUNDS) -> None:
        self.sigma = sigma
        self.sigma_bounds = sigma_bounds

    def _divergence(self) -> Divergence:
        return SquaredEuclidean()


class GaussianOver(_GaussianForm):
    """``exp(-(k(x, x) + k(y, y) - 2 k(x, y)) / (2 sigma**2))``: a Gaussian in k's feature space.

    Infinitely divisible if `kernel` is at least conditionally positive definite.

    Parameters
    ----------
    kernel : Kernel
        The kernel inside.
    sigma : float or "median", default=1.0
        The width, above 0.
    sigma_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `sigma` may be tuned.

    See Also
    --------
    GaussianKernel : The usual kernel on real vectors.
    algebra.SquaredDistance : The squared distance in a kernel's feature space.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.LinearKernel()
    >>> gk.GaussianOver(k, sigma=2)([[1]], [[1], [3]]).round(3)
    array([[1.   , 0.607]])
    """

    def __init__(
        self, kernel: Kernel, sigma: Bandwidth = 1.0, *, sigma_bounds: Bounds = BOUNDS
    ) -> None:
        self.kernel = kernel
        self.sigma = sigma
        self.sigma_bounds = sigma_bounds

    def _divergence(self) -> Divergence:
        return require_kernel(self.kernel).squared_distance()


class LaplaceKernel(ExponentialForm):
    """``exp(-t |x - y|**exponent)`` for ``t > 0`` and ``0 < exponent <= 2``.

    Infinitely divisible. The norm is Euclidean, unlike in scikit-learn's ``laplacian_kernel``.

    Parameters
    ----------
    t : float or "median", default=1.0
        The rate of decay, above 0. "median" is learnt from the training samples.
    exponent : float, default=1.0
        Above 0 and at most 2, which gives a Gaussian.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GaussianKernel : The usual kernel on real vectors.
    divergence.TotalVariation : The sum of the absolute differences.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.LaplaceKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[1.   , 0.107]])
    """

    def __init__(
        self, t: Bandwidth = 1.0, exponent: float = 1.0, *, t_bounds: Bounds = BOUNDS
    ) -> None:
        self.t = t
        self.exponent = exponent
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return SquaredEuclidean() ** (checks.positive("exponent", self.exponent, high=2) / 2)


class EuclideanHeatKernel(HeatForm):
    """``(4 pi t)**(-d / 2) exp(-|x - y|**2 / (4 t))`` in ``d`` dimensions, for ``t > 0``.

    Infinitely divisible. `normalize` drops the factor in front, and

    Parameters
    ----------
    t : float or "median", default=1.0
        The time of diffusion, above 0. A larger one gives a wider kernel.
    normalize : bool, default=False
        Leave out the factor in front, so that the kernel is no longer a density.
    t_bounds : pair of floats or "fixed", default=(1e-5, 1e5)
        The range in which `t` may be tuned.

    See Also
    --------
    GaussianKernel : The usual kernel on real vectors.
    HeatKernel : Decays with the squared angle between square roots.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.EuclideanHeatKernel()([[0, 1]], [[0, 1], [2, 2]]).round(3)
    array([[0.08 , 0.023]])
    """

    def __init__(
        self, t: Bandwidth = 1.0, *, normalize: bool = False, t_bounds: Bounds = BOUNDS
    ) -> None:
        self.t = t
        self.normalize = normalize
        self.t_bounds = t_bounds

    def _divergence(self) -> Divergence:
        return SquaredEuclidean()

    def _dimension(self, call: Call) -> int:
        return n_columns(call)
