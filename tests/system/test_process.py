"""The process survives its own exit and a fork, and knows the memory that it may use."""

import ctypes.util

import numpy as np
import psutil
import pytest

import genkern as gk
from genkern._runtime import memory
from genkern._runtime.native import core
from support import linux_only, run_python

MB = 10**6


def test_python_can_exit_while_daemon_threads_call_back():
    code = """
        import io, sys, threading, time
        import numpy as np
        import genkern as gk

        class SlowTerminal(io.RawIOBase):
            def writable(self):
                return True

            def write(self, data):
                time.sleep(0.02)
                return len(data)

        class SlowExit:  # gives each thread the time to ask for the GIL
            def __del__(self, sleep=time.sleep):
                sleep(0.5)

        sys.stderr, sys.slow_exit = io.TextIOWrapper(io.BufferedWriter(SlowTerminal())), SlowExit()
        X, js = np.random.default_rng(0).random((200_000, 4)), gk.divergence.JensenShannon()
        own = gk.divergence.FunctionDivergence(lambda x, y: time.sleep(0.001) or 1.0)

        def work(job, progress):
            with gk.config_context(progress=progress, n_threads=2):
                while True:
                    job()

        jobs = [
            (lambda: gk.nearest_neighbors(js, X), True),
            (lambda: js(X[:9]), True),
            (lambda: gk.nearest_neighbors(own, X[:999]), True),
            (lambda: gk.nearest_neighbors(own, X[:999]), False),
            (lambda: own(X[:999]), False),
        ]
        threads = [threading.Thread(target=work, args=job, daemon=True) for job in jobs]
        for thread in threads:
            thread.start()
        time.sleep(1)
        print(all(thread.is_alive() for thread in threads))
    """
    assert run_python(code) == "True"


@linux_only
@pytest.mark.skipif(
    not (core.openmp and ctypes.util.find_library("gomp")), reason="needs GCC's OpenMP"
)
@pytest.mark.slow
def test_a_child_that_is_the_first_to_import_genkern():
    """It keeps its threads, unless it may have the parent's OpenMP."""
    code = f"""
        import ctypes, os, signal
        import numpy as np, sklearn.base

        def child():
            if os.fork() == 0:
                signal.alarm(40)
                import genkern as gk
                with gk.config_context(n_threads=2):
                    total = gk.divergence.TotalVariation()(np.tile(np.eye(2), (400, 1))).sum()
                    print(total, gk._runtime.config.thread_count(), flush=True)
                os._exit(0)
            assert os.wait()[1] == 0

        child()
        openmp = ctypes.CDLL({core.__file__!r})  # finds the very library that the core links to
        openmp.GOMP_parallel(ctypes.CDLL(None).getpid, None, 2, 0)
        child()
    """
    assert run_python(code).split() == ["640000.0", "2", "640000.0", "1"]


def mock_tree(tmp_path, monkeypatch, groups, mounts, files):
    lines = [
        f"3{i} 27 0:3{i} {root} {tmp_path / folder} rw,relatime shared:9 - {system}"
        for i, (root, folder, system) in enumerate(mounts)
    ]
    for name, text in {"cgroup": groups, "mountinfo": "\n".join(lines), **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(memory, "_PROCESS", tmp_path)


V1, V2 = "cgroup cgroup rw,memory", "cgroup2 cgroup2 rw,nsdelegate"
STAT1 = f"cache {9 * MB}\nrss 5\ntotal_cache {50 * MB}\ntotal_rss {20 * MB}\ntotal_rss_huge 7\n"
STAT1 += f"total_shmem {10 * MB}"
STAT2 = f"anon {20 * MB}\nfile {50 * MB}\nshmem {10 * MB}\nanon_thp 7"


def v1(folder, limit):
    return {f"{folder}/memory.limit_in_bytes": limit, f"{folder}/memory.stat": STAT1}


def v2(folder, limit):
    return {f"{folder}/memory.max": limit, f"{folder}/memory.stat": STAT2}


TREES = {
    "v2, own group": ("0::/a/b", [("/", "m", V2)], v2("m/a", "max") | v2("m/a/b", 100 * MB)),
    "v2, ancestor": (
        "0::/slurm/job 1/step",
        [("/", "m", V2)],
        v2("m/slurm/job 1", 100 * MB) | v2("m/slurm/job 1/step", 500 * MB) | v2("m/slurm/x", 1),
    ),
    "v2, container": ("0::/", [("/", "m", V2)], v2("m", 100 * MB)),
    "v1, ancestor": (
        "5:cpu,cpuacct:/other\n4:memory:/slurm/job/step\n0::/other",
        [("/", "c", "cgroup cgroup rw,cpu,cpuacct"), ("/", "m", V1), ("/", "u", V2)],
        v1("m/slurm/job", 100 * MB) | v1("m/slurm/job/step", 2**63 - 4096) | v1("m/other", 1),
    ),
    "v1, inside a container": (
        "4:blkio,memory,pids:/docker/abc/job",
        [("/docker/abc", "m", "cgroup cgroup rw,blkio,memory,pids")],
        v1("m", 900 * MB) | v1("m/job", 100 * MB),
    ),
}


@pytest.mark.parametrize("tree", TREES)
def test_the_limit_of_a_control_group_is_seen(tree, tmp_path, monkeypatch):
    mock_tree(tmp_path, monkeypatch, *TREES[tree])
    with pytest.raises(MemoryError, match="needs 72 MB, but 70 MB is available"):
        gk.LinearKernel()(np.ones((3000, 1)))


def test_a_limit_without_statistics_counts_this_process(tmp_path, monkeypatch):
    limit = psutil.Process().memory_info().rss + 50 * MB
    mock_tree(tmp_path, monkeypatch, "0::/", [("/", "m", V2)], {"m/memory.max": limit})
    assert memory.available_bytes() == pytest.approx(50 * MB, abs=10 * MB)


def test_without_control_groups_the_machine_is_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    assert memory.available_bytes() > psutil.virtual_memory().available / 2
