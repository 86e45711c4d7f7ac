"""Runs of Baum-Welch, and the race that chooses where one starts."""

from dataclasses import dataclass, field

import numpy as np

from genkern._input.ragged import Ragged, execution
from genkern._runtime.native import core
from genkern.models._base import Matrix

_PIECE = 250


@dataclass
class Run:
    model: core.Hmm
    data: Ragged
    pseudocount: float
    floors: list[float]
    tol: float
    history: list[float] = field(default_factory=list)
    calm_steps: int = 0

    @property
    def converged(self) -> bool:
        return self.calm_steps == 3

    def advance(self, n_steps: int) -> float:
        """Goes on until it converges or has taken `n_steps` in all; gives the log-likelihood."""
        history, request = self.history, execution()
        while len(history) < n_steps and not self.converged:
            self.model, value = core.baum_welch_step(
                self.model, self.data.native, self.pseudocount, self.floors, request
            )
            history.append(value)
            if len(history) >= 3:
                gain, before = abs(value - history[-2]), abs(history[-2] - history[-3])
                # A random start lies on a plateau, where gains are small but growing.
                settling = gain <= before + 1e-12 * abs(value)
                calm = settling and gain < self.tol * len(self.data.values)
                self.calm_steps = self.calm_steps + 1 if calm else 0
        return history[-1]


def race(runs: list[Run], lap: int, max_iter: int) -> Run:
    """After each lap of so many steps, the worse half drops out."""
    n_steps = 0
    while len(runs) > 1:
        n_steps = min(n_steps + lap, max_iter)
        runs = sorted(runs, key=lambda run: -run.advance(n_steps))[: len(runs) // 2]
    return runs[0]


def favoured_moves(trial: int, n: int, rng: np.random.RandomState) -> Matrix:
    """Baum-Welch seldom leaves the kind of chain that it starts from, so trials take turns."""
    stay = np.eye(n)
    return [stay, np.roll(stay, 1, axis=1), 1 - stay, 0 * stay][trial % 4]


def excerpts(data: Ragged, size: int, rng: np.random.RandomState) -> list[Matrix]:
    """Random pieces of the sequences, with about `size` observations together."""
    begins = np.union1d(data.offsets, np.arange(0, len(data.values), _PIECE))
    order = rng.permutation(len(begins) - 1)
    count = np.searchsorted(np.cumsum(np.diff(begins)[order]), size) + 1
    return [data.values[begins[k] : begins[k + 1]] for k in order[:count]]
