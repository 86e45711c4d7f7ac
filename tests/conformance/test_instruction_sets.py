import pytest

from genkern._runtime.native import usable_instruction_sets
from support import run_python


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


def test_the_widest_usable_module_is_the_default():
    code = "import genkern; genkern.show_config()"
    assert f"instruction set: {max(usable_instruction_sets)}\n" in run_python(code, GENKERN_ISA="")


def test_an_unknown_instruction_set_is_refused():
    code = """
        try:
            import genkern
        except ImportError as error:
            print(error)
    """
    assert "can run only ['baseline'" in run_python(code, GENKERN_ISA="x86-64-v9")
