"""A hidden Markov model that emits symbols."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from genkern._input.alphabet import Alphabet, learn_alphabet
from genkern._input.columns import check_series, require_letters
from genkern._input.ragged import Ragged, check_not_one_recording, offsets_of
from genkern._input.samples import Samples
from genkern._runtime.memory import require_memory
from genkern._runtime.native import core
from genkern.models._base import Matrix, parameter
from genkern.models._hmm import HiddenMarkovModel


class CategoricalHMM(HiddenMarkovModel):
    """A hidden Markov model over strings, bytes, Bio.Seq, token lists or integer arrays.

    Parameters
    ----------
    n_states : int, default=2
    alphabet : "dna", "rna", "protein", or a string or list of letters, optional
        The named ones ignore case and sum over ambiguity codes. By default it is learnt in `fit`.
    handle_unknown : {"error", "ignore"}, default="error"
        What to do with a symbol outside the alphabet; "ignore" sums over all letters there.
    topology : {"ergodic", "left-to-right", "positional"} or matrix, default="ergodic"
        A left-to-right model starts in state 0, and stays or moves on by one. A positional one
        always moves on, until its last state, which suits aligned sequences. A matrix is nonzero
        at the allowed transitions.
    pseudocount : float, default=0.1
        Added to every expected count whose probability is not a structural zero.
    max_iter : int, default=200
        The most steps from any one start.
    tol : float, default=1e-4
        Baum-Welch stops once the gain in log-likelihood for each observation has been below this,
        and shrinking, for three steps. With 0 it runs `max_iter` steps.
    n_init : int, default=1
        The number of restarts. Each begins with a short race between up to 16 random starts, which
        favour staying in a state, cycling, switching or nothing, and goes on from the winner.
    warm_start : bool, default=False
        Whether `fit` continues from the present parameters.
    random_state : int, RandomState or None, default=0
        Seeds the starts.
    missing : {"error", "skip"}, default="error"
        With "skip", None or NaN in a list is a symbol that was not seen, and is summed out.

    Attributes
    ----------
    start_ : ndarray of shape (n_states,)
    transition_ : ndarray of shape (n_states, n_states)
    emission_ : ndarray of shape (n_states, n_letters)
    alphabet_ : name or list of letters
    convergence_ : ConvergenceReport

    See Also
    --------
    genkern.models.GaussianHMM : For sequences of real frames, with hidden states.
    genkern.FisherKernel : Compares samples by how they pull on a model.

    Examples
    --------
    >>> import genkern as gk
    >>> coin = gk.models.CategoricalHMM.from_parameters([1], [[1]], [[0.5, 0.5]], alphabet="HT")
    >>> coin.score_samples(["", "HT"]).round(4)
    array([ 0.    , -1.3863])
    """

    def __init__(
        self,
        n_states: int = 2,
        alphabet: Any = None,
        *,
        handle_unknown: str = "error",
        topology: Any = "ergodic",
        pseudocount: float = 0.1,
        max_iter: int = 200,
        tol: float = 1e-4,
        n_init: int = 1,
        warm_start: bool = False,
        random_state: Any = 0,
        missing: str = "error",
    ) -> None:
        self.n_states = n_states
        self.alphabet = alphabet
        self.handle_unknown = handle_unknown
        self.topology = topology
        self.pseudocount = pseudocount
        self.max_iter = max_iter
        self.tol = tol
        self.n_init = n_init
        self.warm_start = warm_start
        self.random_state = random_state
        self.missing = missing

    @classmethod
    def from_parameters(
        cls, start: Any, transition: Any, emission: Any, alphabet: Any = None, **options: Any
    ) -> "CategoricalHMM":
        """A fitted model, whose `fit` continues from these parameters and keeps their zeros.

        The alphabet is 0, 1, 2, ... by default. `options` go to the constructor.
        """
        rows = parameter(emission, "emission", 2)
        model = cls(
            alphabet=list(range(rows.shape[1])) if alphabet is None else alphabet, **options
        )
        model.alphabet_ = model.alphabet
        require_letters(emission, "emission", Alphabet.of(model.alphabet).letters)
        return model._with_parameters(start, transition, [rows])

    def _read(self, samples: Samples) -> Ragged:
        self._check_columns(samples.columns if samples.is_table else None)
        check_series(samples, samples, "the model")
        return Alphabet.of(self.alphabet_).read(
            samples, self.handle_unknown, skip_missing=self._skips()
        )

    def _is_seen(self, data: Ragged) -> NDArray[np.bool_]:
        return np.asarray(data.values != Alphabet.of(self.alphabet_).any_letter)

    def _alphabet_for(self, samples: Samples) -> Any:
        if self.alphabet is not None:
            return self.alphabet
        return learn_alphabet(samples, skip_missing=self._skips())

    def _read_for_training(self, samples: Samples) -> Ragged:
        check_not_one_recording(samples, 1, refuse_frame=False)
        self._column_names = samples.columns if samples.is_table else None
        self.alphabet_: Any = self._alphabet_for(samples)
        return self._read(samples)

    def _shared_by_classes(self, samples: Samples) -> "CategoricalHMM":
        shared: CategoricalHMM = clone(self).set_params(alphabet=self._alphabet_for(samples))
        return shared

    def _initial_emissions(self, data: Ragged, rng: np.random.RandomState) -> list[Matrix]:
        n_letters = len(Alphabet.of(self.alphabet_).letters)
        n_bytes = 96 * self.n_states * n_letters
        require_memory(n_bytes, "fitting the emissions", "use fewer states or letters")
        plain, states = data.values < n_letters, self._initial_states(data)
        counts = np.ones((self.n_states, n_letters))
        if states is None:
            counts += np.bincount(data.values[plain], minlength=n_letters)
        else:
            np.add.at(counts, (states[plain], data.values[plain]), 1)
        weights = counts * rng.gamma(2 if states is None else 50, size=counts.shape)
        return [weights / weights.sum(axis=1, keepdims=True)]

    def _join(self, parts: list[Matrix]) -> Ragged:
        alphabet, codes = Alphabet.of(self.alphabet_), np.concatenate(parts, dtype=np.int32)
        offsets, n_letters = offsets_of([len(part) for part in parts]), len(alphabet.letters)
        native = core.Sequences.symbols(codes, offsets, n_letters, alphabet.ambiguous, "X")
        return Ragged(native, codes, offsets)

    def _emissions(self) -> list[Matrix]:
        return [self.emission_]

    def _keep_emissions(self, emissions: list[Matrix]) -> None:
        self.emission_: Matrix = emissions[0]

    def _build(self, start: Matrix, transition: Matrix, emissions: list[Matrix]) -> core.Hmm:
        alphabet = Alphabet.of(self.alphabet_)
        if emissions[0].shape[1] != len(alphabet.letters):
            raise ValueError(
                f"emission has {emissions[0].shape[1]} columns, "
                f"but the alphabet has {len(alphabet.letters)} letters"
            )
        return core.categorical_hmm(start[None], transition, emissions[0], alphabet.ambiguous)

    def _as_sequences(self, parts: list[Matrix]) -> list[Any]:
        alphabet = Alphabet.of(self.alphabet_)
        return [alphabet.write(rows[:, 0].astype(np.intp)) for rows in parts]
