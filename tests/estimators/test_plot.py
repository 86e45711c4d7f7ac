"""What each picture holds, read back from its artists."""

import io
import runpy

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA
from sklearn.dummy import DummyClassifier

import genkern as gk
from support import ROOT

JS = gk.JensenShannonKernel()
NAMES = ["$x_1", r"$\nonsense{$", "_$a$"]
DOCUMENT = ["cat"] * 30 + ["dog"] * 70


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture
def data(rng):
    return rng.dirichlet([1, 1, 1], 12), np.array(NAMES * 4)


def rendered_texts(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    return {text.get_text(): text for text in ax.findobj(Text)}


def test_gram_is_ordered_by_class(ax, data):
    X, y = data
    assert gk.plot.gram(JS, X, y, ax=ax) is ax
    by_class = np.vstack([X[y == name] for name in sorted(NAMES)])
    assert np.allclose(ax.images[0].get_array(), JS(by_class))
    assert [label.get_text() for label in ax.get_yticklabels()] == sorted(NAMES)
    assert list(ax.get_yticks()) == [1.5, 5.5, 9.5]


@pytest.mark.parametrize("order", [["low", "mid", "unused", "high"], [2.5, 0.5, 9.0, 1.5]])
def test_categories_keep_their_order(data, order):
    X, codes = data[0], np.array([3, 0, 1] * 4)
    y, names = pd.Series(pd.Categorical.from_codes(codes, order)), [order[i] for i in (0, 1, 3)]
    left, right = Figure().subplots(1, 2)
    gk.plot.gram(JS, X, y, ax=left)
    assert np.allclose(left.images[0].get_array(), JS(X[np.argsort(codes, kind="stable")]))
    for texts in left.get_yticklabels(), gk.plot.embedding(JS, X, y, ax=right).get_legend().texts:
        assert [text.get_text() for text in texts] == list(map(str, names))


def test_too_many_names_do_not_cover_the_picture(rng):
    X, y = rng.random((120, 3)), [f"sample {i}" for i in range(120)]
    left, right = Figure().subplots(1, 2)
    gk.plot.gram(JS, X, y, ax=left)
    assert not left.lines
    assert len(left.get_xticks()) < 15
    assert gk.plot.embedding(JS, X, y, ax=right).get_legend() is None
    assert sum(len(dots.get_offsets()) for dots in right.collections) == 120


def test_gram_takes_a_matrix_with_infinities_and_a_target(ax):
    D = gk.divergence.KullbackLeibler()([[1, 1], [1, 0], [1, 2]])
    gk.plot.gram(D, [0.3, 0.2, 0.1], ax=ax)
    assert np.array_equal(ax.images[0].get_array().filled(np.inf), D[::-1, ::-1])
    assert "divergence" in rendered_texts(ax)


def test_spectrum_marks_the_negative_part(ax):
    gk.plot.spectrum(gk.HeatKernel(t=10), np.vstack([np.eye(3), 1 - np.eye(3)]), ax=ax)
    _, rest, negative = ax.lines
    assert negative.get_ydata().min() == pytest.approx(-0.0076277, abs=1e-7)
    assert (negative.get_ydata() < 0).all()
    assert len(rest.get_ydata()) + len(negative.get_ydata()) == 6
    assert ax.get_ylim()[0] < -0.0076277


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "function", [gk.LinearKernel(), gk.divergence.SquaredEuclidean()], ids=repr
)
def test_rounding_is_not_marked_as_negative(ax, data, function, dtype):
    gk.plot.spectrum(function(data[0].astype(dtype)), ax=ax)
    assert "none negative" in rendered_texts(ax)


def test_embedding_is_kernel_pca(ax, data):
    X, y = data
    gk.plot.embedding(JS, X, y, ax=ax)
    expected = KernelPCA(2, kernel="precomputed").fit_transform(JS(X))
    for name, dots in zip(sorted(NAMES), ax.collections, strict=True):
        assert np.allclose(np.abs(dots.get_offsets()), np.abs(expected[y == name]))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == sorted(NAMES)


def test_embedding_reads_a_divergence_as_squared_distances(ax, data):
    X, _ = data  # three bins that sum to 1 lie in a plane
    gk.plot.embedding(gk.divergence.SquaredEuclidean()(X), X[:, 0], ax=ax)
    assert np.allclose(pdist(ax.collections[0].get_offsets()), pdist(X))
    assert np.array_equal(ax.collections[0].get_array(), X[:, 0])


def histograms(points):
    top = points[:, 1] * 2 / np.sqrt(3)
    right = points[:, 0] - top / 2
    return np.maximum(np.column_stack([1 - right - top, right, top]), 0)


