"""How often Baum-Welch finds a small chain: the share of seeds that reach the true likelihood."""

import argparse
import logging
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from genkern import models as gm

KINDS = ("sticky", "switching", "cyclic", "random")
EMISSIONS = ("categorical", "Gaussian")
STATES = (2, 3, 4, 6)
N_SEQUENCES, LENGTH = 4, 250


def transitions(kind: str, n: int, rng: np.random.Generator) -> Any:
    """Nine moves in ten, on average, are to the same state, another one, or the next one."""
    if kind == "random":
        return rng.dirichlet(np.full(n, 0.5), n)
    favoured = {"sticky": np.eye(n), "switching": 1 - np.eye(n), "cyclic": np.roll(np.eye(n), 1, 1)}
    weights, share = favoured[kind] * rng.gamma(2, size=(n, n)), rng.uniform(0.82, 0.98)
    return share * weights / weights.sum(axis=1, keepdims=True) + (1 - share) / n


def chains(kind: str, emission: str, family: int) -> Iterator[tuple[Any, list[Any]]]:
    """A true model of each size, with sequences drawn from it."""
    rng = np.random.default_rng([family, KINDS.index(kind), EMISSIONS.index(emission)])
    for n in STATES:
        chain = np.full(n, 1 / n), transitions(kind, n, rng)
        truth: Any
        if emission == "categorical":
            n_letters, share = n + int(rng.integers(4)), rng.uniform(0.3, 0.9)
            noise = rng.dirichlet(np.ones(n_letters), n)
            truth = gm.CategoricalHMM.from_parameters(
                *chain, share * np.eye(n, n_letters) + (1 - share) * noise
            )
        else:
            shape = n, rng.integers(1, 4)
            means, deviations = rng.normal(0, 2, shape), rng.uniform(0.5, 1.5, shape)
            truth = gm.GaussianHMM.from_parameters(*chain, means, deviations**2)
        yield truth, truth.sample(N_SEQUENCES, length=LENGTH, random_state=family)


def ours(truth: Any, X: list[Any], seed: int) -> float:
    return float(type(truth)(truth.n_states, random_state=seed).fit(X).score_samples(X).sum())


def hmmlearn(**options: Any) -> Callable[[Any, list[Any], int], float]:
    def fit(truth: Any, X: list[Any], seed: int) -> float:
        peer = getattr(import_module("hmmlearn.hmm"), type(truth).__name__)
        rows, lengths = np.concatenate(X).reshape(N_SEQUENCES * LENGTH, -1), [LENGTH] * N_SEQUENCES
        model = peer(truth.n_states, random_state=seed, **options)
        return float(model.fit(rows, lengths).score(rows, lengths))

    return fit


CONTENDERS = {
    "genkern": ours,
    "hmmlearn": hmmlearn(),
    # As many steps as genkern may take, on its trial starts and on the winner together.
    "hmmlearn, 600 steps": hmmlearn(n_iter=600, tol=1e-3, implementation="scaling"),
}


def share(contender: str, kind: str, emission: str, families: list[int], n_seeds: int) -> float:
    reached = [
        CONTENDERS[contender](truth, X, seed) >= truth.score_samples(X).sum()
        for family in families
        for truth, X in chains(kind, emission, family)
        for seed in range(n_seeds)
    ]
    return float(np.mean(reached))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=int, nargs="+", default=[1, 2], help="0 was tuned on")
    parser.add_argument("--seeds", type=int, default=5, help="for each chain")
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()
    print(f"| emissions | chain | {' | '.join(arguments.contenders)} |")
    print("|---|---|" + "--:|" * len(arguments.contenders))
    for emission in EMISSIONS:
        for kind in KINDS:
            shares = [
                f"{share(name, kind, emission, arguments.families, arguments.seeds):.0%}"
                for name in arguments.contenders
            ]
            print(f"| {emission} | {kind} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
