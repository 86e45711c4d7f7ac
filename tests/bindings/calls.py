"""Valid arguments for every binding. A new one needs a line here, unless it is a row engine."""

import ast
from functools import reduce
from importlib.resources import files

import numpy as np
from scipy import sparse

from genkern._runtime.native import core


class Steps(int):
    """An amount of work that is asked for: a huge one is slow, and not malformed."""


def binding(name):
    found = reduce(getattr, name.split("."), core)
    return found.fget if isinstance(found, property) else found


def valid_calls():
    """Pairs of a binding's name and its arguments."""
    calls = []

    def call(name, *arguments):
        calls.append((name, arguments))
        return binding(name)(*arguments)

    call("default_threads")
    call("usable_threads", 2)
    call("Request", 2, False, True)
    request = call("watched", call("Request", 1, True, False), lambda done, total: None)
    rows, counts, pairs = _rows(call, request)
    _algebra(call, request, pairs)
    _consumers(call, request, rows, pairs)
    _distributions(call, request, counts)
    _sequences(call, request)
    _structured(call, request, rows, counts, pairs)
    return calls


COUNTS = np.array([[1, 0, 2, 1], [0, 0, 0, 0], [2, 2, 0, 0]], float)
CSR = sparse.csr_array(COUNTS)


LISTED_ENGINES = [f"engines.{name}" for name in vars(core.engines) if name[0] != "_"]


def _row_engines():
    """Those that take two sets of rows and then only numbers and flags, found by their stubs."""
    yield from ((name, []) for name in LISTED_ENGINES)
    stubs = "".join(path.read_text() for path in (files("genkern") / "_core").glob("*.pyi"))
    for node in sorted(ast.parse(stubs).body, key=ast.unparse):
        is_function = isinstance(node, ast.FunctionDef) and ast.unparse(node.returns) == "Pairs"
        types = [ast.unparse(a.annotation) for a in node.args.posonlyargs] if is_function else []
        if types[:3] == ["Rows", "Rows", "Request"] and set(types[3:]) <= {"float", "bool"}:
            yield node.name, [0.7 if kind == "float" else True for kind in types[3:]]


def _rows(call, request):
    dense = call("Matrix.dense", COUNTS)
    compressed = call("Matrix.sparse", CSR.data, CSR.indices, CSR.indptr, 4, "X")
    rows = call("read_rows", dense, core.Domain.histogram, 0.0, "X", request)
    counts = call("keep_rows", compressed, core.Domain.measure, 0.0, "X", request)
    call("read_rows", call("Matrix.dense", -COUNTS), core.Domain.vector, 0.0, "X", request)
    call("Rows.masses", rows)
    call("Rows.empty_rows", rows)
    logits = call("read_rows", dense, core.Domain.logits, 0.0, "X", request)
    for name, options in _row_engines():
        given = logits if name.endswith("_of_logits") else rows
        call(name, given, given, request, *options)
    call("kullback_leibler", logits, logits, request, True)
    call("check_series", counts, 0.1, "X")
    call("entropies", rows, request)
    call("generalized_jensen_shannon", rows, [1.0, 2.0, 3.0], request)
    topics = np.full((4, 2), 0.25)
    call("topic_probabilities", compressed, topics, np.full((3, 2), 0.5), request)
    call("topic_weights", compressed, topics, Steps(5), 1e-3, request)
    return rows, counts, call("stored", COUNTS @ COUNTS.T + 1)


