import gzip
import inspect
import io
import pickle

import numpy as np
import pytest
from sklearn.base import BaseEstimator

import genkern as gk
from compatibility import api
from compatibility.exhibits import Exhibit, exhibits

RECORDS = [
    pytest.param(stored, expected, id=f"{path.name.removesuffix('.pickle.gz')}-{name}")
    for path in sorted(api.SNAPSHOT.parent.glob("pickles/*.pickle.gz"))
    for name, stored, expected in pickle.loads(gzip.decompress(path.read_bytes()))
]
# Abstract, or without state of genkern's own: a ParametricModel is its user's function.
NOT_STORED = {"Kernel", "Divergence", "ExponentialFamily", "Definiteness", "EmptyRowWarning"}
NOT_STORED |= {"ParametricModel"}
ABSTRACT = {"CustomKernel", "CustomDivergence"}


class Loader(pickle.Unpickler):
    """Some exhibits hold a function of the tests, whose own modules may move."""

    def find_class(self, module, name):
        moved = {"rows": "algebra", "distributions": "distribution"}
        folder, _, last = module.rpartition(".")
        if folder == "conformance.cases":
            module = f"{folder}.{moved.get(last, last)}"
        return super().find_class(module, name)


def load(stored):
    return Exhibit(*Loader(io.BytesIO(stored)).load())


def test_every_pinned_name_keeps_its_signature():
    assert api.breaks(api.SNAPSHOT.read_text(), api.describe()) == []


@pytest.mark.parametrize(
    ("new", "compatible"),
    [
        ("  f(a, b=1, *, c=2)\n  g()\ngk.B", True),
        ("  f(a, b=1, *, c=2, d=None)", True),
        ("  f(a, b=1, d=None, *, c=2)", True),
        ("  f(a=0, b=1, c=2, **more)", True),
        ("  f(a, d=None, b=1, *, c=2)", False),
        ("  f(a, b=1, *, c=2, d)", False),
        ("  f(a, *, b=1, c=2)", False),
        ("  f(a, /, b=1, *, c=2)", False),
        ("  f(a, b=3, *, c=2)", False),
        ("  f(a, b, *, c=2)", False),
        ("  f(x, b=1, *, c=2)", False),
        ("  f(a, b=1)", False),
        ("  f", False),
        ("gk.B\n  f(a, b=1, *, c=2)", False),
    ],
)
def test_the_snapshot_accepts_additions_and_nothing_else(new, compatible):
    found = api.breaks("gk.A\n  f(a, b=1, *, c=2)", f"gk.A\n{new}")
    assert found == ([] if compatible else ["gk.A.f"])


@pytest.mark.filterwarnings("ignore::genkern.EmptyRowWarning")
@pytest.mark.parametrize(("stored", "expected"), RECORDS)
def test_a_stored_object_gives_its_old_result(stored, expected):
    result = load(stored).result()
    np.testing.assert_allclose(result, expected, rtol=1e-9, atol=1e-12)


def test_every_pinned_class_is_stored():
    pinned = api.SNAPSHOT.read_text().splitlines()
    classes = [v for name, v in api.public_objects() if inspect.isclass(v) and name in pinned]
    stored = {record.id.partition("-")[2] for record in RECORDS}
    assert {kind.__name__ for kind in classes} - stored - ABSTRACT == NOT_STORED


def test_every_public_class_will_be_stored():
    public = {value.__name__ for _, value in api.public_objects() if inspect.isclass(value)}
    assert (
        public - {type(exhibit.stored).__name__ for exhibit in exhibits()} == NOT_STORED | ABSTRACT
    )


ESTIMATORS = [
    value
    for _, value in api.public_objects()
    if inspect.isclass(value) and issubclass(value, BaseEstimator) and not inspect.isabstract(value)
]


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_estimator_has_a_format_number_and_refuses_a_later_one(kind):
    empty = object.__new__(kind)
    number = empty.__getstate__()["_format"]
    with pytest.raises(ValueError, match="needs a later genkern"):
        empty.__setstate__({"_format": number + 1})


@pytest.mark.filterwarnings("ignore::genkern.EmptyRowWarning")
@pytest.mark.parametrize(("stored", "expected"), RECORDS)
def test_a_stored_object_has_every_parameter_of_today(stored, expected):
    loaded = load(stored).stored
    if isinstance(loaded, BaseEstimator):
        assert set(inspect.signature(type(loaded)).parameters) <= set(vars(loaded))
        assert not {"_format", "_sklearn_version"} & set(vars(loaded))


def test_a_parameter_that_is_newer_than_a_pickle_gets_its_default():
    old = object.__new__(gk.JensenShannonKernel)
    old.__setstate__({"_format": 1, "t": 3.0})
    assert old == gk.JensenShannonKernel(3.0)
