import pytest

from genkern._runtime.native import instruction_set, usable_instruction_sets
from support import ROOT, run_python


@pytest.mark.parametrize("name", usable_instruction_sets)
def test_each_module_is_chosen_on_request(name):
    code = f"""
        import sys
        import genkern
        genkern.show_config()
        cores = [m for m in sys.modules if m.startswith("genkern._core") and m.count(".") == 1]
        assert cores == ["genkern._core_{name.replace("-", "_")}"], cores
        assert genkern.divergence.TotalVariation()([[1, 3]], [[4, 0]])[0, 0] == 1.5
    """
    assert f"instruction set: {name}\n" in run_python(code, GENKERN_ISA=name)


@pytest.mark.slow
def test_the_other_modules_compute_the_right_values():
    files = [
        str(ROOT / "tests" / f)
        for f in ("conformance/test_contract.py", "families/test_precision.py")
    ]
    code = f"""
        import sys, pytest
        sys.exit(pytest.main([*{files}, "-q", "-k", "reference or width or no_bit or precision"]))
    """
    for name in set(usable_instruction_sets) - {instruction_set}:
        run_python(code, timeout=900, GENKERN_ISA=name)


def test_an_unknown_instruction_set_is_refused():
    code = """
        try:
            import genkern
        except ImportError as error:
            print(error)
    """
    assert "can run only ['baseline'" in run_python(code, GENKERN_ISA="x86-64-v9")
