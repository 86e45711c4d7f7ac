"""The benchmark's bookkeeping. Its times are not tested."""

import numpy as np
import pytest
from scipy import sparse

from benchmarks.ceilings import Work, nearest_ceiling, shared_bins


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
