"""Every public entry point that takes samples, with a way to call it on two sets of them."""

import inspect
import tempfile
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple
from unittest.mock import Mock, NonCallableMock

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

import genkern as gk
import genkern.dask as gk_dask
from compatibility.api import public_objects
from conformance.catalogue import CASES
from genkern import divergence as gd
from genkern import geometry, models, plot
from public_estimators import PREDICTORS, TRANSFORMERS, against_twelve, counts

N = 12
LABELS = np.arange(N) % 2
JS, LINEAR = gd.JensenShannon(), gk.LinearKernel()
KERNEL = gk.JensenShannonKernel()


class Subject(NamedTuple):
    name: str
    samples: Callable
    """samples(rng, n), whose numbers bfloat16 holds exactly."""
    calls: Callable
    """calls(X, Y): a function without arguments for each entry point."""
    size: int = N


def methods(kind):
    """The public ones that genkern defines, with their parameters."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("genkern")]
    for name in sorted({name for base in own for name in vars(base)}):
        public = name == "__call__" or not name.startswith(("_", "set_"))
        if public and inspect.isroutine(getattr(kind, name, None)):
            yield name, inspect.signature(getattr(kind, name)).parameters


def entry_points():
    """Each function or method that needs an argument, and each constructor that takes samples."""
    for name, value in public_objects():
        signatures = {}
        if inspect.isfunction(value):
            signatures[name.removeprefix("genkern.")] = inspect.signature(value).parameters
        elif inspect.isclass(value) and not inspect.isabstract(value):
            signatures = {f"{value.__name__}.{method}": p for method, p in methods(value)}
            if {"X", "Y"} & set(inspect.signature(value.__init__).parameters):
                yield value.__name__
        for entry, parameters in signatures.items():
            plain = (
                p for p in parameters.values() if p.name != "self" and p.kind < p.VAR_POSITIONAL
            )
            if any(p.default is p.empty or p.name == "X" for p in plain):
                yield entry


def on_two(function, X, Y):
    """A user's class counts as the public one that it derives from."""
    kind = next(base for base in type(function).__mro__ if base.__module__.startswith("genkern"))
    calls = {}
    for name, parameters in methods(kind):
        if "X" in parameters:
            arguments = (X, Y) if "Y" in parameters else (X,)
            calls[f"{kind.__name__}.{name}"] = partial(getattr(function, name), *arguments)
    return calls


def dna(rng, n):
    return ["".join(rng.choice(list("ACGT"), 9)) for _ in range(n)]


def recordings(rng, n):
    return list(rng.integers(-12, 12, (n, 8, 2)) / 8)


def like(samples):
    """Samples of the same type that every container can hold."""
    one = samples(np.random.default_rng(0), 2)[0]
    if isinstance(one, str):
        return dna
    return recordings if np.shape(one)[1:] == (2,) and isinstance(one, np.ndarray) else samples


def inner_product(a, b):
    return LINEAR([a], [b])


def custom(base, takes):
    members = {"__module__": __name__, "takes": takes, "matrix": lambda self, X, Y: X @ Y.T + 1}
    return type("Own", (base,), members)()


def kernels():
    """One case of each class for each type of sample. Users' functions here take any container."""
    own = [
        (gk.Mapped(KERNEL, lambda X: X), counts),
        (gk.Mapped(JS, lambda X: X), counts),
        (gk.FunctionKernel(inner_product), counts),
        (custom(gk.CustomKernel, "vectors"), counts),
        (custom(gd.CustomDivergence, "counts"), counts),
        (gd.FunctionDivergence(JS, vectorized=True), counts),
        (gk.OnField(LINEAR, slice(0, 2)), counts),
        (gd.Lowbow(analyzer="char"), dna),
        (gk.MutualInformationKernel(models.DirichletPrior(np.arange(1, 7))), counts),
    ]
    replaced = gk.Mapped | gk.FunctionKernel | gd.FunctionDivergence
    listed = [(c.function, like(c.samples)) for c in CASES if not isinstance(c.function, replaced)]
    found = {}
    for function, samples in own + listed:
        sample = samples(np.random.default_rng(0), 1)[0]
        shape = np.ndim(sample) if isinstance(sample, np.ndarray) else isinstance(sample, str) - 2
        found.setdefault((type(function), shape), (function, samples))
    for (kind, _), (function, samples) in found.items():
        yield Subject(kind.__name__, samples, partial(on_two, function), 3)


