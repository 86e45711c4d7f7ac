"""The local alignment kernel, against enumeration, a recursion in logarithms and Biopython."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from skbio import SubstitutionMatrix

import genkern as gk
import reference
from reference.strings import BLOSUM62, PROTEIN
from support import between, close, golden

raw = partial(gk.LocalAlignmentKernel, normalize=False)


def proteins(rng, *lengths):
    return ["".join(rng.choice(list(PROTEIN), length)) for length in lengths]


def in_logarithms(x, y, beta):
    add, opened, extended = np.logaddexp, -11 * beta, -beta
    match, down, across = np.full((3, len(y) + 1), -np.inf)
    total, steps = 0.0, extended * np.arange(len(y))
    for a in x:
        scores = beta * np.array([BLOSUM62[a][b] for b in y])
        before, down = add(add(match, down), add(across, 0)), add(opened + match, extended + down)
        match = np.r_[-np.inf, scores + before[:-1]]
        across = np.r_[-np.inf, add.accumulate(opened + add(match, down)[:-1] - steps) + steps]
        total = add(total, add.reduce(match))
    return total / beta


def test_golden_values():
    given, expected = golden("local_alignment")
    x, y = given["x"], given["y"]
    assert between(raw(form="sum").log, x, y) == close(expected["log"])
    assert between(raw(), x, y) == close(2 * expected["log"])
    assert between(gk.LocalAlignmentKernel(), x, y) == close(expected["normalized_log"])
    assert between(raw(beta=1e3), x, y) == close(expected["best"])


def test_the_built_in_table_is_biopythons():
    assert_array_equal(raw()(list(PROTEIN)), raw(BLOSUM62)(list(PROTEIN)))


@given(
    st.lists(st.text("WCAKX", max_size=5), min_size=1, max_size=2),
    st.sampled_from([0.01, 0.5, 30, 500]),
    st.sampled_from([0, 0.5, 11]),
    st.sampled_from([0, 1, 20]),
)
def test_any_scores_match_enumeration(X, beta, gap_open, gap_extend):
    kernel = raw("BLOSUM62", gap_open, gap_extend, beta)
    assert_allclose(kernel(X), reference.matrix(kernel, X, X, 30), rtol=1e-12, atol=1e-25)


@pytest.mark.parametrize("beta", [0.5, 3])
def test_plain_and_overflowing_pairs_in_one_tile(beta, rng):
    X = proteins(rng, 330, 7, 8, 9, 17, 64, 1, 30, 31, 90)
    X += [X[0][40:] + X[5], "W" * 140]
    found = raw(beta=beta)(X[:2] + X[-2:], X)
    assert (beta * found > 710).any()
    assert_allclose(found, [[in_logarithms(x, y, beta) for y in X] for x in X[:2] + X[-2:]], 1e-12)


def test_a_large_beta_gives_smith_waterman(rng):
    aligner = PairwiseAligner(
        mode="local", substitution_matrix=BLOSUM62, open_gap_score=-11, extend_gap_score=-1
    )
    x, noise = proteins(rng, 3000, 9)
    X = [x, x[:900] + noise + x[1000:], *proteins(rng, 200)]
    assert_allclose(raw(beta=1e9)(X), [[aligner.score(a, b) for b in X] for a in X], rtol=1e-8)


def test_the_sum_is_finite_if_normalised_and_says_so_if_not():
    assert between(gk.LocalAlignmentKernel(form="sum"), "W" * 500, "W" * 500) == 1
    with pytest.raises(ValueError, match="overflows"):
        raw(form="sum")(["W" * 500])


def test_definiteness_follows_the_table():
    known = gk.Definiteness
    assert gk.LocalAlignmentKernel().definiteness is known.UNKNOWN
    assert gk.LocalAlignmentKernel(form="sum").definiteness is known.POSITIVE
    swapping = raw({"aa": 0, "ab": 3, "bb": 0}, form="sum")
    assert swapping.definiteness is known.UNKNOWN
    assert np.linalg.eigvalsh(swapping(["a", "b"]))[0] < -1


def test_every_way_to_hold_a_table_gives_one_result():
    letters, scores = "TGCA", np.array([[4, 0, 1, -2], [0, 3, -1, 2], [1, -1, 5, 0], [-2, 2, 0, 1]])
    frame, X = pd.DataFrame(scores, [*letters], [*letters]), ["ACGTT", "gatta"]
    half = {(a, b): frame[a][b] for a in letters for b in letters if a <= b}
    expected = raw(scores, alphabet=letters)(X)
    biopython = substitution_matrices.Array(letters, data=scores.astype(float))
    for table in (
        frame,
        frame.iloc[::-1],
        frame.to_dict(),
        half,
        biopython,
        SubstitutionMatrix(letters, scores),
    ):
        for alphabet in None, "dna":
            assert_allclose(raw(table, alphabet=alphabet)(X), expected, rtol=1e-14)
    assert_array_equal(raw("pam250")(["WAK"]), raw(substitution_matrices.load("PAM250"))(["wak"]))


def test_empty_strings():
    assert_array_equal(gk.LocalAlignmentKernel()(["", "W"]), [[0, 0], [0, 1]])
    assert_array_equal(raw(form="sum")([""], ["", "W"]), [[1, 1]])


def test_dna_under_a_table_for_proteins_is_warned_of():
    for kernel in raw(), raw(BLOSUM62), raw(alphabet="dna"):
        with pytest.warns(UserWarning, match="looks like DNA"):
            kernel(["ACGT" * 10])
    assert raw("NUC.4.4")(["ACGT" * 10]) > 200
    assert raw(alphabet="protein")(["ACGT" * 10]) > 200


@pytest.mark.parametrize(
    ("message", "kernel"),
    [
        (r"'\*' at position 1", raw()),
        ("not symmetric", raw({"AA": 1, "AB": 0, "BA": 1, "BB": 1})),
        ("no score for", raw({"AA": 1, "BB": 1})),
        ("give them in alphabet", raw(np.eye(2))),
        ("no scores for", raw({"AA": 1}, alphabet="dna")),
        ("BLOSUM45", raw("BLOSUM63")),
        ("finite", raw({"AA": np.inf})),
        ("gap_open must be at least 0", raw(gap_open=-11)),
    ],
)
def test_mistakes_are_named(message, kernel):
    with pytest.raises(ValueError, match=message):
        kernel(["A*"])


def test_masked_runs_do_not_align():
    globin, other = "VLSPADKTNVKAAWGKVGAHAGEYGAEALERMF", "VHLTPEEKSAVTALWGKVNVDEVGGEALGRLL"
    ubiquitin, mask = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEG", "X" * 60
    related, unrelated = gk.LocalAlignmentKernel()([globin + mask], [other, ubiquitin + mask])[0]
    assert related > 2 * unrelated
