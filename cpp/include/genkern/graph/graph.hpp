// Labelled graphs, and the random walks on them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"

namespace genkern {

/// Labels are numbers from 0.
struct Graph {
  struct Edge {
    Index from = 0;
    Index to = 0;
    Index label = 0;
    double weight = 1;
  };

  /// The label of each node.
  std::vector<Index> nodes;
  std::vector<Edge> edges;
  /// Otherwise each edge is listed once, and can be walked both ways.
  bool directed = false;
};

/// A kernel on labels, with values from 0 to 1. By default 1 for equal labels and 0 for others.
struct LabelKernel {
  /// If not empty, the values among the first labels. Later ones match only themselves.
  std::vector<std::vector<double>> table = {};
  /// If not empty, a point for each label, compared by exp(-distance^2 / (2 sigma^2)).
  std::vector<std::vector<double>> points = {};
  double sigma = 1;
  /// If not empty, a label has several attributes, and the kernel is the product of one for each.
  std::vector<LabelKernel> factors = {};
  /// For each label, the labels that it has under the factors.
  std::vector<std::vector<Index>> attributes = {};

  double operator()(Index a, Index b) const {
    if (factors.empty()) return alone(a, b);
    double product = 1;
    for (std::size_t k = 0; k < factors.size() && product > 0; ++k)
      product *= factors[k].alone(attributes[a][k], attributes[b][k]);
    return product > 1e-260 ? product : 0;
  }

  /// Whether it can compare this label.
  bool knows(Index label) const {
    if (!factors.empty()) return label >= 0 && label < detail::count_of(attributes);
    return label >= 0 && (points.empty() || label < detail::count_of(points));
  }

 private:
  double alone(Index a, Index b) const {
    if (points.empty()) {
      return (std::max)(a, b) < detail::count_of(table) ? table[a][b] : static_cast<double>(a == b);
    }
    double squared = 0;
    for (std::size_t d = 0; d < points[a].size(); ++d) {
      const double gap = (points[a][d] - points[b][d]) / sigma;
      squared += gap * gap;
    }
    return squared < 1200 ? std::exp(-squared / 2) : 0;  // subnormal products would be slow
  }
};

namespace detail {

inline void check_label_kernel(const LabelKernel& kernel, const char* name) {
  require_positive("sigma", kernel.sigma);
  for (const LabelKernel& factor : kernel.factors) {
    if (!factor.factors.empty()) fail("a factor of ", name, " has factors of its own");
    check_label_kernel(factor, name);
  }
  for (const auto& parts : kernel.attributes) {
    bool known = parts.size() == kernel.factors.size();
    for (std::size_t k = 0; known && k < parts.size(); ++k)
      known = kernel.factors[k].knows(parts[k]);
    if (!known) fail(name, " has a label whose attributes its factors do not know");
  }
  for (const auto& row : kernel.table) {
    if (row.size() != kernel.table.size()) fail(name, " must be a square table");
  }
  for (std::size_t a = 0; a < kernel.table.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const double value = kernel.table[a][b];
      if (!(value >= 0 && value <= 1 && value == kernel.table[b][a])) {
        fail(name, " must be symmetric with values from 0 to 1, but has ", value);
      }
    }
  }
  for (const auto& point : kernel.points) {
    if (point.size() != kernel.points[0].size()) fail(name, " has points of different lengths");
    for (const double v : point) {
      if (!std::isfinite(v)) fail(name, " has a point with the value ", v);
    }
  }
}

/// A walk's moves. On a graph whose edges all have a twin in the other direction they are stored
/// as sqrt(d(u)) P(u, v) / sqrt(d(v)), with d the weighted degree, which is symmetric.
struct Walk {
  Walk() = default;

  Walk(const Graph& graph, double stop_probability, Index morgan_steps, Worker& worker)
      : labels(graph.nodes), colours(labels.size(), 1), starts(labels.size() + 1) {
    double heaviest = 0;
    for (const Graph::Edge& edge : graph.edges) heaviest = (std::max)(heaviest, edge.weight);
    for (const Graph::Edge& edge : graph.edges) {
      const double weight = edge.weight > 0 ? edge.weight / heaviest : 0;
      if (edge.weight > 0 && weight < 1e-300)
        fail("the weights of one graph span more than 1e300; clip them");
      if (weight == 0) continue;
      moves.push_back({edge.from, edge.to, edge.label, weight});
      if (!graph.directed && edge.from != edge.to) {
        moves.push_back({edge.to, edge.from, edge.label, weight});
      }
    }
    const auto key = [](const Graph::Edge& e) { return std::tie(e.from, e.label, e.to, e.weight); };
    const auto before = [&](const Graph::Edge& a, const Graph::Edge& b) { return key(a) < key(b); };
    std::sort(moves.begin(), moves.end(), before);
    std::vector<Graph::Edge> reversed = moves;
    for (Graph::Edge& move : reversed) std::swap(move.from, move.to);
    std::sort(reversed.begin(), reversed.end(), before);
    symmetric = std::equal(moves.begin(), moves.end(), reversed.begin(),
                           [&](const auto& a, const auto& b) { return key(a) == key(b); });

    std::vector<double> degrees(labels.size());
    for (const Graph::Edge& move : moves) {
      degrees[move.from] += move.weight;
      ++starts[move.from + 1];
    }
    for (Index u = 0; u < size(); ++u) {
      starts[u + 1] += starts[u];
      const double root = symmetric && degrees[u] > 0 ? std::sqrt(degrees[u]) : 1;
      stops.push_back(root * (degrees[u] > 0 ? stop_probability : 1));
      openings.push_back(1 / (root * static_cast<double>(size())));
    }
    for (Graph::Edge& move : moves) {
      move.weight /= symmetric ? std::sqrt(degrees[move.from]) * std::sqrt(degrees[move.to])
                               : degrees[move.from];
      move.weight *= 1 - stop_probability;
    }
    for (Index step = 0; step < morgan_steps; ++step) {
      std::vector<std::uint64_t> sums(labels.size());
      for (const Graph::Edge& move : moves) {
        sums[move.from] = (sums[move.from] + colours[move.to]) % 1000000000000000003;
      }
      colours = std::move(sums);
      worker.spend(count_of(moves) + size());
    }
  }

  Index size() const { return count_of(labels); }

  std::vector<Index> labels;
  /// The Morgan index modulo a large prime. Only nodes of one colour match.
  std::vector<std::uint64_t> colours;
  /// Sorted by their first node, then by label; those of node u begin at starts[u].
  std::vector<Graph::Edge> moves;
  std::vector<Index> starts;
  /// The probabilities of stopping and of starting at each node, scaled to suit the moves.
  std::vector<double> stops;
  std::vector<double> openings;
  bool symmetric = false;
};

inline void check_graph(const Graph& graph, Index index, const LabelKernel& on_nodes,
                        const LabelKernel& on_edges) {
  const auto check_label = [&](Index label, const LabelKernel& kernel) {
    if (!kernel.knows(label)) {
      fail("graph ", index, " has the label ", label, ", which its label kernel does not know");
    }
  };
  for (const Index label : graph.nodes) check_label(label, on_nodes);
  for (const Graph::Edge& edge : graph.edges) {
    if ((std::min)(edge.from, edge.to) < 0 ||
        (std::max)(edge.from, edge.to) >= count_of(graph.nodes)) {
      fail("graph ", index, " has an edge from ", edge.from, " to ", edge.to, ", but only ",
           graph.nodes.size(), " nodes");
    }
    check_label(edge.label, on_edges);
    require_nonnegative("the weight of an edge", edge.weight);
  }
}

}  // namespace detail
}  // namespace genkern
