"""The benchmark's bookkeeping. Its times are not tested."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks import harness, tables
from benchmarks.ceilings import Work, nearest_ceiling, shared_bins
from benchmarks.harness import Contender, Job, Measurement
from genkern._runtime.config import thread_count
from support import run_python


def test_shared_bins_counts_one_triangle():
    present = np.random.default_rng(0).random((30, 20)) < 0.3
    expected = np.triu(present.astype(int) @ present.T).sum()
    assert shared_bins(present) == shared_bins(sparse.csc_array(present)) == expected


def test_a_job_is_held_against_the_ceiling_that_binds_it():
    rates = {
        "float32 matrix product": 100,
        "float32 division": 4,
        "memory read": 8,
        "memory write": 2,
    }
    work = Work(flops=50, divisions=6, written=1, dtype="float32")
    assert nearest_ceiling(work, 2, rates) == ("float32 division", pytest.approx(0.75))


def test_everyone_gets_the_same_threads_and_only_right_peers_count(monkeypatch):
    monkeypatch.setattr(harness, "ROUNDS", 1)
    seen = []

    def giving(value):
        return lambda: seen.append(thread_count()) or [[value]]

    names = "genkern", "genkern, again", "right", "wrong"
    contenders = list(map(Contender, names, map(giving, (1, 1, 1, 1 + 1e-6))))
    rates = dict.fromkeys(Work().amounts(), 1)
    results = harness.measure("job", Job(contenders, lambda i, j: 1, work=Work()), rates)
    assert seen == [1] * 4 + [2] * 4
    assert [result.right_peer for result in results] == [False, False, True, False]


def test_the_headline_is_the_fastest_right_peer_at_each_number_of_threads():
    def result(name, one, two, right=True):
        return Measurement("job", name, {1: [], 2: []}, right_peer=right, ratios={1: one, 2: two})

    ours, wrong = result("genkern", 1, 1, False), result("wrong", 0.1, 0.1, False)
    row = tables.headline([ours, wrong, result("a", 3, 9), result("b", 5, 4), result("c", 8, 8)])
    assert row.startswith("| job |  | a; b |")
    assert row.endswith("| 3 | 4 |")
    assert tables.headline([ours, wrong]) is None


def test_a_setting_that_slows_the_peers_is_lifted_and_recorded():
    code = """
        from benchmarks import machine
        machine.restart_without_brakes()
        found = machine.describe_machine()
        print(found["settings lifted"], found["settings kept"], found["BLAS kernel"], sep=";")
    """
    lifted, kept, kernel = run_python(code, OPENBLAS_CORETYPE="Nehalem").split(";")
    assert "OPENBLAS_CORETYPE=Nehalem" in lifted
    assert kept == "none"
    assert "Nehalem" not in kernel
