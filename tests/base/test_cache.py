import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import genkern as gk
from genkern._runtime import config
from genkern._runtime.native import core
from support import run_python

KERNEL = gk.JensenShannonKernel()


@pytest.fixture
def computed(monkeypatch):
    """An entry for each time that Jensen-Shannon divergences are computed."""
    calls = []

    def jensen_shannon(*arguments):
        pairs = core.engines.jensen_shannon(*arguments)
        calls.append(pairs.shape)
        return pairs

    monkeypatch.setattr(gk.divergence.JensenShannon, "_engine", jensen_shannon)
    return calls


@pytest.fixture(params=["memory", "disk", "joblib"])
def cached(request, tmp_path):
    places = {"memory": 10**7, "disk": tmp_path, "joblib": joblib.Memory(tmp_path, verbose=0)}
    return gk.Cached(clone(KERNEL), memory=places[request.param])


def test_a_grid_search_computes_each_fold_once(cached, computed, rng):
    X, y = rng.random((50, 8)), np.arange(50) % 2
    grid = {"C": [1, 10, 100], "kernel__kernel__t": list(np.geomspace(0.25, 32, 8))}
    GridSearchCV(SVC(kernel=cached), grid, cv=5, refit=False, error_score="raise").fit(X, y)
    assert sorted(computed) == [(10, 40)] * 5 + [(40, 40)] * 5


def test_the_median_shares_the_training_matrix(cached, computed, rng):
    gram = gk.GramTransformer(cached.set_params(kernel__t="median"))
    make_pipeline(gram, SVC(kernel="precomputed")).fit(rng.random((20, 4)), np.arange(20) % 2)
    assert computed.count((20, 20)) == 1


def test_survives_clone_and_pickle_and_hands_out_copies(cached, computed, rng):
    X, early = rng.random((9, 4)), clone(cached)
    first = cached(X)
    expected = first.copy()
    first[:] = -1
    for twin in (cached, early, pickle.loads(pickle.dumps(cached))):
        assert_array_equal(twin(X.copy()), expected)
    assert len(computed) == 1


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array, pd.DataFrame])
def test_a_change_in_place_is_never_missed(cached, rng, layout):
    X = layout(rng.random((200, 40)))
    cached(X)
    (X.iloc if layout is pd.DataFrame else X)[117, 23] = 5
    assert_array_equal(cached(X), KERNEL(X))


def test_everything_that_changes_a_value_changes_the_key(cached, computed, rng, monkeypatch):
    X = rng.integers(1, 9, (6, 4)).astype(float)
    frame = pd.DataFrame(X, columns=list("abcd"))
    for kernel in [
        KERNEL,
        gk.JensenShannonKernel(unit_mass=False),
        gk.ChiSquaredKernel(),
        *(gk.KullbackLeiblerKernel(smoothing=s) for s in (1, 2)),
        *(gk.JensenTsallisKernel(order) for order in (0.5, 1.5)),
        *(gk.MahalanobisKernel(c * frame.cov(), ridge=1) for c in (20, 30)),
        *(gk.FunctionKernel(lambda a, b, c=c: c * a[0]) for c in (1, 2)),
    ]:
        cached.set_params(kernel=kernel)
        for arguments in [
            (X,),
            (X.astype(np.float32),),
            (X, X[::-1]),
            (X[::-1], X),
            (frame, frame.copy()),
            (frame, frame.set_axis(list("badc"), axis=1)),
        ]:
            if isinstance(kernel, gk.FunctionKernel):
                arguments = [np.asarray(argument) for argument in arguments]
            found, expected = cached(*arguments), kernel(*arguments)
            assert found.dtype == expected.dtype
            assert_array_equal(found, expected)
        assert_array_equal(cached.diag(X), kernel.diag(X))
    cached.set_params(kernel=KERNEL)
    assert cached(X.reshape(4, 6)).shape == (4, 4)
    computed.clear()
    monkeypatch.setattr(config, "__version__", "later")
    cached(X)
    assert len(computed) == 1


def test_memory_is_bounded_and_drops_the_least_recently_used(computed, rng):
    cached = gk.Cached(KERNEL, memory=2 * 8 * 50**2 + 2000)
    a, b, c = rng.random((3, 50, 4))
    for X in (a, b, a, c, a):
        cached(X)
        assert cached._in_memory.n_bytes <= cached.memory
    assert len(computed) == 3
    large = rng.random((200, 4))
    assert_array_equal(cached(large), KERNEL(large))
    computed.clear()
    cached(a), cached(b)
    assert len(computed) == 1