def _algebra(call, request, pairs):
    proved = call("Guarantee", core.Definiteness.POSITIVE, True, True, core.Diagonal.one, False)
    for name in """definiteness symmetric nonnegative diagonal unbounded positive negative negated
        polynomial exp exponential log1p reciprocal centered normalized squared_distance
        negative_log""".split():  # noqa: SIM905
        call(f"Guarantee.{name}", proved)
    for name, other in {"sum": proved, "product": proved, "scaled": 2.0, "shifted": 2.0}.items():
        call(f"Guarantee.{name}", proved, other)
    call("Guarantee.power", proved, 2.0)
    call("branching_guarantee", proved)
    call("mean_guarantee", proved)
    call("heat_guarantee", proved, False)
    call("kullback_leibler_guarantee", True, 0.5, True)
    call("midpoint_entropy_guarantee", True)
    call("jensen_tsallis_guarantee", 1.5, True)
    for name in ("Pairs.shape", "log", "log1p", "finite"):
        call(name, pairs)
    for name in ("exp", "expm1", "power"):
        call(name, pairs, 2.0)
    for name in ("affine", "clamp"):
        call(name, pairs, 1.0, 2.0)
    for name in ("add", "multiply", "log_add"):
        call(name, pairs, pairs)
    call("polynomial", pairs, [1.0, 2.0])
    own = [7.0, 1.0, 9.0]
    call("outer_sum", own, own, request)
    for name in ("normalized", "log_normalized", "wide_normalized", "squared_distance"):
        call(name, pairs, own, own, request)
    call("widened", pairs, request)
    call("has_extreme_norm", own, False)
    call("has_lost_norm", own, own, False)


def _consumers(call, request, rows, pairs):
    call("tiled", 3, 3, 2, lambda top, bottom, left, right: np.ones((bottom - top, right - left)))
    call("values", pairs, request)
    call("fill", pairs, np.zeros((3, 3)), True, False, request, lambda done, total: None)
    call("fill_strip", pairs, 1, 3, np.zeros((2, 3), np.float32), False, False, request)
    call("fill_condensed", pairs, np.zeros(3), False, request)
    call("nearest", pairs, True, True, False, True, 2, 0, request)
    call("nearest", pairs, False, False, False, False, 2, 1, request)
    call("gram_product", pairs, np.ones((2, 3)), False, False, True, request)
    for class_weights in [], [0.5, 1.0]:
        call("quadratic_forms", pairs, 1.0, np.eye(2, core.form_padding), class_weights, request)
    call("permuted_products", np.eye(2), np.eye(2), np.array([[1, 0]]), request)
    call("project", COUNTS, np.ones((4, 2)), np.zeros((3, 2)), request)
    call("project", np.ones((3, 0)), np.ones((0, 0)), np.zeros((3, 0)), request)
    call("map_error", core.MapKind.js, 2, 0.5)
    call("best_map_step", core.MapKind.chi2, 1)
    features = call("BinFeatures", rows, core.MapKind.js, 1, 0.5)
    width, stored = call("BinFeatures.width", features), call("BinFeatures.stored", features)
    call("BinFeatures.write_dense", features, np.zeros((3, width)), request)
    arrays = np.zeros(stored), np.zeros(stored, np.int32), np.zeros(4, np.int32)
    call("BinFeatures.write_sparse", features, *arrays, request)
    shared = np.zeros(stored, np.int64)
    call("BinFeatures.write_sparse", features, shared.view(float), shared, shared[:4], request)


def _between_models(call, request, plain, with_precisions, rho):
    powers = call("powers_of", plain, rho, request)
    call("log_product", powers, powers, request)
    call("distribution_divergence", with_precisions, with_precisions, request, True)