def fitted_then_asked(estimator, X, Y):
    kind = type(estimator)
    fitted = cache(lambda: clone(estimator).fit(X, LABELS))
    asked = {name for name, parameters in methods(kind) if "X" in parameters}
    calls = {name: lambda name=name: getattr(fitted(), name)(Y) for name in sorted(asked)}
    if "nodes_with" in asked:
        calls["nodes_with"] = lambda: list(map(len, fitted().nodes_with(Y, 0)))
    calls["fit"] = lambda: fitted() and 0
    if "fit_transform" in asked:
        calls["fit_transform"] = lambda: clone(estimator).fit_transform(X, LABELS)
    calls.pop("inverse_transform", None)
    return {f"{kind.__name__}.{name}": call for name, call in calls.items()}


def shares(rng, n):
    return (rng.multinomial(13, [1 / 3] * 3, n) + 1) / 16


def symmetric(rng, n):
    values = rng.integers(4, size=(n, n))
    return (values + values.T + 9 * n * np.eye(n)) / 8


def quick(estimator):
    """With iterations cut short, where that raises no warning."""
    if hasattr(getattr(estimator, "model", None), "topology"):
        return clone(estimator).set_params(model__topology="positional")
    loose = isinstance(estimator, gk.AffineSubfamily | gk.ExponentialSubfamily)
    return clone(estimator).set_params(tol=0.01, random_state=0) if loose else estimator


def estimators():
    short = {"max_iter": 1, "tol": 0, "topology": "positional"}
    listed = [
        *((e, symmetric if s is against_twelve else like(s)) for e, s in TRANSFORMERS),
        *((predictor, counts) for predictor in PREDICTORS),
        (gk.KernelRidgeCV("precomputed"), symmetric),
        (gk.FisherVectors(models.Multinomial()), counts),
        (gk.FitDistributions(models.Multinomial()), counts),
        (gk.GenerativeClassifier(models.Gaussian()), recordings),
        (models.Bernoulli(), lambda rng, n: counts(rng, n) % 2),
        (models.Categorical(9), counts),
        (models.Dirichlet(), shares),
        (models.CategoricalHMM(**short), dna),
        (models.GaussianHMM(**short), recordings),
        (models.VectorAutoregression(), recordings),
        *(
            (getattr(models, name)(), counts)
            for name in (
                "Gamma",
                "Gaussian",
                "GaussianMixture",
                "Geometric",
                "Multinomial",
                "Poisson",
            )
        ),
    ]
    seen = set()
    for estimator, samples in listed:
        if (key := (type(estimator), samples)) not in seen:
            seen.add(key)
            seeded = {"random_state": 0} if "random_state" in estimator.get_params() else {}
            estimator = clone(quick(estimator)).set_params(**seeded)
            yield Subject(type(estimator).__name__, samples, partial(fitted_then_asked, estimator))


def drawn(function, *arguments):
    """The arrays that are handed to matplotlib, which would take long to lay them out."""
    ax = NonCallableMock(Axes, figure=Mock(), lines=[])
    function(*arguments, ax=ax)
    return [value for call in ax.mock_calls for value in call.args if isinstance(value, np.ndarray)]


def saved(X, Y):
    with tempfile.TemporaryDirectory() as folder:
        return np.array(gk.save_gram(f"{folder}/gram.npy", KERNEL, X, Y))


def now(array):
    return array.compute(scheduler="synchronous")


def subfamilies(X, Y):
    kinds = gk.AffineSubfamily, gk.SphericalSubfamily, gk.ExponentialSubfamily
    return {
        f"{kind.__name__}.inverse_transform": lambda kind=kind: subfamily(kind).inverse_transform(X)
        for kind in kinds
    }


@cache
def subfamily(kind):
    return quick(kind(3)).fit(counts(np.random.default_rng(0), N))


