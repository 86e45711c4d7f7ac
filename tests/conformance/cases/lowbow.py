"""Documents as curves."""

import genkern as gk
from conformance.case import Case
from genkern import divergence as gd

WORDS = list("abcdefg")


def documents(rng, n):
    """One is empty and two are equal."""
    found = [rng.choice(WORDS[:6], rng.integers(1, 12)).tolist() for _ in range(n)]
    return [[] if i == 3 else found[1] if i == 5 else tokens for i, tokens in enumerate(found)]


SMOOTHED = {"sigma": 0.3, "n_points": 2, "smoothing": 0.05, "vocabulary": WORDS}


CURVES = [
    gd.Lowbow(),
    gd.Lowbow(gd.JensenShannon(), 0.1, 3, vocabulary=WORDS[1:]),
    gd.Lowbow(**SMOOTHED),
    gk.LowbowKernel(n_points=2),
    gk.LowbowKernel(gk.JensenShannonKernel(0.7), **SMOOTHED),
]


CASES = [Case(f, documents) for f in CURVES]
