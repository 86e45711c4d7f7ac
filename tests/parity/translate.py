"""Python's kernels, models and samples as C++ expressions.

An object becomes the struct of its name, each field taken from the parameter of that name. Only
what departs from that is written out here.
"""

import inspect
from itertools import product

import numpy as np
from sklearn.base import clone

import genkern as gk
from genkern import models as gm
from genkern._input.alphabet import Alphabet
from genkern._sequence.substitution import read_substitution
from parity.headers import fields


class PythonOnly(Exception):
    """Its arguments are the name of a class, and perhaps that of an option."""


class Code(str):
    pass


# The name that each covers, and how it is written.
FUNCTIONS = {
    "KernelSum DivergenceSum": ("operator+", "({first} + {second})"),
    "KernelProduct": ("operator*", "({first} * {second})"),
    "ScaledKernel ScaledDivergence": ("operator*", "({factor} * {0})"),
    "ShiftedKernel ShiftedDivergence": ("operator+", "({0} + {constant})"),
    "NegatedDivergence": ("operator-", "(-{0})"),
    "KernelPower DivergencePower": ("pow", "pow({0}, {exponent})"),
    "KernelExp": ("exp", "exp({0})"),
    "KernelPolynomial": ("polynomial", "polynomial({0}, {coefficients})"),
    "DivergenceLog1p": ("log1p", "log1p({0})"),
    "NegativeLog": ("negative_log", "negative_log({0})"),
    "SquaredDistance": ("squared_distance", "squared_distance({0})"),
    "HilbertianMetric": ("metric", "metric({0})"),
    "GaussianOver": ("gaussian_over", "gaussian_over({0}, {sigma})"),
}
FUNCTIONS = {name: entry for names, entry in FUNCTIONS.items() for name in names.split()}
RENAMED = {
    "LowbowKernel": "Lowbow",
    "FunctionDivergence": "FunctionKernel",
    "CachedDivergence": "Cached",
    **dict.fromkeys(["OnField", "DivergenceOnField", "MappedDivergence"], "Mapped"),
}


def braces(values):
    return "{" + ", ".join(values) + "}"


def text(rows):
    """Numbers in a string compile much faster than a list of them."""
    return (
        '"' + ";".join(" ".join(map(repr, row)) for row in np.asarray(rows, float).tolist()) + '"'
    )


def matrix(rows):
    """A flat list is one column."""
    rows = np.c_[np.asarray(rows)]
    return Code(f"matrix({text(rows)}, {rows.shape[1]})")


