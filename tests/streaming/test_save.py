"""save_gram gives the right file or a refusal, whatever happened to the run before."""

import errno
import os
import signal
import struct
import subprocess
import sys
import textwrap
import time

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

import genkern as gk
from genkern._runtime import config
from genkern._runtime.native import core
from genkern._streaming import save

fcntl = pytest.importorskip("fcntl")
JS, KL = gk.divergence.JensenShannon(), gk.divergence.KullbackLeibler()
X = np.random.default_rng(0).dirichlet(np.ones(5), 100)
EXPECTED = {
    "JS": cdist(X, X, "jensenshannon") ** 2,
    "KL": rel_entr(X[:, None], X[None]).sum(axis=2),
}
THIRTY_ROWS = {"JS": 48_000, "KL": 24_000}
each_function = pytest.mark.parametrize(("name", "function"), [("JS", JS), ("KL", KL)])


def assert_right(found, name="JS"):
    assert_allclose(found, EXPECTED[name], rtol=1e-9, atol=1e-15)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "K.npy"


@pytest.fixture
def partial(tmp_path):
    return tmp_path / "K.npy.partial"


@pytest.fixture
def strips(monkeypatch):
    """Records where the strips begin, and runs `events[begin]` once that strip is computed."""

    class Strips(list):
        def interrupt(self, *arguments, at=60, memory=48_000):
            def stop():
                raise KeyboardInterrupt

            self.events[at] = stop
            # Kept, as a notebook keeps its last traceback, and with it the mapped file.
            with pytest.raises(KeyboardInterrupt) as self.traceback:
                gk.save_gram(*arguments, memory=memory)
            self.clear()

    def fill(pairs, begin, end, out, *rest, fill=core.fill_strip):
        fill(pairs, begin, end, out, *rest)
        if isinstance(out, np.memmap):
            written.events.pop(begin, list)()
            written.append(begin)

    written = Strips()
    written.events = {}
    monkeypatch.setattr(core, "fill_strip", fill)
    return written


def unsupported(code):
    def call(*_):
        raise OSError(code, os.strerror(code))

    return call


@each_function
def test_resumes(name, function, path, partial, strips):
    strips.interrupt(path, function, X, memory=THIRTY_ROWS[name])
    assert not path.exists()
    with pytest.raises(ValueError, match="pickle"):  # NumPy's word for any other file
        np.load(partial)
    gk.save_gram(path, function, X, memory=THIRTY_ROWS[name])
    assert strips == [60, 90]
    assert_right(np.load(path), name)
    assert path.stat().st_size == 128 + 8 * 100**2
    assert list(path.parent.iterdir()) == [path]


@each_function
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.integers(128, 80_900), st.integers(1, 3000)), min_size=1, max_size=3),
    st.sampled_from([b"\0", b"\xff", b"?"]),
    st.sampled_from([11_200, 48_000, 10**6]),
)
def test_damage_anywhere_is_repaired(name, function, path, partial, strips, spans, byte, memory):
    strips.interrupt(path, function, X, memory=THIRTY_ROWS[name])
    content = bytearray(partial.read_bytes())
    for start, size in spans:
        content[start : start + size] = byte * len(content[start : start + size])
    partial.write_bytes(content)
    assert_right(gk.save_gram(path, function, X, memory=memory), name)


@pytest.mark.parametrize(("row", "again"), [(17, [17, 60, 90]), (80, [60, 90])])
def test_a_zeroed_row_costs_at_most_its_block(row, again, path, partial, strips):
    """Row 80 is not finished, but holds the mirror image of rows that are."""
    strips.interrupt(path, JS, X)
    np.memmap(partial, float, "r+", 128, (100, 100))[row] = 0
    assert_right(gk.save_gram(path, JS, X, memory=48_000))
    assert strips == again


def test_a_file_that_was_cut_short_starts_again(path, partial, strips):
    strips.interrupt(path, JS, X)
    os.truncate(partial, 30_000)
    assert_right(gk.save_gram(path, JS, X))
    assert strips == [0, 50]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (struct.pack("<16sQ32sQ", b"genkern partial\n", 1, b"d" * 32, 60), "from genkern 0.1.0"),
        (struct.pack("<16sQ", b"genkern partial\n", 3), "needs a later genkern"),
        (bytes(128), "is damaged"),
        (b"notes of my own", "not from save_gram"),
    ],
    ids=["released", "later", "zeroed", "foreign"],
)
def test_a_file_that_cannot_be_taken_up_is_left_alone(start, message, path, partial):
    partial.write_bytes(content := start + bytes(80_000))
    with pytest.raises(ValueError, match=f"{message}.*delete it"):
        gk.save_gram(path, JS, X)
    assert partial.read_bytes() == content
    partial.unlink()
    assert_right(gk.save_gram(path, JS, X))


def test_does_not_resume_another_job(path, strips, monkeypatch):
    def kernel(entry):
        matrix = np.eye(40)
        matrix[20, 20] = entry  # where a repr has dots
        return gk.MahalanobisKernel(matrix)

    rows = np.random.default_rng(0).random((100, 40))
    strips.interrupt(path, kernel(1), rows)
    edited = rows.copy()
    edited[99, 0] += 1
    for job in (kernel(2), rows), (JS, rows), (kernel(1), edited), (kernel(1), rows, rows.copy()):
        with pytest.raises(ValueError, match="other samples, another function"):
            gk.save_gram(path, *job)
    with monkeypatch.context() as patch:
        patch.setattr(config, "__version__", "later")
        with pytest.raises(ValueError, match="another version"):
            gk.save_gram(path, kernel(1), rows)
    assert_array_equal(gk.save_gram(path, kernel(1), rows.copy()), kernel(1)(rows))
    assert strips == [60]


