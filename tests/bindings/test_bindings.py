import ast
import gc
import inspect

import numpy as np
import pytest

from bindings.calls import CSR, LISTED_ENGINES, binding, valid_calls
from genkern._runtime.native import core
from support import ROOT, linux_only, run_python

REQUEST = core.Request(1, False, False)


def bound_names():
    for name, value in vars(core).items():
        if inspect.isbuiltin(value):
            yield name
        elif inspect.isclass(value) and not hasattr(value, "__members__"):
            if "__init__(self: " in value.__init__.__doc__:
                yield name
            yield from (f"{name}.{member}" for member in vars(value) if member[0] != "_")


def stubbed_names():
    for path in (ROOT / "python/genkern/_core").glob("*.pyi"):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef):
                yield node.name
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(member, ast.FunctionDef):
                    yield f"{node.name}.{member.name}".removesuffix(".__init__")
                elif isinstance(member, ast.AnnAssign):
                    yield f"{node.name}.{member.target.id}"


def test_every_binding_has_a_valid_call_and_a_stub():
    called = {name for name, _ in valid_calls()} ^ set(LISTED_ENGINES)
    assert called == set(bound_names()) == set(stubbed_names()) - {"_Engines.__getattr__"}


@linux_only
@pytest.mark.parametrize(
    ("seed", "count"),
    [(0, 500), *(pytest.param(s, 10_000, marks=pytest.mark.slow) for s in (0, 1))],
)
def test_malformed_arguments_raise_and_never_crash_or_hang(seed, count, tmp_path):
    log = tmp_path / "last call"
    code = f"""
        from bindings.drive import drive
        from support import cap_address_space
        cap_address_space(2**29)  # so that no size that is claimed can exhaust the machine
        drive({seed}, {str(log)!r}, {count})
    """
    try:
        assert run_python(code, MALLOC_PERTURB_="165") == ""
    finally:
        print("last call:", log.read_text())


def test_results_outlive_their_arguments():
    def evaluated(result):
        return core.values(result, REQUEST) if isinstance(result, core.Pairs) else None

    expected = [evaluated(binding(name)(*arguments)) for name, arguments in valid_calls()]
    results = [binding(name)(*arguments) for name, arguments in valid_calls()]
    gc.collect()
    litter = [np.full(size, np.nan) for size in range(1, 40) for _ in range(50)]
    assert [evaluated(result) for result in results] == expected
    del litter


def test_indices_cannot_change_after_their_check():
    columns, offsets = CSR.indices.astype(np.int64), CSR.indptr.astype(np.int64)
    matrix = core.Matrix.sparse(CSR.data, columns, offsets, 4, "X")
    columns[:], offsets[:] = 0, 0
    assert core.read_rows(matrix, core.Domain.measure, 0, "X", REQUEST).masses == [4, 0, 4]