def test_simplex_draws_level_sets_and_geodesics(ax):
    center, end = [[6, 3, 1]], [[1, 1, 8]]
    gk.plot.simplex(JS, center[0], geodesics_to=end, ax=ax)
    (bands,) = ax.collections
    for band, path in enumerate(bands.get_paths()[-4:], start=len(bands.levels) - 5):
        outline = histograms(path.vertices)
        values = JS(outline[outline.min(axis=1) > 0.03], center)  # off the triangle's edges
        assert len(values) > 10
        assert np.abs(values - bands.levels[band : band + 2]).min(axis=1).max() < 1e-3
    distance, path = gk.divergence.FisherRao(), histograms(ax.lines[0].get_xydata())
    assert np.allclose(distance(path, center) + distance(path, end), distance(center, end))
    assert np.allclose(path[[0, -1]] * 10, center + end)


def test_simplex_leaves_out_infinite_edges(ax):
    gk.plot.simplex(gk.divergence.KullbackLeibler(symmetric=True), geodesics_to=[], ax=ax)
    assert np.isfinite(ax.collections[0].levels).all()
    assert len(ax.lines) == 1  # the centre


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_a_path_between_two_words_keeps_its_length(ax, smoothing):
    curves = gk.LowbowCurves(sigma=0.05, smoothing=smoothing).fit([DOCUMENT, ["emu", "fox"]])
    gk.plot.lowbow_path(curves, DOCUMENT, marks=[0.3], ax=ax)
    path = ax.lines[0].get_xydata()
    ends = curves.curve(DOCUMENT, [0, 1]).toarray() + curves.background_
    chord = gk.divergence.FisherRao()(ends)[0, 1]
    assert np.linalg.norm(path[0] - path[-1]) == pytest.approx(chord, rel=0.01 * smoothing + 1e-6)


def test_the_speed_peaks_where_the_words_change(ax):
    curves = gk.LowbowCurves(sigma=0.05)
    locations, speed = gk.plot.lowbow_speed(curves, DOCUMENT, ax=ax).lines[0].get_data()
    assert locations[speed.argmax()] == pytest.approx(0.3, abs=0.005)
    assert speed.sum() * locations[1] == pytest.approx(np.pi, rel=1e-3)
    assert not hasattr(curves, "vocabulary_")


def table_of(X, y):
    rivals = dict(zip(NAMES, [JS, gk.LinearKernel(), DummyClassifier()], strict=True))
    return gk.compare_kernels(rivals, X, y, cv=2, factors=[1], Cs=[1])


def test_comparison_has_the_best_on_top(ax, data):
    table = table_of(*data)
    gk.plot.comparison(table, ax=ax)
    assert ax.yaxis_inverted()
    for row, bar, label in zip(table, ax.containers, ax.get_yticklabels(), strict=True):
        assert label.get_text() == row.name
        ends = bar.lines[2][0].get_segments()[0][:, 0]
        assert ends == pytest.approx([row.score - row.spread, row.score + row.spread])


@pytest.mark.parametrize(
    "draw",
    [
        lambda X, y: gk.plot.gram(JS, X, y),
        lambda X, y: gk.plot.embedding(JS, X, y),
        lambda X, y: gk.plot.simplex(JS, labels=NAMES),
        lambda X, y: gk.plot.comparison(table_of(X, y)),
    ],
)
def test_labels_stay_text_on_a_new_figure(data, draw):
    pyplot.switch_backend("Agg")
    ax = draw(*data)
    texts = rendered_texts(ax)
    pyplot.close(ax.figure)
    assert not any(texts[name].get_parse_math() for name in NAMES)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: gk.plot.gram(JS), "give samples X"),
        (lambda: gk.plot.gram(np.ones((2, 3))), "must be square"),
        (lambda: gk.plot.gram(np.eye(3), [0, 1]), "each of the 3 samples"),
        (lambda: gk.plot.gram(np.eye(3), ax=Figure()), "one matplotlib Axes"),
        (lambda: gk.plot.spectrum([[1, 2], [0, 1]]), "not symmetric"),
        (lambda: gk.plot.embedding([[1]]), "two samples or more"),
        (lambda: gk.plot.simplex(JS, [1, 1]), "three bins"),
        (lambda: gk.plot.simplex(gk.divergence.KullbackLeibler(), [1, 1, 0]), "infinite inside"),
        (lambda: gk.plot.lowbow_speed(gk.LowbowCurves(), DOCUMENT, marks=[30]), "from 0 to 1"),
        (lambda: gk.plot.lowbow_path(gk.LowbowCurves().fit([DOCUMENT]), "emu"), "no word"),
        (lambda: gk.plot.comparison([]), "result of compare_kernels"),
    ],
)
def test_bad_input_leaves_no_figure(draw, message):
    before = pyplot.get_fignums()
    with pytest.raises((ValueError, TypeError), match=message):
        draw()
    assert pyplot.get_fignums() == before


@pytest.mark.slow
def test_the_manuals_pictures_can_be_drawn(tmp_path):
    folder = ROOT / "docs" / "images"
    runpy.run_path(str(folder / "draw.py"))["main"](tmp_path)
    drawn = list(tmp_path.glob("*.png"))
    assert len(drawn) == 4
    for picture in drawn:
        assert pyplot.imread(picture).shape == pyplot.imread(folder / picture.name).shape