def _distributions(call, request, counts):
    call("cumulant", core.Family.gamma, [1.0, -2.0])
    scale = np.array([[2.0, 1], [1, 2]])
    call("is_singular", scale, True)
    for variances in (scale, np.array([scale.ravel()] * 2)):
        both = (call("gaussian_records", scale, variances, p, "X", request) for p in (False, True))
        _between_models(call, request, *both, 0.5)
    for family in core.Family.__members__.values():
        members = call("family_records", family, scale / 4, Steps(2), "X", request)
        # Past 1/2 these two sum a series, which only a large rho keeps short for a huge rate.
        series = family in (core.Family.poisson, core.Family.multinomial)
        for rho in (0.5, 1e6) if series else (0.5,):
            _between_models(call, request, members, members, rho)
    for name, *options in [
        ("distribution_divergence", True),
        ("generalized_variance", 0.5),
        ("autoregressive", 1.0, 0.5),
    ]:
        call(f"{name}_guarantee", *options)

    sets = core.Sequences.frames([COUNTS[:, :2], COUNTS[:2, 2:]], 2, "X", core.Missing.error)
    records = call("variance_records", sets, np.ones(5), 2, 0.5, "X", request)
    call("log_generalized_variance", records, records, request, 2, 0.5)
    records = call("evidence_records", sets, np.ones(0), 2, [0.0], np.ones((0, 0)), 0.0, request)
    call("log_normal_evidence", records, records, request, 2, 1.0, 1.0)
    records = call("evidence_records", sets, np.ones(5), 2, [0.0, 1.0], scale, 2.0, request)
    call("log_wishart_evidence", records, records, request, 1.0, 3.0, scale)
    series = core.Sequences.frames([COUNTS, COUNTS[:2]], 4, "X", core.Missing.padding)
    for band in (None, 2):
        call("log_global_alignment", series, series, request, 1.0, band)
        call("time_warping_guarantee", 0.0, band)
        for gamma in (0.0, 0.5):
            call("warping_cost", series, series, request, gamma, band)
    for dual in (None, True, False):
        lagged = call("lagged_series", series, 1, 4, dual, "X", request)
        call("autoregressive_exponent", lagged, lagged, request, 0.5)
    call("outer_product", [1.0, 2.0], [3.0, 4.0], request)
    for alpha in ([0.5], [0.5, 1.0, 2.0, 1.0]):
        call("log_dirichlet_multinomial", counts, counts, request, alpha)
    parts = call("stored", np.eye(3))
    sets = call("scaled_sets", parts, [0, 1, 3], [1.0, 0.5, 0.5], request)
    call("pooled_log_determinant", parts, sets, sets, request, True)
    shares = call("set_shares", [0, 1, 3], [1.0, 0.5, 0.5], "X")
    call(
        "set_distances",
        call("set_means", parts, shares, shares, request),
        [1.0, 2.0],
        [1.0, 2.0],
        request,
    )
    call("set_mean_guarantee", core.generalized_variance_guarantee(0.5))
    transitions = [np.ones((1, 1)), np.full((2, 2), 0.5)]
    models = call("latent_models", [0, 1, 3], [1.0, 0.5, 0.5], transitions, 1.0)
    call("log_latent_product", parts, models, models, request, Steps(3))


