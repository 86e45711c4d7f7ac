"""By writing out every feature, and every alignment."""

from collections import Counter
from itertools import combinations, pairwise, product

from Bio.Align import substitution_matrices
from mpmath import exp, fprod, fsum, log, mpf, sqrt

import genkern as gk
from reference.registry import defines

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
NAMED = {"dna": "ACGT", "protein": PROTEIN}
CODES = {"protein": {"X": PROTEIN, "B": "DN"}, "dna": {"N": "ACGT", "R": "AG"}}
BLOSUM62 = substitution_matrices.load("BLOSUM62")


def cosine(raw, f, x, y):
    if not f.normalize:
        return raw(f, x, y)
    norms = raw(f, x, x) * raw(f, y, y)
    return raw(f, x, y) / sqrt(norms) if norms else 0


def word_counts(f, x):
    alphabet = f.alphabet or ("dna" if f.both_strands else None)
    if isinstance(alphabet, str) and alphabet in NAMED:
        alphabet, x = NAMED[alphabet], x.upper()
    counts = Counter()
    for word in (tuple(x[t : t + f.length]) for t in range(len(x) - f.length + 1)):
        if alphabet and not set(word) <= set(alphabet):
            continue
        if f.mismatches:
            others = product(alphabet, repeat=f.length)
            counts.update(
                w
                for w in others
                if sum(a != b for a, b in zip(w, word, strict=True)) <= f.mismatches
            )
        else:
            for gaps in combinations(range(f.length), f.gaps):
                counts[tuple(None if k in gaps else a for k, a in enumerate(word))] += 1
    return counts


def shared_words(f, x, y):
    theirs = word_counts(f, y)
    if f.both_strands:
        theirs += word_counts(f, y.upper()[::-1].translate(str.maketrans("ACGT", "TGCA")))
    return mpf(sum(count * theirs[word] for word, count in word_counts(f, x).items()))


def alignment_sum(f, x, y):
    table = BLOSUM62 if isinstance(f.substitution, str) else f.substitution
    codes = CODES[f.alphabet or "protein"]

    def match(a, b):
        readings = list(product(codes.get(a, a), codes.get(b, b)))
        return exp(f.beta * fsum(table[pair] for pair in readings) / len(readings))

    def gaps(places):
        lengths = (b - a - 1 for a, b in pairwise(places))
        return fprod(
            exp(-mpf(f.beta) * (f.gap_open + (n - 1) * f.gap_extend)) for n in lengths if n
        )

    weights = [[match(a, b) for b in y.upper()] for a in x.upper()]
    total = fsum(
        gaps(ours) * gaps(theirs) * fprod(weights[i][j] for i, j in zip(ours, theirs, strict=True))
        for size in range(min(len(x), len(y)) + 1)
        for ours in combinations(range(len(x)), size)
        for theirs in combinations(range(len(y)), size)
    )
    return total if f.form == "sum" else log(total) / f.beta


defines(gk.KmerKernel)(lambda f, x, y: cosine(shared_words, f, x, y))
defines(gk.LocalAlignmentKernel)(lambda f, x, y: cosine(alignment_sum, f, x, y))
