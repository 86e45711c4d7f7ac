"""The Fisher kernel."""

from typing import Any

from genkern._base import Call, Guarantee, Kernel, Traits, Values, checks
from genkern._base.definiteness import POSITIVE
from genkern._base.pairwise import BOUNDS, Bounds
from genkern._base.traits import Tunable
from genkern._fisher.counts import count_vectors, has_sparse_form, signed_features
from genkern._fisher.features import FisherMap
from genkern._input.identity import identify
from genkern._input.samples import Samples
from genkern._vector.euclidean import GaussianOver, LinearKernel
from genkern.algebra._bandwidth import Bandwidth
from genkern.models._base import check_order


class _ExponentialFisher(GaussianOver):
    _rate_scale = 1


class FisherKernel(Kernel):
    """``s(x) @ inv(G) @ s(y)``, with ``s`` the gradient of a model's log-likelihood.

    Positive definite (Jaakkola and Haussler 1998).

    Parameters
    ----------
    model : model, or list of one model for each class
        One of `gk.models`, a fitted hmmlearn model, or any object with ``fisher_scores(X)``.
        `GramTransformer` fits it if it is not fitted.
    information : {"identity", "diagonal", "full"} or array, default="identity"
        ``G``. "identity" gives the practical kernel. The next two use the model's closed form if it
        has one, else `n_draws` draws from the model, else the training samples. An array is ``G``
        itself or its diagonal. Singular directions are left out.
    sigma : float or "median", optional
        Gives the exponential form ``exp(-|v(x) - v(y)|**2 / sigma**2)`` of the Fisher vectors
        ``v``, which is infinitely divisible.
    form : {"score", "likelihood_ratio", "top"}, default="score"
        The last two join the scores of one model for each class, and "top" puts the posterior
        log-odds in front. One unfitted model is copied for each class of ``y``.
    prior : array of shape (n_classes,), optional
        For "top"; by default the training frequencies, or equal for a list of models.
    n_draws : int, optional
        If a categorical HMM has no more sequences than this, they are enumerated exactly.
    length : int, optional
        Of the sequences that are drawn; by default those of the training samples.
    ridge : float, default=0.0
        Adds this share of its diagonal to ``G``.
    per_length : bool, default=False
        Divide each score by its sample's length.
    power : float, default=1.0
        Raise the size of each whitened entry to this power, keeping its sign.
    normalize : bool, default=False
        Scale each vector to unit length last; a zero vector stays zero.
    random_state : int, default=0
        For the draws.
    sigma_bounds : pair of floats or "fixed"
        The range in which a Gaussian process may tune `sigma`.

    See Also
    --------
    FisherVectors : Those pulls as features.
    GaussianOver : A Gaussian in another kernel's feature space.
    GenerativeClassifier : Classifies by a model for each class.

    Examples
    --------
    >>> import genkern as gk
    >>> coin = gk.models.CategoricalHMM.from_parameters([1], [[1]], [[0.5, 0.5]], alphabet="HT")
    >>> gk.FisherKernel(coin)(["HH"], ["HH", "HT", "TT"])
    array([[ 2.,  0., -2.]])
    """

    def __init__(
        self,
        model: Any,
        information: Any = "identity",
        *,
        sigma: Bandwidth | None = None,
        form: str = "score",
        prior: Any = None,
        n_draws: int | None = None,
        length: int | None = None,
        ridge: float = 0.0,
        per_length: bool = False,
        power: float = 1.0,
        normalize: bool = False,
        random_state: int = 0,
        sigma_bounds: Bounds = BOUNDS,
    ) -> None:
        self.model = model
        self.information = information
        self.sigma = sigma
        self.form = form
        self.prior = prior
        self.n_draws = n_draws
        self.length = length
        self.ridge = ridge
        self.per_length = per_length
        self.power = power
        self.normalize = normalize
        self.random_state = random_state
        self.sigma_bounds = sigma_bounds

    def _exponential(self) -> "_ExponentialFisher":
        return _ExponentialFisher(
            self._replace(sigma=None), self.sigma or 0, sigma_bounds=self.sigma_bounds
        )

    def _guarantee(self) -> Guarantee:
        FisherMap.of(self)
        # A generator that moves on would give each call a kernel of its own.
        checks.integer("random_state", self.random_state, low=0, high=2**32 - 1)
        return POSITIVE if self.sigma is None else self._exponential()._guarantee()

    def _vectors(self, call: Call) -> Call:
        features = FisherMap.of(self)
        identity = identify(features)

        def vectors(samples: Samples) -> Samples:
            if has_sparse_form(features):
                return Samples(count_vectors(features, samples), samples.name)
            whitener = call.y.derived(("whitener", identity), features.whitener)
            return Samples(features.vectors(samples, whitener), samples.name)

        return call.mapped(lambda side: side.derived(identity, lambda: vectors(side)))

    def _typed(self, values: Values, call: Call) -> Values:
        return Values(values.pairs, call.x.float32 and call.y.float32)

    def _inner_products(self, call: Call) -> Values:
        features = FisherMap.of(self)
        check_order(features.model, call.x, call.y)
        if not (has_sparse_form(features) and features.power == 1):
            return LinearKernel()._pairs(self._vectors(call))
        identity = identify(features)

        def signed(side: Samples) -> list[Samples]:
            return side.derived(
                identity, lambda: list(map(Samples, signed_features(features, side)))
            )

        return LinearKernel()._pairs(call.between(signed(call.x)[0], signed(call.y)[1]))

    def _pairs(self, call: Call) -> Values:
        values = (
            self._inner_products(call) if self.sigma is None else self._exponential()._pairs(call)
        )
        return self._typed(values, call)

    def _log_pairs(self, call: Call) -> Values:
        if self.sigma is None:
            return super()._log_pairs(call)
        return self._typed(self._exponential()._log_pairs(call), call)

    def _induced_pairs(self, call: Call) -> Values:
        features = FisherMap.of(self)
        check_order(features.model, call.x, call.y)
        if self.sigma is not None or (has_sparse_form(features) and features.power == 1):
            return super()._induced_pairs(call)
        return self._typed(LinearKernel()._induced_pairs(self._vectors(call)), call)

    def _derivative(self, name: str, call: Call) -> Values:
        return self._exponential()._derivative(name, call)

    def _log_derivative(self, name: str, call: Call) -> Values:
        return self._exponential()._log_derivative(name, call)

    def _traits(self) -> Traits:
        return Traits(logs=self.sigma is not None)

    def _tunables(self) -> list[Tunable]:
        if self.sigma is None:
            return []
        return [one._replace(owner=self) for one in self._exponential()._tunables()]

    def _fitted(self, call: Call, y: Any) -> "FisherKernel":
        learnt = FisherMap.of(self).fitted(call.x, y)
        fitted = self._replace(
            model=learnt.model, information=learnt.information, prior=learnt.prior
        )
        if self.sigma is None:
            return fitted
        return fitted._replace(sigma=fitted._exponential()._fitted(call, y).sigma)