def _sequences(call, request):
    codes, ambiguous = np.array([0, 1, 2, 1, 0, 0, 1], np.int32), [[0, 1]]
    symbols = call("Sequences.symbols", codes, np.array([0, 3, 3, 7]), 2, ambiguous, "X")
    one = call("Sequences.symbols", codes, np.array([0, 7]), 2, ambiguous, "X")
    blocks = [COUNTS[:, :2], COUNTS[:0, :2], COUNTS[:2, 2:]]
    frames = call("Sequences.frames", blocks, 2, "X", core.Missing.skip)
    call("Sequences.offsets", frames)
    call("Sequences.all_frames", frames)
    start, rows = np.array([[0.5, 0.5]]), np.array([[0.7, 0.3], [0.0, 1.0]])
    categorical = call("categorical_hmm", start, rows, rows, ambiguous)
    models = [(categorical, symbols)]
    for variances, full in (rows + 1, False), (np.array([[1.0, 0, 0, 1]] * 2), True):
        models.append((call("gaussian_hmm", start, rows, rows, variances, full), frames))
        call("mixture_scores", start, rows, variances, full, frames, [1.0] * 5, True, request)
    for model, data in models:
        call("Hmm.parameter_count", model)
        call("hmm_parameters", model)
        for name in ("hmm_log_likelihoods", "hmm_posteriors", "hmm_fisher_scores", "hmm_decode"):
            call(name, model, data, request)
        call("baum_welch_step", model, data, 0.1, [0.1, 0.1], request)
        call("hmm_sample", model, [2, 0, 3], 0, request)
        emitted = call("emit", model, data, True, request)
        call("log_marginalization", emitted, emitted, request)
    for order in (1, 2):
        counted = call("marginalized_counts", categorical, symbols, order, request)
        call("marginalized_count_products", counted, counted, request)
    tries = call("context_tries", symbols, 2, 0.5, 1.0, rows + 1, start, request)
    call("log_context_tree", tries, tries, request)
    features = call("log_features", -400 * COUNTS, request)
    call("log_inner_product", features, features, request)
    call("segment", one, 3, 1, 0.0, request)
    for changes in (1, 0), (0, 1):
        words = call("kmers", symbols, 2, *changes, False)
        for name in ("Kmers.nonzeros", "Kmers.digit_bits"):
            call(name, words)
        call("kmer_features", words, request)
        call("prefers_features", words, words, request)
        for by_features in (True, False):
            call("kmer_products", words, words, request, by_features)
    call("local_alignment_guarantee", np.eye(2), ambiguous, 0.5, True)
    for beta in (0.5, 900.0):
        call("log_local_alignment", symbols, symbols, request, np.eye(2), 2.0, 1.0, beta)


def _structured(call, request, rows, counts, pairs):
    tree = [2, 2, -1]
    call("nested_measures", rows, tree, True, request)
    call("branching", tree, [0.5] * 3, [pairs] * 3, [], True)
    call("branching", tree, [0.5] * 3, [pairs] * 3, [pairs] * 3, False)
    call("mean_along", [pairs] * 2, True)
    curves = call("Curves", np.array([0, 2, 1, 2]), np.array([0, 4]), 3, 0.2, request)
    call("Curves.at", curves, 0.3, 1, request)
    call("Curves.motion", curves, [0.0, 0.6], 0.1, request)

    labels, edges = np.array([0, 1, 1, 0, 0]), np.array([[0, 1, 0], [1, 2, 1], [0, 1, 1]])
    graphs = call("Graphs", labels, [0, 3, 3, 5], edges, np.ones(3), [0, 2, 2, 3], [0, 0, 1])
    table, points = ([[1.0, 0.5], [0.5, 1.0]], [], 1.0), ([], [[0.0], [1.0]], 1.0)
    both = [table, points], [[0, 1], [1, 1]]
    kernel = call("GraphKernel", 0.3, both, ([points], []), 1, True, 1e-6, Steps(100), True)
    for name in ("subtree_counts", "subtree_labels"):
        call(name, graphs, 2, request)
    call("GraphKernel.guarantee", kernel)
    call("GraphKernel.pairs", kernel, graphs, graphs, request)

    parents, lengths = [4, 4, 5, 5, 5, -1], [1.0] * 6
    call("transport", rows, rows, request, [0.0, 1.0, 3.0, 7.0], [], [])
    call("transport", rows, rows, request, [], parents, lengths)
    phylogeny = call("phylogeny", np.array(parents), np.array(lengths), 4)
    for kind in core.UniFracKind.__members__.values():
        call("unifrac_guarantee", kind, 0.5)
        call("unifrac", counts, counts, request, phylogeny, kind, 0.5)
    call("check_masses", rows, rows)
    call("check_tree", parents, lengths)
    cost = 1 - np.eye(4)
    call("table_guarantee", cost, 1.0, True)
    for permanent in (True, False):
        call("log_table_sum", counts, counts, request, cost, 1.0, permanent, True, 1e6)
    call("log_north_west", rows, rows, request, cost, 1.0, [[0, 1, 2, 3], [2, 0, 3, 1]], True)
