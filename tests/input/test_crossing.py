"""In any container, any entry point gives the clean result or a refusal that names the cause."""

import numpy as np
import pytest

from input.containers import ONE_OF_EACH_KIND, USUAL, tensors
from input.crossing import cross
from input.subjects import SUBJECTS, entry_points

# They take parameters, a model or a result, and no samples. test_labels.py tries labelled ones.
METHODS_WITHOUT_SAMPLES = {"from_parameters", "with_natural_parameters", "polynomial"}
FUNCTIONS_WITHOUT_SAMPLES = {
    "geometry.curve_length",
    "geometry.embedding_curvature",
    "geometry.information",
    "geometry.natural_gradient",
    "geometry.pullback_metric",
    "plot.comparison",
    "plot.simplex",
}
each_subject = pytest.mark.parametrize("subject", SUBJECTS, ids=lambda subject: subject.name)


def failures(cells):
    return [f"{entry} on {container}: {why}" for (entry, container), why in cells.items() if why]


def test_every_entry_point_is_crossed():
    rng, crossed = np.random.default_rng(0), set()
    for subject in SUBJECTS:
        X = subject.samples(rng, subject.size)
        crossed |= set(subject.calls(X, X))
    left = {entry for entry in entry_points() if entry not in crossed}
    assert {e for e in left if e.partition(".")[2] not in METHODS_WITHOUT_SAMPLES} == (
        FUNCTIONS_WITHOUT_SAMPLES
    )


@each_subject
def test_usual_containers(subject):
    assert failures(cross(subject, USUAL, ONE_OF_EACH_KIND)) == []


@pytest.mark.slow
@each_subject
def test_all_containers(subject):
    assert failures(cross(subject)) == []


@pytest.mark.slow
@each_subject
def test_real_tensors(subject):
    torch = pytest.importorskip("torch")

    def make(X, **options):
        return torch.tensor(X, **{"dtype": torch.float32, **options})

    real = tensors(
        make, lambda X: make(X, requires_grad=True) * 1, lambda X: make(X, dtype=torch.bfloat16)
    )
    assert failures(cross(subject, real)) == []