class Translator:
    """For one case. `covered` collects the public C++ names that it writes."""

    def __init__(self, function, samples):
        self.function, self.all_samples, self.covered = function, samples, set()

    def value(self, value, kind=""):
        if isinstance(value, Code):
            return value
        if value is None:
            return "{}"
        if isinstance(value, gm._base.Model):
            return self.model(value)
        if hasattr(value, "get_params"):
            return self.expression(value)
        if "Matrix" in kind or "Eigen" in kind:
            return matrix(value)
        if np.iterable(value) or "vector" in kind:
            return braces(map(self.value, value if np.iterable(value) else [value]))
        return repr(np.asarray(value).item()).lower()

    def struct(self, name, values, arguments=""):
        self.covered.add(name)
        given = (self.value(values[field], kind) for field, kind in fields(name).items())
        return Code(name + arguments + braces(given))

    def expression(self, f):
        name, signature = type(f).__name__, inspect.signature(type(f)).parameters
        given = {key: getattr(f, key) for key in signature if not key.endswith("_bounds")}
        if name in FUNCTIONS:
            covered, form = FUNCTIONS[name]
            self.covered.add(covered)
            parts = {key: self.value(value) for key, value in given.items()}
            return form.format(*parts.values(), **parts)
        native = RENAMED.get(name, name)
        if not fields(native) and given:
            raise PythonOnly(native)
        given |= getattr(self, native, lambda f, given: {})(f, given)
        for key in signature:
            unused = key in given and key not in fields(native)
            if unused and not np.array_equal(given[key], signature[key].default):
                raise PythonOnly(name, key)
        undeduced = "base" in fields(native) and given["base"] is None
        return self.struct(native, given, "<>" * undeduced)

    def model(self, m):
        name = type(m).__name__
        given = {key[:-1]: value for key, value in vars(m).items() if key.endswith("_")}
        if isinstance(m, gm.Gaussian):
            return self.struct(name, {"mean": m.mean_, "covariance": m.variances_})
        if isinstance(m, gm.GaussianMixture):
            parts = map(gm.Gaussian.from_parameters, m.means_, m.variances_)
            return self.struct(name, given | {"components": list(parts)})
        if isinstance(m, gm.Categorical | gm.Multinomial):
            return self.struct("Multinomial", given | {"trials": getattr(m, "n_trials", 1)})
        if isinstance(m, gm.CategoricalHMM | gm.GaussianHMM):
            chain = f"{matrix([m.start_])}, {matrix(m.transition_)}"
            if isinstance(m, gm.CategoricalHMM):
                ambiguous = self.value(Alphabet.of(m.alphabet_).ambiguous)
                return f"categorical_hmm({chain}, {matrix(m.emission_)}, {ambiguous})"
            rows, full = m.variances_.reshape(m.n_states, -1), self.value(m.variances_.ndim == 3)
            return f"gaussian_hmm({chain}, {matrix(m.means_)}, {matrix(rows)}, {full})"
        if not fields(name):
            raise PythonOnly(name)
        return self.struct(name, given)

    def samples(self, X):
        f, first = self.function, X[0]
        if isinstance(X, np.ndarray):
            return f"table({text(X)})"
        if isinstance(first, gm._base.Model):
            return "std::vector" + braces(map(self.model, X))
        if isinstance(first, np.ndarray | gk.PointSet):
            # A whole weight counts like so many copies.
            sets = (np.repeat(s.points, s.weights, 0) if hasattr(s, "weights") else s for s in X)
            listed = "std::vector<RowMatrix>" + braces(map(matrix, sets))
            return f"make_sequences({listed})" if hasattr(f, "model") else listed
        if hasattr(first, "nodes"):
            return "std::vector" + braces(map(self.graph, X))
        if hasattr(f, "vocabulary"):
            words = self.words(f)
            return "Documents" + self.value([[words.index(w) for w in d if w in words] for d in X])
        alphabet = self.alphabet(f)
        symbols = self.value([[alphabet.codes[symbol] for symbol in one] for one in X])
        letters = self.value([len(alphabet.letters), alphabet.ambiguous])
        return f"make_sequences({symbols}, Alphabet{letters})"

    def alphabet(self, f):
        if isinstance(f, gk.LocalAlignmentKernel):
            return read_substitution(f.substitution, f.alphabet)[0]
        if isinstance(f, gk.KmerKernel):
            return Alphabet.of(f._stated_alphabet() or set().union(*self.all_samples))
        return Alphabet.of(f.alphabet if hasattr(f, "alphabet") else f.model.alphabet_)

    def words(self, f):
        return f.vocabulary or sorted({word for one in self.all_samples for word in one})

    def labels(self, kind):
        key = getattr(self.function, f"{kind}_label")
        found = [item[-1] for g in self.all_samples for item in getattr(g, f"{kind}s")(data=key)]
        return [label for i, label in enumerate(found) if label not in found[:i]]

    def graph(self, graph):
        f, place = self.function, list(graph).index
        on_nodes, on_edges = self.labels("node"), self.labels("edge")
        nodes = [on_nodes.index(label) for _, label in graph.nodes(data=f.node_label)]
        edges = [
            [
                place(u),
                place(v),
                on_edges.index(data[f.edge_label]),
                data.get(getattr(f, "weight", None), 1),
            ]
            for u, v, data in graph.edges(data=True)
        ]
        return self.struct(
            "Graph", {"nodes": nodes, "edges": edges, "directed": graph.is_directed()}
        )

    # Each method below is named after a struct. It returns the fields that are not parameters, and
    # takes from `given` the parameters that went into them.

    def AdditiveKernel(self, f, given):
        kind = {"js": "jensen_shannon", "chi2": "chi_squared"}.get(f.kind, f.kind)
        return {"kind": Code(f"Additive::{kind}")}

    def MultinomialSumKernel(self, f, given):
        return {"lengths": Code(f"Lengths::{f.lengths}")}

    def MahalanobisKernel(self, f, given):
        return {"covariance": f.covariance + given.pop("ridge") * np.eye(len(f.covariance))}

    def Centered(self, f, given):
        return {"point": Code(f"table({text([f.point])})")}

    def Mapped(self, f, given):
        """The functions of the cases have twins in harness.hpp."""
        how = given.pop(list(given)[1])
        is_slice = isinstance(how, slice)
        return {"map": Code(f"Columns{{{how.start}, {how.stop}}}" if is_slice else how.__name__)}

    def FunctionKernel(self, f, given):
        del given["vectorized"]
        declared = Code(f"Guarantee{{Definiteness::{f.declared}}}")
        return {"function": Code("&" + f.function.__name__), "declared": declared}

    def MutualInformationKernel(self, f, given):
        if callable(f.prior):
            raise PythonOnly(type(f).__name__, "prior")
        return {"prior": f.prior or gm.DirichletPrior()}

    def ContextTreeKernel(self, f, given):
        rows = np.atleast_2d(f.concentration)
        rows = np.broadcast_to(rows, (len(rows), len(Alphabet.of(given.pop("alphabet")).letters)))
        return {"concentration": rows, "weights": [f.weights or [1]]}

    def UniFrac(self, f, given):
        return {"kind": Code(f"UniFracKind::{f.kind}")}

    def WeisfeilerLehmanKernel(self, f, given):
        return {"base": f.base or gk.LinearKernel()}

    def KmerKernel(self, f, given):
        del given["alphabet"]
        return {}

    def LocalAlignmentKernel(self, f, given):
        scores = read_substitution(f.substitution, given.pop("alphabet"))[1]
        form = Code(f"AlignmentForm::{f.form}")
        return {"substitution": scores if scores.size else None, "form": form}

    def MarginalizationKernel(self, f, given):
        if isinstance(f.model, list):
            raise PythonOnly(type(f).__name__, "model")
        return {}

    def FisherKernel(self, f, given):
        if not isinstance(f.model, gm.GaussianMixture | gm.CategoricalHMM | gm.GaussianHMM):
            raise PythonOnly(type(f).__name__, "model")
        return (
            {"information": Code("Eigen::MatrixXd()")}
            if np.array_equal(f.information, "identity")
            else {}
        )

    def Lowbow(self, f, given):
        default = gk.GeodesicKernel() if isinstance(f, gk.Kernel) else gk.divergence.FisherRao()
        return {"base": f.base or default, "n_words": len(given.pop("vocabulary") or ())}

    def MultiresolutionKernel(self, f, given):
        tree, names = f._tree(), (key for key in f.base.get_params() if key.endswith("unit_mass"))
        return {
            "base": clone(f.base).set_params(**dict.fromkeys(names, False)),
            "hierarchy": tree.parents,
            "epsilon": tree.splits(f.epsilon) if np.ndim(f.epsilon) else f.epsilon,
        }

    def MarginalizedGraphKernel(self, f, given):
        def label_kernel(kind):
            kernel, labels = getattr(f, f"{kind}_kernel"), self.labels(kind)
            if isinstance(kernel, gk.GaussianKernel):
                return [None, np.reshape(labels, (len(labels), -1)), kernel.sigma]
            if kernel == "delta":
                return None
            pairs = product(labels, labels)
            table = [kernel.get((a, b), kernel.get((b, a), float(a == b))) for a, b in pairs]
            return [np.reshape(table, (len(labels), -1))]

        for key in ("node_label", "edge_label", "weight"):
            del given[key]
        steps = {None: 0, "degree": 1, "morgan": f.morgan_steps}[given.pop("topology")]
        kernels = {f"{kind}_kernel": label_kernel(kind) for kind in ("node", "edge")}
        return kernels | {"morgan_steps": steps}
