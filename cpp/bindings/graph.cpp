#include <tuple>

#include "arrays.hpp"
#include "genkern/graph/marginalized_graph.hpp"
#include "genkern/graph/weisfeiler_lehman.hpp"

namespace genkern::binding {
namespace {

using Table = std::vector<std::vector<double>>;

/// The graphs of one argument. A plain vector would be converted to a list.
struct Graphs {
  std::vector<Graph> all;
};

/// `edges` has a row of two nodes and a label for each edge.
Graphs make_graphs(const Array<Index>& nodes, const std::vector<Index>& node_offsets,
                   const Array<Index>& edges, const Array<double>& weights,
                   const std::vector<Index>& edge_offsets, const std::vector<bool>& directed) {
  const Index count = detail::count_of(directed);
  if (detail::count_of(node_offsets) != count + 1 || edge_offsets.size() != node_offsets.size() ||
      edges.size() != 3 * weights.size()) {
    detail::fail("the graphs are corrupt: their arrays do not match; rebuild them");
  }
  detail::check_offsets(node_offsets.data(), count, nodes.size(), "a set of graphs");
  detail::check_offsets(edge_offsets.data(), count, weights.size(), "a set of graphs");
  Graphs graphs{std::vector<Graph>(count)};
  for (Index i = 0; i < count; ++i) {
    Graph& graph = graphs.all[i];
    graph.nodes.assign(nodes.data() + node_offsets[i], nodes.data() + node_offsets[i + 1]);
    graph.directed = directed[i];
    for (Index k = edge_offsets[i]; k < edge_offsets[i + 1]; ++k) {
      const Index* const edge = edges.data() + 3 * k;
      graph.edges.push_back({edge[0], edge[1], edge[2], weights.data()[k]});
    }
  }
  return graphs;
}

using Factor = std::tuple<Table, Table, double>;
using Labels = std::pair<std::vector<Factor>, std::vector<std::vector<Index>>>;

/// One factor without attributes is the whole kernel.
LabelKernel label_kernel(const Labels& labels) {
  LabelKernel kernel;
  for (const auto& [table, points, sigma] : labels.first)
    kernel.factors.push_back({table, points, sigma});
  if (kernel.factors.size() == 1 && labels.second.empty()) return kernel.factors[0];
  kernel.attributes = labels.second;
  return kernel;
}

MarginalizedGraphKernel make_graph_kernel(double stop, const Labels& nodes, const Labels& edges,
                                          Index morgan_steps, bool normalize, double tol,
                                          Index max_iter, bool keep_size) {
  return {
      stop,     label_kernel(nodes), label_kernel(edges), morgan_steps, normalize, tol, max_iter,
      keep_size};
}

py::tuple subtree_counts(const Graphs& graphs, Index n_iter, const Request& request) {
  return exported(
      without_gil([&] { return detail::subtree_counts(graphs.all, n_iter, request.execution); }));
}

/// A row for each round, and a column for each node of each graph.
Array<Index> subtree_labels(const Graphs& graphs, Index n_iter, const Request& request) {
  detail::check_rounds(n_iter);
  std::vector<Index> starts{0};
  for (const Graph& graph : graphs.all)
    starts.push_back(starts.back() + detail::count_of(graph.nodes));
  Array<Index> result({n_iter + 1, starts.back()});
  Index* const out = result.mutable_data();
  const auto write = [&](Index i, const std::vector<Index>& labels) {
    const Index size = starts[i + 1] - starts[i];
    for (Index round = 0; round <= n_iter; ++round)
      std::copy_n(labels.data() + round * size, size, out + round * starts.back() + starts[i]);
  };
  without_gil([&] { detail::relabel_each(graphs.all, n_iter, request.execution, write); });
  return result;
}

}  // namespace

const Bindings graph_bindings([](py::module_& module) {
  const py::call_guard<NoGil> no_gil;
  define_class<Graphs>(module, "Graphs").def(py::init(&make_graphs));
  module.def("subtree_counts", subtree_counts);
  module.def("subtree_labels", subtree_labels);
  define_class<MarginalizedGraphKernel>(module, "GraphKernel")
      .def(py::init(&make_graph_kernel))
      .def("guarantee", [](const MarginalizedGraphKernel& kernel) { return kernel.guarantee(); })
      .def(
          "pairs",
          [](const MarginalizedGraphKernel& kernel, const Graphs& x, const Graphs& y,
             const Request& request) { return Handle<Pairs>(kernel.pairs(x.all, y.all, request)); },
          no_gil);
});

}  // namespace genkern::binding