@pytest.mark.parametrize("function", [KERNEL, gk.divergence.JensenShannon()])
def test_clear_empties_the_cache_of_every_clone(function, cached, computed, rng):
    cached, X = gk.Cached(function, cached.memory), rng.random((9, 4))
    cached.clear()
    cached(X)
    clone(cached).clear()
    assert cached._in_memory.n_bytes == 0
    for _ in range(2):
        cached(X)
    assert len(computed) == 2


@pytest.mark.parametrize("as_path", [str, Path])
@pytest.mark.parametrize("through_joblib", [False, True])
def test_the_disk_cache_keeps_to_its_own_folder(as_path, through_joblib, tmp_path):
    def others():
        files = (path for path in tmp_path.rglob("*") if "genkern-cache" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in files}

    for name in ("results", "genkern", "joblib/mine", "a" * 64):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "output.pkl").write_text(name)
    memory = joblib.Memory(as_path(tmp_path), verbose=0) if through_joblib else as_path(tmp_path)
    cached, before = gk.Cached(KERNEL, memory), others()
    cached(np.eye(3))
    assert (len(list(tmp_path.rglob("*.pkl"))), others()) == (5, before)
    cached.clear()
    assert (len(list(tmp_path.rglob("*.pkl"))), others()) == (4, before)


def test_a_cache_that_is_switched_off_can_be_cleared():
    cached = gk.Cached(KERNEL, joblib.Memory(None))
    cached.clear()
    assert cached([[1, 2]]) == 1


def test_a_pickle_carries_no_matrices(rng):
    cached = gk.Cached(KERNEL)
    cached(rng.random((100, 4)))
    assert len(pickle.dumps(cached)) < 1000


def test_a_worker_keeps_its_cache_between_tasks():
    code = f"""
        import gc, pickle, numpy as np
        task = {pickle.dumps(gk.Cached(KERNEL))!r}
        pickle.loads(task)(np.eye(30))
        gc.collect()
        print(pickle.loads(task)._in_memory.n_bytes > 7200)
    """
    assert run_python(code) == "True"


@pytest.mark.parametrize("share", [0, 0.001, 0.6, 0.999])
def test_a_truncated_file_is_recomputed_and_replaced(tmp_path, computed, rng, share):
    cached, X = gk.Cached(KERNEL, tmp_path), rng.random((60, 4))
    expected = cached(X)
    (file,) = tmp_path.rglob("*.pkl")
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert_array_equal(cached(X), expected)
    assert_array_equal(cached(X), expected)
    assert len(computed) == 2


@pytest.mark.slow
def test_two_processes_share_a_directory(tmp_path, computed):
    code = f"""
        import numpy as np, genkern as gk
        kernel = gk.JensenShannonKernel()
        for X in np.random.default_rng(0).random((40, 200, 4)):
            assert np.array_equal(gk.Cached(kernel, {str(tmp_path)!r})(X), kernel(X))
    """
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run_python, [code, code]))
    gk.Cached(KERNEL, tmp_path)(np.random.default_rng(0).random((40, 200, 4))[-1])
    assert computed == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("room", [0, 5000])
@pytest.mark.slow
def test_a_full_disk_gives_the_right_answer(tmp_path, room):
    code = f"""
        import resource, warnings, numpy as np, genkern as gk
        kernel, X = gk.JensenShannonKernel(), np.random.default_rng(0).random((100, 4))
        cached = gk.Cached(kernel, {str(tmp_path)!r})
        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
        with warnings.catch_warnings(record=True) as caught:
            print(all(np.array_equal(cached(X), kernel(X)) for _ in range(2)), bool(caught))
    """
    assert run_python(code) == "True True"
    X = np.random.default_rng(0).random((100, 4))
    assert_allclose(gk.Cached(KERNEL, tmp_path)(X), KERNEL(X), rtol=0)


def test_a_file_whose_bytes_changed_is_recomputed(tmp_path, rng):
    cached, X = gk.Cached(KERNEL, tmp_path), rng.random((30, 4))
    cached(X)
    (file,) = tmp_path.rglob("*.pkl")
    file.write_bytes(file.read_bytes()[:2048] + bytes(2048) + file.read_bytes()[4096:])
    assert_array_equal(cached(X), KERNEL(X))


SCALE = 1


def scaled_product(a, b):
    return SCALE * a * b


def test_a_changed_global_changes_the_key_of_a_function(cached, monkeypatch):
    cached.set_params(kernel=gk.FunctionKernel(scaled_product))
    assert cached([3]) == 9
    monkeypatch.setitem(globals(), "SCALE", 2)
    assert cached([3]) == 18


def test_a_hit_still_warns_of_empty_rows(cached):
    for _ in range(2):
        with pytest.warns(gk.EmptyRowWarning, match="Y has 1 empty row"):
            cached([[1, 1]], [[0, 0], [1, 1]])
