"""Oversized jobs, and the limits of docs/limits.md."""

import json

import numpy as np
import pytest
from scipy import sparse

import genkern as gk
from benchmarks import growth
from genkern import divergence as gd
from genkern import models as gm
from support import linux_only, run_python

ROOM = 200 * 2**20
SETUP = """
import json
import numpy as np
from scipy import sparse
import genkern as gk
from benchmarks.growth import dense, frames, hmm, rings, scattered, symbols
from genkern import divergence as gd, models as gm
from support import cap_address_space

k, many = gk.JensenShannonKernel(), dense(30_000, 2)
k(dense(300))  # starts the threads
"""
# Refused by an estimate, which says how much is needed.
ESTIMATED = [
    "k(many)",
    "sum([k] * 19, k)(dense(1300, 2), eval_gradient=True)",
    "gk.condensed(gd.JensenShannon(), many)",
    "gk.nearest_neighbors(gd.JensenShannon(), many, n_neighbors=10_000)",
    "next(gk.gram_blocks(k, many, memory=2**32))",
    "gk.GramTransformer(k).fit_transform(many)",
    "gk.Nystroem(k, 20_000).fit(many)",
    "gk.RandomFeatures(gk.GaussianKernel(), 10**5).fit_transform(many)",
    "gk.AdditiveFeatureMap(order=100).fit_transform(dense(1000, 1000))",
    "gk.FunctionKernel(np.dot)(many)",
    "k(np.broadcast_to(np.uint8(1), (10, 10**8)))",
    "k(sparse.coo_array(([1.0], ([0], [0])), shape=(10**9, 2)), [[1, 1]])",
    "gd.Transport()(scattered(3, 10**8))",
    "gk.GramTransformer(gk.MahalanobisKernel()).fit(scattered(1000, 10**5))",
    "gk.InverseGeneralizedVarianceKernel(0.1)(frames(100, 2, 2000))",
    "gk.ContextTreeKernel(1000, alphabet=range(4))(symbols(10, 10_000))",
    "gk.FisherKernel(hmm(300))(symbols(2000, 2))",
    "gk.KmerCounts(12, mismatches=2).fit(symbols(1000, 1000, 20))",
    "hmm(200).score_samples(symbols(1, 10**6))",
    "gm.CategoricalHMM(4000).fit(symbols(10, 100))",
    "gm.CategoricalHMM(500).fit([np.arange(100) + 100 * i for i in range(1000)])",
    "gk.MarginalizedGraphKernel()(rings(2, 5000))",
    "gd.Lowbow(n_points=10**5)(symbols(10, 1000, 1000))",
    "gk.MultiresolutionKernel(k, list(range(60_000)))(scattered(2000, 60_000, 1))",
    "gk.MarginalizedGraphKernel(node_kernel={(i, i): 1 for i in range(30_000)})(rings(1, 5))",
]
# The core's own allocation fails: while it prepares, on its threads, or in many small pieces.
UNFORESEEN = [
    "k(wide, wide[:1])",
    "gk.GeneratingFunctionKernel(max_steps=1e15)(np.ones((3, 25)))",
    "gk.ContextTreeKernel(8, alphabet='protein')(['X'.join(s) for s in peptides])",
]


@pytest.fixture(scope="module")
def outcomes():
    code = f"""{SETUP}
wide = np.ones((8, 2**22))
peptides = np.random.default_rng(0).choice(["ACD", "EFG", "HIK", "LMN", "PQR"], (200, 50))
found = {{}}
for job in {ESTIMATED + UNFORESEEN}:
    cap_address_space({ROOM})
    try:
        eval(job)
        found[job] = "no error"
    except Exception as error:
        found[job] = f"{{type(error).__name__}}: {{error}}"
    assert k([[1, 2]]) == 1
print(json.dumps(found))
"""
    return json.loads(run_python(code, OMP_NUM_THREADS="2"))


@linux_only
@pytest.mark.parametrize("job", ESTIMATED)
def test_an_oversized_job_is_refused_with_its_size_and_a_remedy(job, outcomes):
    assert outcomes[job].startswith("MemoryError: ")
    assert " needs " in outcomes[job]
    assert "MB is available; " in outcomes[job]


