"""What hidden Markov models do whatever they emit."""

import copy
import warnings
from abc import ABCMeta, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genkern._base import checks
from genkern._input.ragged import Ragged, as_samples, execution, offsets_of, split, with_targets
from genkern._input.samples import Samples
from genkern._input.tables import FloatArray
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix, Model, is_fitted, parameter
from genkern.models._baum_welch import Run, excerpts, favoured_moves, race

_Self = TypeVar("_Self", bound="HiddenMarkovModel")
_MOST_STATES = 4096
_LAP = 12
_TOPOLOGIES = ("ergodic", "left-to-right", "positional")


@dataclass(frozen=True)
class ConvergenceReport:
    """How Baum-Welch went, for the best of the restarts.

    Attributes
    ----------
    converged : bool
    log_likelihoods : tuple of float
        Of all the training sequences, before each step. Steps on an excerpt are left out.
    restarts : tuple of float
        The last of those for every restart.

    See Also
    --------
    genkern.models.CategoricalHMM : For sequences of symbols.
    genkern.models.GaussianHMM : For sequences of real frames, with hidden states.

    Examples
    --------
    >>> import genkern as gk
    >>> gk.models.CategoricalHMM(2).fit(["aaabbb", "aabbbb"]).convergence_.converged
    True
    """

    converged: bool
    log_likelihoods: tuple[float, ...]
    restarts: tuple[float, ...]

    @property
    def n_iter(self) -> int:
        return len(self.log_likelihoods)


