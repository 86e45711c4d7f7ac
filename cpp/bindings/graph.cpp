#include <tuple>

#include "binding.hpp"
#include "genkern/graph/marginalized_graph.hpp"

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

using Labels = std::tuple<Table, Table, double>;

MarginalizedGraphKernel make_graph_kernel(double stop, const Labels& nodes, const Labels& edges,
                                          Index morgan_steps, bool normalize, double tol,
                                          Index max_iter) {
  const auto kernel = [](const Labels& labels) {
    return LabelKernel{std::get<0>(labels), std::get<1>(labels), std::get<2>(labels)};
  };
  return {stop, kernel(nodes), kernel(edges), morgan_steps, normalize, tol, max_iter};
}

}  // namespace

const Bindings graph_bindings([](py::module_& module) {
  const py::call_guard<NoGil> no_gil;
  define_class<Graphs>(module, "Graphs").def(py::init(&make_graphs));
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