@linux_only
@pytest.mark.parametrize("job", UNFORESEEN)
def test_a_failed_allocation_in_the_core_is_explained(job, outcomes):
    assert outcomes[job].startswith("MemoryError: genkern ran out of memory")


@linux_only
@pytest.mark.slow
def test_a_job_that_fits_runs_on_the_threads_that_fit():
    code = f"""{SETUP}
X = dense(2000, 8)
expected = k(X)
cap_address_space({ROOM})
with gk.config_context(n_threads=1024):
    print((k(X) == expected).all())
"""
    assert run_python(code) == "True"


def nested(depth):
    return [nested(depth - 1), depth] if depth else 0


KERNEL, ONE = gk.JensenShannonKernel(), [[1.0, 2.0]]
PRODUCT = gk.DistributionProductKernel


@pytest.mark.parametrize(
    ("message", "job"),
    [
        ("1024", lambda: gk.config_context(n_threads=1025).__enter__()),
        (r"2\^62 columns", lambda: KERNEL(sparse.csr_array((1, 2**62 + 1)))),
        (r"1e\+300", lambda: gd.TotalVariation(unit_mass=False)([[2e300]])),
        (r"1e\+150", lambda: gk.LinearKernel()([[2e150]])),
        ("1e150", lambda: gk.AutoregressiveKernel()([np.full((9, 1), 2e150)])),
        ("1e12", lambda: PRODUCT(0.3)([gm.Poisson.from_parameters(2e12)])),
        ("1e8 terms", lambda: PRODUCT(1e-12)([gm.Poisson.from_parameters(2.0)])),
        ("2000", lambda: PRODUCT(0.3)([gm.Multinomial.from_parameters([0.5, 0.5], 2001)])),
        ("2,?000", lambda: growth.KERNELIZED(growth.frames(1, 2001))),
        ("4096", lambda: gm.CategoricalHMM(4097).fit(["ab"])),
        ("1000", lambda: gk.ContextTreeKernel(1001, alphabet="dna")(["A"])),
        ("127", lambda: gk.KmerKernel(128)(["A"])),
        ("62 bits", lambda: gk.KmerCounts(32, alphabet="dna").fit(["A" * 40])),
        ("1024", lambda: gk.LocalAlignmentKernel(np.eye(1025), alphabet=range(1025))([[0]])),
        ("1e150", lambda: gk.GlobalAlignmentKernel(2e150)([[0]])),
        ("1e100", lambda: gd.TimeWarping(2e100)([[0]])),
        ("65,?536", lambda: gk.MultiresolutionKernel(KERNEL, list(range(2**16 + 1)))(ONE)),
        ("200", lambda: gk.MultiresolutionKernel(KERNEL, nested(201))(np.ones((1, 202)))),
        ("n_points", lambda: gd.Lowbow(n_points=10**6 + 1)(["a b"])),
        ("32", lambda: gk.MarginalizedGraphKernel(topology="morgan", morgan_steps=33)([])),
        ("1000", lambda: gk.WeisfeilerLehmanKernel(1001)([])),
        ("1e150", lambda: gd.UniFrac([1, -1], "weighted", lengths=[2e150, 0])([[1]])),
        ("states", lambda: gk.TableVolumeKernel()(np.ones((1, 26)))),
        ("max_steps", lambda: gk.TableVolumeKernel()(np.ones((1, 25)))),
        ("orders", lambda: gk.NorthWestKernel(orders=10_001)(ONE)),
        ("100", lambda: gk.AdditiveFeatureMap(order=101).fit(ONE)),
    ],
)
def test_a_job_just_past_a_limit_is_refused(message, job):
    with pytest.raises(ValueError, match=message):
        job()


@pytest.mark.parametrize("row", growth.GROWTHS, ids=lambda row: f"{row.job}, {row.grown}")
def test_the_jobs_of_the_growth_benchmark_run(row):
    assert row.make(row.usual)() is not None


@linux_only
@pytest.mark.slow
def test_the_growth_benchmark_notices_memory_that_outgrows_its_cost():
    def square(stated):
        row = growth.Growth("square", "rows", 500, 9, stated, lambda n: lambda: np.ones((n, n)))
        return growth.table_row(row)[1]

    assert square(2)
    assert not square(1)