def on_rows(X, Y):
    reference = cache(lambda: gk.ReferenceSet(JS, X))
    expansion = cache(lambda: gk.RKHSFunction(KERNEL, X, LABELS))
    landmarks = cache(lambda: gk_dask.fit(gk.Nystroem(KERNEL, 3, random_state=0), X, **PARTS))
    few = {"cv": 2, "inner_cv": 2, "factors": [1], "Cs": [1]}
    return {
        "entropy": lambda: gk.entropy(X),
        "generalized_jensen_shannon": lambda: gk.generalized_jensen_shannon(X),
        "centered_alignment": lambda: gk.centered_alignment(KERNEL, X, LABELS),
        "check_definiteness": lambda: gk.check_definiteness(KERNEL, X).eigenvalue,
        "check_kernel": lambda: gk.check_kernel(LINEAR, X) or 0,
        "compare_kernels": lambda: gk.compare_kernels(KERNEL, X, LABELS, **few)[0].alignment,
        "two_sample_test": lambda: gk.two_sample_test(JS, X, Y, n_permutations=1).statistic,
        "association_test": lambda: gk.association_test(JS, X, LABELS, n_permutations=1).r2,
        "condensed": lambda: gk.condensed(JS, X),
        "gram_blocks": lambda: [block for _, block in gk.gram_blocks(KERNEL, X, Y)],
        "gram_operator": lambda: gk.gram_operator(KERNEL, X, Y) @ LABELS,
        "nearest_neighbors": lambda: gk.nearest_neighbors(JS, X, Y, 2),
        "save_gram": lambda: saved(X, Y),
        "ReferenceSet": lambda: len(reference()),
        "ReferenceSet.__call__": lambda: reference()(Y),
        "ReferenceSet.nearest_neighbors": lambda: reference().nearest_neighbors(Y, 2),
        "RKHSFunction": lambda: expansion().norm(),
        "RKHSFunction.__call__": lambda: expansion()(Y),
        "RKHSFunction.inner": lambda: expansion().inner(gk.RKHSFunction(KERNEL, Y, LABELS)),
        "dask.gram": lambda: now(gk_dask.gram(KERNEL, X, Y, **PARTS)),
        "dask.nearest_neighbors": lambda: now(gk_dask.nearest_neighbors(JS, X, Y, 2, **PARTS)[0]),
        "dask.fit": lambda: landmarks().error_,
        "dask.transform": lambda: np.abs(now(gk_dask.transform(landmarks(), Y, **PARTS))),
        "geometry.sphere_map": lambda: geometry.sphere_map(X),
        "geometry.geodesic": lambda: geometry.geodesic(X, Y, 0.3),
        "geometry.log_map": lambda: geometry.log_map(X, Y),
        "geometry.exp_map": lambda: geometry.exp_map(X, np.array([1, -1, 0, 0, 0, 0]) / 99),
        "geometry.frechet_mean": lambda: geometry.frechet_mean(X),
        "plot.gram": lambda: drawn(plot.gram, KERNEL, X),
        "plot.spectrum": lambda: drawn(plot.spectrum, KERNEL, X),
        "plot.embedding": lambda: drawn(plot.embedding, KERNEL, X),
    }


def on_matrices(X, Y):
    return {
        "centered_alignment": lambda: gk.centered_alignment(X, LABELS),
        "check_definiteness": lambda: gk.check_definiteness(X).eigenvalue,
        "association_test": lambda: gk.association_test(X, LABELS, n_permutations=1).r2,
        "graph_diffusion": lambda: gk.graph_diffusion(X),
        "plot.gram": lambda: drawn(plot.gram, X),
    }


def on_first_string(X, Y):
    curves = gk.LowbowCurves(analyzer="char", vocabulary="ACGT")
    first = next(iter(np.asarray(X) if hasattr(X, "__array__") else X))
    asked = [name for name, parameters in methods(gk.LowbowCurves) if "document" in parameters]
    return {
        **{f"LowbowCurves.{name}": partial(getattr(curves, name), first) for name in asked},
        "jensen_shannon_segmentation": lambda: gk.jensen_shannon_segmentation(first, 2),
        "plot.lowbow_path": lambda: drawn(plot.lowbow_path, curves, first),
        "plot.lowbow_speed": lambda: drawn(plot.lowbow_speed, curves, first),
    }


def pooled_and_cut(function, X, Y):
    """The functions that join or cut samples, on those that are not rows."""
    return {
        "two_sample_test": lambda: gk.two_sample_test(function, X, Y, n_permutations=1).statistic,
        "dask.gram": lambda: now(gk_dask.gram(function, X, Y, **PARTS)),
        "ReferenceSet.__call__": lambda: gk.ReferenceSet(function, X)(Y),
    }


def normals(rng, n):
    return [models.Gaussian.from_parameters(mean, 1) for mean in rng.random(n)]


PARTS = {"partition_size": 7}
SUBJECTS = [
    *kernels(),
    *estimators(),
    Subject("functions of rows", counts, on_rows),
    Subject("functions of a matrix", symmetric, on_matrices),
    Subject("coordinates", shares, subfamilies),
    Subject("pooled recordings", recordings, partial(pooled_and_cut, gk.AutoregressiveKernel()), 3),
    Subject(
        "pooled strings", dna, partial(pooled_and_cut, gk.ContextTreeKernel(1, alphabet="dna")), 3
    ),
    Subject("one string", dna, on_first_string, 1),
    Subject("models", normals, lambda X, Y: {"parameter_vectors": lambda: gk.parameter_vectors(X)}),
]
