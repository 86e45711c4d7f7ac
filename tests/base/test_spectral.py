import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.pipeline import make_pipeline

import genkern as gk
from support import close, golden

JS = gk.divergence.JensenShannon()
CORNERS = np.vstack([np.eye(3), 1 - np.eye(3)])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_true_claims_survive_duplicates_and_rounding(rng, dtype):
    X = np.tile(rng.random((60, 3)), (2, 1)).astype(dtype)
    assert gk.check_definiteness(gk.BhattacharyyaKernel(), X)
    assert gk.check_definiteness(gk.divergence.SquaredEuclidean(), X)
    assert gk.check_definiteness(gk.NegativeGeodesicKernel(), X, kind="conditionally_positive")
    for sigma in (1e-3, 1e3):  # underflows; is nearly constant
        assert gk.check_definiteness(gk.GaussianKernel(sigma), X, kind="infinitely_divisible")
    assert "Consistent with being positive definite" in str(gk.check_definiteness(np.eye(2)))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_witness_refutes_the_claim(dtype):
    X = CORNERS.astype(dtype)
    heat, squared = gk.HeatKernel(10), gk.divergence.FisherRao() ** 2
    for function, kind, matrix in [
        (heat, "positive", heat(X)),
        (squared, None, squared(X)),
        (heat, gk.Definiteness.INFINITELY_DIVISIBLE, np.log(heat(X))),
        (heat(X), "infinitely_divisible", np.log(heat(X))),
    ]:
        report = gk.check_definiteness(function, X if callable(function) else None, kind=kind)
        assert not report
        assert report.witness @ matrix @ report.witness == close(report.eigenvalue, rel=1e-4)
        assert (report.eigenvalue > 0) == (function is squared)
        assert kind == "positive" or abs(report.witness.sum()) < 1e-9
        assert str(report).startswith("Not ")


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ((JS,), None, "with samples X"),
        ((np.ones((2, 3)),), None, "square"),
        (([[1, 2], [0, 1]],), None, "not symmetric"),
        (([[np.nan]],), None, "nan at row 0"),
        ((np.eye(2),), "infinitely_divisible", r"entry \(0, 1\) is not positive"),
        ((np.eye(2),), "unknown", "kind must be"),
    ],
)
def test_bad_checks(arguments, kind, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gk.check_definiteness(*arguments, kind=kind)


def test_spectral_transforms():
    given, value = golden("spectral_transforms")
    K = np.array(given["K"], float)
    shifted = K + (0.5 - value["min_eigenvalue"]) * np.eye(3)
    expected = {**value, "shift": shifted, "square": K @ K, "exp": linalg.expm(0.3 * K)}
    for method in ("clip", "flip", "shift", "square", "exp"):
        transform = gk.SpectralTransform(method, t=0.3, ridge=0.5)
        assert_allclose(transform.fit_transform(K), expected[method], atol=1e-12)
        rows = K if method == "shift" else np.array(expected[method])
        assert_allclose(transform.transform(K[1:]), rows[1:], atol=1e-12)
    with pytest.raises(ValueError, match="overflows"):
        gk.SpectralTransform("exp").fit([[1000.0]])


def test_a_repair_rescues_kernel_pca_and_maps_test_rows(rng):
    gram, pca = gk.GramTransformer(gk.HeatKernel(10)), KernelPCA(6, kernel="precomputed")
    with pytest.raises(ValueError, match="significant negative eigenvalues"):
        make_pipeline(gram, pca).fit(CORNERS)
    model = make_pipeline(gram, gk.SpectralTransform("clip"), pca)
    assert_allclose(model.fit_transform(CORNERS), model.transform(CORNERS), atol=1e-7)
    assert np.isfinite(model.transform(rng.random((2, 3)))).all()


def test_embedding_of_a_kernel(rng):
    X, new, kernel = rng.random((12, 4)), rng.random((5, 4)), gk.ChiSquaredKernel(3)
    embedding = gk.HilbertEmbedding(kernel)
    train = embedding.fit_transform(X)
    assert_allclose(train @ train.T, kernel(X), rtol=1e-10)
    assert_allclose(embedding.transform(new) @ train.T, kernel(new, X), rtol=1e-9)
    assert_allclose(embedding.eigenvalues_, np.linalg.eigvalsh(kernel(X))[::-1] / 12, rtol=1e-9)
    functions = embedding.eigenfunctions(X)
    assert_allclose(functions.T @ functions / 12, np.eye(12), atol=1e-9)
    applied = kernel(new, X) @ functions / 12
    assert_allclose(applied, embedding.eigenfunctions(new) * embedding.eigenvalues_, atol=1e-10)


def test_mercer_eigenvalues_approach_the_known_ones():
    """Those of min(x, y) on the unit interval are 1 / ((k - 1/2) pi)^2."""
    X = (np.arange(400)[:, None] + 0.5) / 400
    found = gk.HilbertEmbedding(gk.AdditiveKernel("intersection", unit_mass=False), 3).fit(X)
    assert_allclose(found.eigenvalues_, 1 / (np.pi * np.array([0.5, 1.5, 2.5])) ** 2, rtol=1e-4)


def test_embedding_of_a_divergence(rng):
    X, new = rng.random((12, 4)), rng.random((5, 4))
    train = gk.HilbertEmbedding(JS + 1).fit_transform(X)
    assert_allclose(cdist(train, train, "sqeuclidean"), JS(X), atol=1e-12)
    flat = gk.HilbertEmbedding(gk.divergence.SquaredEuclidean(), 6).fit(X)
    assert_allclose(cdist(flat.transform(new), flat.transform(X)), cdist(new, X), rtol=1e-9)
    assert_array_equal(flat.transform(new)[:, 4:], 0)
    with pytest.warns(UserWarning, match="does not embed exactly"):
        gk.HilbertEmbedding(gk.HeatKernel(10)).fit(CORNERS)


def test_rkhs_functions(rng):
    X, Y, a, b = rng.random((4, 3)), rng.random((5, 3)), rng.random(4), rng.random(5)
    f, g = gk.RKHSFunction(gk.LinearKernel(), X, a), gk.RKHSFunction(gk.LinearKernel(), Y, b)
    assert f(Y) == close(Y @ (a @ X))
    assert f.inner(g) == close((a @ X) @ (b @ Y))
    assert f.norm() == close(np.linalg.norm(a @ X))
    with pytest.raises(ValueError, match="equal kernel"):
        f.inner(gk.RKHSFunction(gk.GaussianKernel(), Y, b))
    with pytest.raises(ValueError, match="no Hilbert space"):
        gk.RKHSFunction(gk.HeatKernel(), X, a)
    with pytest.raises(ValueError, match="4 finite numbers"):
        gk.RKHSFunction(gk.LinearKernel(), X, b)


def test_graph_diffusion():
    given, value = golden("graph_diffusion")
    path = nx.path_graph("abc")
    adjacency = nx.to_numpy_array(path)
    for graph in (path, adjacency, sparse.csr_array(adjacency), adjacency + np.eye(3)):
        assert gk.graph_diffusion(graph, given["t"]) == close(value)
    club = nx.karate_club_graph()
    expected = linalg.expm(-0.1 * nx.laplacian_matrix(club).toarray())
    assert_allclose(gk.graph_diffusion(club, 0.1), expected, atol=1e-13)
    assert gk.graph_diffusion(club, 1e15) == close(np.full((34, 34), 1 / 34))
    with pytest.raises(ValueError, match="not symmetric"):
        gk.graph_diffusion(nx.DiGraph([(0, 1)]))
    with pytest.raises(ValueError, match="negative weight"):
        gk.graph_diffusion(-adjacency)