def scaled(factor, key=None):
    return gk.FunctionKernel(lambda A, B: factor * A @ B.T, "positive", vectorized=True, key=key)


def mapped(factor, key=None):
    def transform(rows):
        return np.sqrt(factor) * rows

    transform.cache_key = key
    return gk.Mapped(gk.LinearKernel(), transform)


@pytest.mark.parametrize("own", [scaled, mapped])
def test_a_users_code_is_resumed_only_with_a_key(own, path, strips):
    strips.interrupt(path, own(1), X)
    with pytest.warns(UserWarning, match="cannot be resumed.*key=.*cache_key") as caught:
        assert_allclose(gk.save_gram(path, own(4), X), 4 * X @ X.T)
    assert (strips, len(caught), caught[0].filename) == ([0, 50], 1, __file__)
    strips.interrupt(path, own(1, "first"), X)
    for other in own(4, "second"), own(4):
        with pytest.raises(ValueError, match="another function"):
            gk.save_gram(path, other, X)
    assert_allclose(gk.save_gram(path, own(1, "first"), X), X @ X.T)
    assert strips == [60]


def test_a_long_job_that_could_not_be_resumed_says_so_early(path, monkeypatch):
    gk.save_gram(path, scaled(1), X, memory=48_000)
    monkeypatch.setattr(save, "_SECONDS_WORTH_KEEPING", -1)
    gk.save_gram(path, scaled(1, "key"), X, memory=48_000)
    with pytest.warns(UserWarning, match="cannot be resumed") as caught:
        gk.save_gram(path, scaled(1), X, memory=48_000)
    assert len(caught) == 1


def test_resumes_after_a_kill_and_admits_one_writer(path, tmp_path, strips):
    stalled = tmp_path / "stalled"
    code = f"""
        import time, numpy as np, genkern as gk
        from genkern._runtime.native import core
        def fill(pairs, begin, *rest, fill=core.fill_strip):
            fill(pairs, begin, *rest)
            if begin == 60:
                open({str(stalled)!r}, "w").close()
                time.sleep(100)
        core.fill_strip = fill
        X = np.random.default_rng(0).dirichlet(np.ones(5), 100)
        gk.save_gram({str(path)!r}, gk.divergence.JensenShannon(), X, memory=48_000)
        """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(code)]) as process:
        try:
            while not stalled.exists() and process.poll() is None:
                time.sleep(0.05)
            with pytest.raises(ValueError, match="another run is writing"):
                gk.save_gram(path, JS, X)
        finally:
            process.send_signal(signal.SIGKILL)
    assert not path.exists()
    assert_right(gk.save_gram(path, JS, X))
    assert strips == [60]


@pytest.mark.parametrize("flock", [fcntl.flock, unsupported(errno.ENOSYS)], ids=["flock", "none"])
def test_a_run_that_opened_the_file_before_another_finished_it(flock, path, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(fcntl, "flock", flock)
        gk.save_gram(path, JS, X)
        flock(*arguments)

    monkeypatch.setattr(fcntl, "flock", overtaken)
    with pytest.raises(ValueError, match=r"has just written.*call again"):
        gk.save_gram(path, KL, X)
    first = np.load(path, mmap_mode="r")
    assert_right(gk.save_gram(path, KL, X), "KL")
    assert_right(first)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_without_flock(code, path, strips, monkeypatch):
    def second_writer():
        with pytest.raises(ValueError, match="another run is writing"):
            gk.save_gram(path, KL, X)

    monkeypatch.setattr(fcntl, "flock", unsupported(code))
    strips.events = {0: second_writer, 30: second_writer}
    strips.interrupt(path, JS, X)
    assert not strips.events
    (left_by_a_kill := path.with_name("K.npy.partial.lock")).touch()
    with pytest.raises(ValueError, match=f"killed, delete {left_by_a_kill}"):
        gk.save_gram(path, JS, X)
    left_by_a_kill.unlink()
    assert_right(gk.save_gram(path, JS, X))
    assert strips == [60]
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("code", [errno.EOPNOTSUPP, errno.EINVAL, None])
def test_without_fallocate_the_space_is_still_reserved(code, path, partial, strips, monkeypatch):
    monkeypatch.delattr(os, "posix_fallocate", raising=False)
    if code:
        monkeypatch.setattr(os, "posix_fallocate", unsupported(code), raising=False)
    strips.interrupt(path, KL, X, at=0, memory=800)
    assert 512 * partial.stat().st_blocks >= 80_000
    assert_right(gk.save_gram(path, JS, X))  # there was no finished work to protect


def test_a_file_that_cannot_fit_is_refused(path, monkeypatch):
    with pytest.raises(OSError, match="another disk"):
        gk.save_gram(path, JS, np.ones((5_000_000, 1)))
    monkeypatch.setattr(os, "posix_fallocate", unsupported(errno.EDQUOT), raising=False)
    with pytest.raises(OSError, match="quota"):
        gk.save_gram(path, JS, X)
    assert not list(path.parent.iterdir())
