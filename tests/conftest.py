import numpy as np
import pytest
from hypothesis import settings

from benchmarks.datasets import MissingDataError

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except MissingDataError as reason:
        pytest.skip(str(reason))