class HiddenMarkovModel(Model, metaclass=ABCMeta):
    n_states: int
    topology: Any
    pseudocount: float
    max_iter: int
    tol: float
    n_init: int
    warm_start: bool
    random_state: Any
    missing: str
    start_: Matrix
    transition_: Matrix

    @abstractmethod
    def _read(self, samples: Samples) -> Ragged: ...

    @abstractmethod
    def _read_for_training(self, samples: Samples) -> Ragged:
        """Also learns what `_read` needs, such as the alphabet."""

    @abstractmethod
    def _initial_emissions(self, data: Ragged, rng: np.random.RandomState) -> list[Matrix]: ...

    @abstractmethod
    def _join(self, parts: list[Matrix]) -> Ragged:
        """Pieces of the values that `_read` gave, as sequences of their own."""

    @abstractmethod
    def _emissions(self) -> list[Matrix]: ...

    @abstractmethod
    def _keep_emissions(self, emissions: list[Matrix]) -> None: ...

    @abstractmethod
    def _build(self, start: Matrix, transition: Matrix, emissions: list[Matrix]) -> core.Hmm: ...

    @abstractmethod
    def _as_sequences(self, parts: list[Matrix]) -> list[Any]: ...

    @abstractmethod
    def _is_seen(self, data: Ragged) -> NDArray[np.bool_]:
        """For each position, whether any of it was observed."""

    def _skips(self) -> bool:
        return checks.option("missing", self.missing, ("error", "skip")) == "skip"

    def _variance_floors(self, data: Ragged) -> list[float]:
        return []

    def _native(self) -> core.Hmm:
        check_is_fitted(self)
        if self.n_states != len(self.start_):
            raise ValueError(
                "n_states has changed since fit; use an unfitted model, as clone gives"
            )
        return self._build(self.start_, self.transition_, self._emissions())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "start_")

    def _sequences(self, X: Any) -> Ragged:
        check_is_fitted(self)
        return _within_memory(self._read(as_samples(X)), len(self.start_))

    def _lengths(self, samples: Samples) -> NDArray[Any]:
        data = self._sequences(samples)
        if not self._skips():
            return data.lengths
        return np.diff(offsets_of(self._is_seen(data))[data.offsets])

    def _draws(self, lengths: NDArray[Any], random_state: Any) -> list[Any]:
        return self.sample(len(lengths), length=lengths, random_state=random_state)

    def _keep(self: _Self, model: core.Hmm) -> _Self:
        start, self.transition_, *emissions = core.hmm_parameters(model)
        self.start_ = start[0]
        self._keep_emissions(emissions)
        return self

    def _with_parameters(
        self: _Self, start: Any, transition: Any, emissions: list[Matrix]
    ) -> _Self:
        chain = parameter(start, "start", 1), parameter(transition, "transition", 2)
        self._keep(self._build(*chain, emissions))
        self.n_states, self.warm_start = len(self.start_), True
        if (self.transition_ == 0).any():
            self.topology = (self.transition_ > 0).tolist()
        return self

    def _initial_chain(self, trial: int, rng: np.random.RandomState) -> tuple[Matrix, Matrix]:
        n = self.n_states
        require_memory(96 * n**2, "fitting the transitions", "use fewer states")
        start, allowed = np.full(n, 1 / n), np.ones((n, n))
        if not isinstance(self.topology, str):
            allowed = (parameter(self.topology, "topology", 2) != 0).astype(np.float64)
            if allowed.shape != (n, n) or not allowed.any(axis=1).all():
                raise ValueError(f"topology must be {n} x {n}, with a way on from every state")
        elif (name := checks.option("topology", self.topology, _TOPOLOGIES)) != "ergodic":
            stays = np.ones(n) if name == "left-to-right" else np.eye(n)[-1]
            start, allowed = np.eye(n)[0], np.diag(stays) + np.eye(n, k=1)
        weights = allowed * (rng.gamma(4, size=(n, n)) + 8 * favoured_moves(trial, n, rng))
        return start, weights / weights.sum(axis=1, keepdims=True)

    def _moves_one_way(self) -> bool:
        return isinstance(self.topology, str) and self.topology.lower() != "ergodic"

    def _initial_states(self, data: Ragged) -> NDArray[np.intp] | None:
        """A first guess at each observation's state, for models that move one way."""
        if not self._moves_one_way():
            return None
        position = np.arange(len(data.values)) - np.repeat(data.offsets[:-1], data.lengths)
        if self.topology.lower() == "positional":
            return np.minimum(position, self.n_states - 1)
        return position * self.n_states // np.repeat(data.lengths, data.lengths)

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        """Run Baum-Welch on a list of sequences, and keep the best of `n_init` restarts."""
        if y is not None and np.ndim(y) == 1 and len(y) != len(as_samples(X)):
            raise ValueError(
                "y is not a label for each sequence; if it holds lengths, split X into a list"
            )
        with with_targets(y, X):
            fitted = copy.copy(self)._fit(X)  # so that a failure leaves this model as it was
        self.__dict__.update(vars(fitted))
        return self

    def _fit(self: _Self, X: Any) -> _Self:
        checks.integer("n_states", self.n_states, low=1, high=_MOST_STATES)
        checks.integer("max_iter", self.max_iter, low=1)
        checks.integer("n_init", self.n_init, low=1)
        checks.real("tol", self.tol, low=0)
        checks.real("pseudocount", self.pseudocount, low=0)
        resumed = checks.flag("warm_start", self.warm_start) and is_fitted(self)
        samples, rng = as_samples(X), check_random_state(self.random_state)
        data = self._read(samples) if resumed else self._read_for_training(samples)
        if self._skips() and len(data.values):
            data = self._unpadded(data)
        if len(_within_memory(data, self.n_states).values) == 0:
            raise ValueError(f"{samples.name} has no observations; give a nonempty sequence")

        begin = partial(
            Run,
            data=data,
            pseudocount=self.pseudocount,
            floors=self._variance_floors(data),
            tol=self.tol,
        )
        starts = (self._best_start(begin, data, rng) for _ in range(self.n_init))
        runs = [begin(self._native())] if resumed else list(starts)
        ends = tuple(run.advance(self.max_iter) for run in runs)
        best = runs[np.argmax(ends)]
        self.convergence_ = ConvergenceReport(best.converged, tuple(best.history), ends)
        if not best.converged and self.tol > 0:
            message = f"Baum-Welch did not converge in {self.max_iter} steps; raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self._keep(best.model)

    def _unpadded(self, data: Ragged) -> Ragged:
        """What follows the last observation has no likelihood, but would slow Baum-Welch."""
        ends = (
            np.flatnonzero(seen).max(initial=-1) + 1 for seen in data.split(self._is_seen(data))
        )
        return self._join(
            [part[:end] for part, end in zip(data.split(data.values), ends, strict=True)]
        )

    def _best_start(self, begin: "partial[Run]", data: Ragged, rng: np.random.RandomState) -> Run:
        """The winner of a race between random starts, which large data holds on an excerpt."""

        def draw(trial: int, data: Ragged) -> core.Hmm:
            return self._build(*self._initial_chain(trial, rng), self._initial_emissions(data, rng))

        plain = begin(draw(0, data))
        n_parameters, size = plain.model.parameter_count, max(2000, len(data.values) // 32)
        if self._moves_one_way() or self.n_states == 1 or n_parameters > 2**20:
            return plain
        trials = range(16 if n_parameters <= 2**12 else 4)
        if len(data.values) <= 2 * size:
            return race([plain, *(begin(draw(k, data)) for k in trials[1:])], _LAP, self.max_iter)
        # The pseudocount keeps what the excerpt lacks from becoming impossible.
        part, pseudocount = self._join(excerpts(data, size, rng)), max(self.pseudocount, 0.1)
        runs = [begin(draw(k, part), data=part, pseudocount=pseudocount) for k in trials]
        winner = begin(race(runs, _LAP, self.max_iter).model)
        # Only the plain start has seen all the outliers, and one may be too far for the winner.
        with suppress(ValueError):
            return race([winner, plain], 3, self.max_iter)
        return plain

    def score_samples(self, X: Any) -> Matrix:
        """The log-likelihood of each sequence: 0 if it is empty, and -inf if it is impossible."""
        data = self._sequences(X)
        return np.array(core.hmm_log_likelihoods(self._native(), data.native, execution()))

    def posteriors(self, X: Any) -> list[FloatArray]:
        """For each sequence, the probability of each state (columns) at each position (rows)."""
        data = self._sequences(X)
        require_memory(
            16 * len(data.values) * len(self.start_), "the posteriors", "use fewer sequences"
        )
        rows = core.hmm_posteriors(self._native(), data.native, execution())
        return data.split(rows.astype(np.float32) if data.float32 else rows)

    def decode(self, X: Any, *, return_log_probability: bool = False) -> Any:
        """The most probable path of states through each sequence, by Viterbi's algorithm.

        Parameters
        ----------
        X : list of sequences
            One sequence is ``[sequence]``.
        return_log_probability : bool, default=False
            Whether to return how probable the paths are, too.

        Returns
        -------
        paths : list of ndarray of int
            For each sequence, the state at each position. A tie goes to the lower state.
        log_probabilities : ndarray of shape (n_sequences,)
            If asked for, the logarithm of each sequence's joint probability with its path.
        """
        data = self._sequences(X)
        states, logs = core.hmm_decode(self._native(), data.native, execution())
        wanted = checks.flag("return_log_probability", return_log_probability)
        return (data.split(states), np.array(logs)) if wanted else data.split(states)

    def fisher_scores(self, X: Any) -> Matrix:
        """The gradient of each sequence's log-likelihood.

        Columns are the softmax logits of the start and of each row of transitions, then the
        parameters of the emissions.
        """
        data, model = self._sequences(X), self._native()
        require_memory(
            8 * len(data.offsets) * model.parameter_count, "the scores", "use fewer states"
        )
        return core.hmm_fisher_scores(model, data.native, execution())

    def sample(self, n_samples: int = 1, *, length: Any, random_state: Any = None) -> list[Any]:
        """Draw sequences. `length` is one number, or one for each sequence."""
        checks.integer("n_samples", n_samples, low=0)
        model = self._native()
        require_memory(200 * n_samples, "the draws", "draw fewer")
        if np.ndim(length) and len(length) != n_samples:
            raise ValueError(f"length has {len(length)} entries, but n_samples is {n_samples}")
        lengths = [checks.integer("length", n, low=0) for n in np.broadcast_to(length, n_samples)]
        require_memory(32 * sum(lengths), "the draws", "draw shorter ones")
        seed = int(check_random_state(random_state).randint(2**63, dtype=np.int64))
        rows = core.hmm_sample(model, lengths, seed, execution())
        return self._as_sequences(split(rows, offsets_of(lengths)))


def _within_memory(data: Ragged, n_states: int) -> Ragged:
    longest = int(np.sort(data.lengths)[-2:].sum())
    require_memory(40 * longest * (n_states + 8), "forward-backward", "cut the longest sequences")
    return data
