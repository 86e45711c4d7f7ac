import pytest

from genkern._runtime.native import instruction_set, usable_instruction_sets
from support import ROOT, run_python


@pytest.mark.parametrize("name", usable_instruction_sets)
def test_each_module_is_chosen_on_request_and_computes_the_right_values(name):
    files = [
        str(ROOT / "tests" / f)
        for f in ("conformance/test_contract.py", "families/test_precision.py")
    ]
    code = f"""
        import sys
        import genkern, pytest
        genkern.show_config()
        cores = [module for module in sys.modules if module.startswith("genkern._core")]
        assert cores == ["genkern._core_{name.replace("-", "_")}"], cores
        if {name != instruction_set}:  # this process checks the other
            chosen = "reference or width or no_bit or precision"
            sys.exit(pytest.main([*{files}, "-q", "-k", chosen]))
    """
    assert f"instruction set: {name}\n" in run_python(code, timeout=900, GENKERN_ISA=name)


def test_an_unknown_instruction_set_is_refused():
    code = """
        try:
            import genkern
        except ImportError as error:
            print(error)
    """
    assert "can run only ['baseline'" in run_python(code, GENKERN_ISA="x86-64-v9")
