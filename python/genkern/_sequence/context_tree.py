"""The context-tree kernel."""

from typing import Any

import numpy as np

from genkern._base import Call, Guarantee, checks
from genkern._base.pairwise import BOUNDS, Bounds, unlearnt
from genkern._base.prepared import LogOnPrepared, Prepared
from genkern._input.alphabet import Alphabet, learn_alphabet
from genkern._input.columns import require_letters
from genkern._input.samples import Samples
from genkern._input.tables import as_floats
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.algebra._bandwidth import Bandwidth, WithBandwidth
from genkern.models._base import prior_over


class ContextTreeKernel(WithBandwidth, LogOnPrepared):
    """The likelihood of two strings together, averaged over all variable-order Markov models.

    Positive definite (Cuturi and Vert 2005b). Each string's letters after the first `depth` are
    counted in their contexts, with a total weight of `sigma`.

    Parameters
    ----------
    depth : int, default=4
        The longest context, from 0 to 1000.
    epsilon : float, default=0.5
        The prior probability that a context is split into longer ones.
    sigma : float or "median", default=1.0
        The bandwidth. Positive; larger values make the kernel sharper.
    alphabet : "dna", "rna", "protein", or a string or list of letters, optional
        By default `GramTransformer` learns it.
    concentration : float, or array of shape (n_letters,) or (n_priors, n_letters), default=0.5
        The Dirichlet prior on the next letter, or a mixture of such priors.
    weights : array of shape (n_priors,), optional
        Of that mixture; equal by default.
    handle_unknown : {"error", "ignore"}, default="error"
        "ignore" treats a symbol outside the alphabet as any letter.
    normalize : bool, default=True
    sigma_bounds : pair of floats or "fixed"
        The range in which `sigma` may be tuned.

    See Also
    --------
    KmerKernel : Compares strings by their short words.
    ContextHistograms : Nested histograms of the contexts in strings.

    Examples
    --------
    >>> import genkern as gk
    >>> k = gk.ContextTreeKernel(depth=1, sigma=2, alphabet="dna")
    >>> k(["ACACACACA"], ["cacacacac", "AAAACCCCC"]).round(2)
    array([[1.  , 0.43]])
    """

    _bandwidth_name = "sigma"
    _scales_log = False

    def __init__(
        self,
        depth: int = 4,
        epsilon: float = 0.5,
        sigma: Bandwidth = 1.0,
        alphabet: Any = None,
        *,
        concentration: Any = 0.5,
        weights: Any = None,
        handle_unknown: str = "error",
        normalize: bool = True,
        sigma_bounds: Bounds = BOUNDS,
    ) -> None:
        self.depth = depth
        self.epsilon = epsilon
        self.sigma = sigma
        self.alphabet = alphabet
        self.concentration = concentration
        self.weights = weights
        self.handle_unknown = handle_unknown
        self.normalize = normalize
        self.sigma_bounds = sigma_bounds

    def _check_bandwidth(self, value: Any) -> None:
        checks.positive("sigma", value, high=1e100)

    def _guarantee(self) -> Guarantee:
        checks.integer("depth", self.depth, low=0, high=1000)
        checks.real("epsilon", self.epsilon, low=0, high=1)
        self._is_open()
        return super()._guarantee()

    def _fitted_parts(self, call: Call, y: Any) -> "ContextTreeKernel":
        return self._replace(
            alphabet=learn_alphabet(call.x) if self.alphabet is None else self.alphabet
        )

    def _prepare(self, samples: Samples, call: Call, context: None) -> Prepared:
        len(samples)  # one string for a list is the likelier mistake, so it is reported first
        if self.alphabet is None:
            raise unlearnt("alphabet=None", "give an alphabet")
        alphabet = Alphabet.of(self.alphabet)
        data, n_letters = alphabet.read(samples, self.handle_unknown), len(alphabet.letters)
        require_letters(self.concentration, "concentration", alphabet.letters)
        rows = np.atleast_2d(as_floats(self.concentration, "concentration"))
        if rows.ndim != 2 or rows.shape[1] not in (1, n_letters):
            raise ValueError(f"concentration has shape {rows.shape}, for {n_letters} letters")
        weights = prior_over(rows, self.weights, "weights")
        contexts = np.minimum(
            data.lengths[:, None], float(n_letters) ** np.arange(min(self.depth, 40) + 1)
        )
        n_nodes = contexts.sum() + contexts[:, -1].sum() * max(0, self.depth - 40)
        require_memory((64 + 16 * len(rows)) * n_nodes, "the tries", "lower depth")
        prior = np.broadcast_to(rows, (len(rows), n_letters)), weights[None]
        parameters = self.depth, self.epsilon, self._bandwidth()
        return Prepared(core.context_tries(data.native, *parameters, *prior, call.native()))

    def _pair_up(self, x: Any, y: Any, call: Call, context: None) -> core.Pairs:
        return core.log_context_tree(x, y, call.native())
