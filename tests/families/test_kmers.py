"""The k-mer kernels by both of their routes, and their features."""

from collections import Counter

import numpy as np
import pytest
from Bio.Seq import Seq
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import genkern as gk
import reference
from genkern._runtime.native import core
from support import between, golden


@pytest.fixture(params=[True, False], ids=["features", "counting"])
def route(request, monkeypatch):
    monkeypatch.setattr(core, "prefers_features", lambda *_: request.param)


def raw(*arguments, **options):
    return gk.KmerKernel(*arguments, normalize=False, **options)


def dna(rng, *lengths):
    return ["".join(rng.choice(list("ACGT"), length)) for length in lengths]


@pytest.mark.usefixtures("route")
def test_golden_values():
    given, expected = golden("kmers")
    kernels = {
        "spectrum": raw(3),
        "mismatch": raw(3, 1, alphabet="dna"),
        "gapped": raw(4, gaps=2),
        "gapped_both_strands": raw(4, gaps=2, both_strands=True),
    }
    assert {name: between(k, given["x"], given["y"]) for name, k in kernels.items()} == expected


@given(st.lists(st.text("ACGTN", max_size=14), min_size=1, max_size=3), st.data())
def test_both_routes_and_the_features_match_the_definition(X, data):
    length = data.draw(st.integers(1, 4))
    changes = {
        data.draw(st.sampled_from(["gaps", "mismatches"])): data.draw(st.integers(0, length - 1))
    }
    options = {"alphabet": "dna", "both_strands": data.draw(st.booleans()), **changes}
    expected = reference.matrix(raw(length, **options), X, X)
    for by_features in (True, False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(core, "prefers_features", lambda *_, wanted=by_features: wanted)
            assert_array_equal(raw(length, **options)(X), expected)
            assert_array_equal(raw(length, **options).diag(X), expected.diagonal())
    if expected.any():
        counts = gk.KmerCounts(length, **options).fit_transform(X)
        assert_allclose((counts @ counts.T).toarray(), expected, rtol=1e-14)


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("kernel", [raw(9, gaps=7, both_strands=True), raw(3), raw(1)], ids=repr)
def test_strings_of_many_pieces_and_runs_that_fill_a_counter(kernel, rng):
    X = [*dna(rng, 135, 136, 700, 3), "A" * 600, "AT" * 200]
    assert_array_equal(kernel(X, X[::-1]), reference.matrix(kernel, X, X[::-1]))


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("letters", [253, 254, 255, 256, 3000])
def test_any_number_of_letters(letters, rng):
    tokens = [f"w{k}" for k in range(letters)]
    X = [tokens, tokens[-9:] * 2, list(rng.choice(tokens[-3:], 40))]
    assert_array_equal(raw(3, gaps=1)(X), reference.matrix(raw(3, gaps=1), X, X))


def test_words_too_long_for_features(rng):
    (x,) = dna(rng, 300)
    y = x[:150] + ("A" if x[150] != "A" else "C") + x[151:]
    assert between(raw(127), x, y) == 174 - 127
    assert between(raw(127, gaps=1), x, y) == 47 * 127 + 127


def test_a_megabase_takes_the_features(rng):
    x, y = rng.integers(4, size=(2, 10**6))
    first, second = (np.bincount(np.convolve(s, 4 ** np.arange(8), "valid")) for s in (x, y))
    assert between(raw(8), x, y) == first @ second


def test_an_entry_does_not_depend_on_the_letters_of_other_strings():
    kernel, reference_set = gk.KmerKernel(3, gaps=1), ["the cat", "a hat"]
    queries = ["the dog", "zzz qqq the", "the cat"]
    expected = reference.matrix(kernel, queries, reference_set)
    library = gk.ReferenceSet(kernel, reference_set)
    for row, query in zip(expected, queries, strict=True):
        assert_allclose(library([query])[0], row, rtol=1e-14)
    assert_allclose(kernel(queries, reference_set), expected, rtol=1e-14)


def test_strings_without_words_give_zero():
    assert_array_equal(
        gk.KmerKernel(3, alphabet="dna")(["", "AC", "ACNGT", "ACG"]), np.diag([0, 0, 0, 1])
    )
    assert gk.KmerKernel(3)([""], [""]) == 0


def test_case_and_containers_do_not_matter_in_a_named_alphabet():
    kernel = gk.KmerKernel(3, 1, alphabet="dna")
    assert_array_equal(kernel([Seq("ACGTTA"), b"acguua", [0, 1, 2, 3, 3, 0]]), np.ones((3, 3)))


@pytest.mark.parametrize(
    ("X", "message"),
    [(["ACGT", "acgt"], "both cases"), (["ACGTNR-"], "N, which"), (["ACGT", "ACGU"], "T and U")],
)
def test_biological_strings_without_an_alphabet_are_not_misread_in_silence(X, message):
    for action in (
        gk.KmerKernel(2),
        gk.KmerCounts(2).fit,
        gk.GramTransformer(gk.KmerKernel(2, 1)).fit,
    ):
        with pytest.warns(UserWarning, match=message):
            action(X)


@pytest.mark.parametrize(
    ("error", "message", "action"),
    [
        (ValueError, "'Z' at position 1", lambda: raw(1, alphabet="dna")(["AZ"])),
        (ValueError, "mismatches or gaps", lambda: raw(3, 1, 1)(["A"])),
        (ValueError, "gaps must be between 0 and 2", lambda: raw(3, gaps=3)(["A"])),
        (ValueError, "both_strands", lambda: raw(3, alphabet="TGAC", both_strands=True)(["A"])),
        (ValueError, "write both alike", lambda: raw(1)(["AC"], [[0, 1]])),
        (NotFittedError, "give an alphabet", lambda: raw(3, 1)(["ACGT"])),
        (TypeError, "one string", lambda: raw(3)("ACGT")),
        (ValueError, "no word of 3", lambda: gk.KmerCounts(3).fit(["AC"])),
    ],
)
def test_mistakes_are_named(error, message, action):
    with pytest.raises(error, match=message):
        action()


def test_unknown_letters_can_be_left_out():
    assert between(raw(2, alphabet="dna", handle_unknown="ignore"), "AC-AC", "AC-") == 2


def test_the_names_of_the_counts_are_their_words():
    counts = gk.KmerCounts(2).fit([["to", "be", "or", "to", "be"]])
    named = zip(
        counts.get_feature_names_out(),
        counts.transform([["to", "be", "new"]]).toarray()[0],
        strict=True,
    )
    assert dict(named) == {"be or": 0, "or to": 0, "to be": 1}
    strands = gk.KmerCounts(31, both_strands=True).fit(["T" * 32])
    assert list(strands.get_feature_names_out()) == ["A" * 31]


def test_a_new_letter_may_lie_in_a_gap():
    counts = gk.KmerCounts(3, gaps=1).fit(["abc"])
    names = counts.get_feature_names_out()[counts.transform(["axc"]).indices]
    assert Counter(names) == {"a.c": 1}


def test_counts_suit_linear_models_and_histogram_kernels(rng):
    X = [s + motif + t for motif in ("GATTACA", "CCCGGGC") * 15 for s, t in [dna(rng, 9, 9)]]
    for learner in LinearSVC(), gk.KernelClassifier(gk.JensenShannonKernel()):
        model = make_pipeline(gk.KmerCounts(4, gaps=1), learner).fit(X[:20], [0, 1] * 10)
        assert model.score(X[20:], [0, 1] * 5) == 1


def test_input_without_usable_words_is_warned_of():
    with pytest.warns(UserWarning, match="is one token"):
        gk.KmerKernel(3)([["ACGTT"], ["ACGTT"]])
    with pytest.warns(UserWarning, match="check their case"):
        gk.KmerKernel(3, alphabet="ACGT", handle_unknown="ignore")(["acgtt"])
    with pytest.warns(UserWarning, match="check their case"):
        gk.KmerCounts(2).fit(["ACG"]).transform([[0, 1, 2]])


@pytest.mark.parametrize(
    ("alphabet", "sample", "end"),
    [("protein", "MKV*", r"'W', 'Y'\)"), (range(1000), [1, 1000], r"24, 25, \.\.\.\)")],
)
def test_a_message_lists_the_whole_alphabet_or_shows_the_cut(alphabet, sample, end):
    with pytest.raises(ValueError, match=f"not in the alphabet .*{end}; add it"):
        gk.KmerKernel(2, alphabet=alphabet)([sample])
