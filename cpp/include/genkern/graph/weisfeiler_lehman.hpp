#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "genkern/algebra/diagonal.hpp"
#include "genkern/data/derived_rows.hpp"
#include "genkern/graph/graph.hpp"
#include "genkern/vector/euclidean.hpp"

namespace genkern {
namespace detail {

/// A bijection in which each bit affects all the others (Stafford's thirteenth mixer).
inline std::uint64_t scrambled(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

inline std::uint64_t hash_of(std::uint64_t first, std::uint64_t second) {
  return scrambled(scrambled(first + 0x9e3779b97f4a7c15) + second);
}

inline void check_rounds(Index n_iter) {
  if (n_iter < 0 || n_iter > 1000) fail("n_iter must be from 0 to 1000, got ", n_iter);
}

/// The labels of all the nodes, one round after another, as numbers below 2^62. A label is a hash
/// of what it stands for, so that it needs no dictionary and depends on no other graph. Stored
/// counts have these numbers as their columns, so the hash must never change.
inline std::vector<Index> subtree_labels(const Graph& graph, Index n_iter, Worker& worker) {
  using Hash = std::uint64_t;
  const std::size_t size = graph.nodes.size();
  std::vector<Hash> labels(graph.nodes.begin(), graph.nodes.end()), around(size);
  std::vector<Index> all;
  all.reserve(size * (n_iter + 1));
  for (Index round = 0; round <= n_iter; ++round) {
    // A sum does not depend on the order of the neighbours.
    const auto add_arc = [&](Index from, Index to, Hash label) {
      around[from] += hash_of(2 * label, labels[to]);
      around[to] += hash_of(2 * label + 1, labels[from]);
    };
    for (std::size_t k = 0; round > 0 && k < graph.edges.size(); ++k) {
      const Graph::Edge& edge = graph.edges[k];
      add_arc(edge.from, edge.to, edge.label);
      if (!graph.directed && edge.from != edge.to) add_arc(edge.to, edge.from, edge.label);
    }
    for (std::size_t u = 0; u < size; ++u) {
      labels[u] = hash_of(hash_of(round, labels[u]), std::exchange(around[u], 0));
      all.push_back(static_cast<Index>(labels[u] >> 2));
    }
    worker.spend(count_of(graph.edges) + count_of(graph.nodes) + 1);
  }
  return all;
}

/// Calls visit(i, labels) for each graph, from several threads.
template <class Visit>
void relabel_each(const std::vector<Graph>& graphs, Index n_iter, const Execution& execution,
                  const Visit& visit) {
  check_rounds(n_iter);
  const Index count = count_of(graphs);
  for_each_sample(count, 1000 * count * (n_iter + 1), execution, [&](Index i, Worker& worker) {
    check_graph(graphs[i], i, {}, {});
    visit(i, subtree_labels(graphs[i], n_iter, worker));
  });
}

/// A row for each graph, with a column for each number that a label may have.
inline Compressed subtree_counts(const std::vector<Graph>& graphs, Index n_iter,
                                 const Execution& execution) {
  std::vector<std::vector<Index>> sorted(graphs.size());
  relabel_each(graphs, n_iter, execution, [&](Index i, std::vector<Index> labels) {
    std::sort(labels.begin(), labels.end());
    sorted[i] = std::move(labels);
  });
  Compressed counts;
  counts.cols = Index{1} << 62;
  for (const std::vector<Index>& labels : sorted) {
    for (std::size_t k = 0; k < labels.size(); ++k) {
      if (k == 0 || labels[k] != labels[k - 1]) counts.add(labels[k], 0);
      ++counts.values.back();
    }
    counts.end_row();
  }
  return counts;
}

}  // namespace detail

/// A histogram kernel on the counts of a graph's labels, over `n_iter` rounds in which each node
/// takes in those of its neighbours and edges (Shervashidze et al. 2011). As definite as `base`.
/// Weights are ignored. Two of m different labels share a hash with a chance of m^2 / 2^63.
template <class Base = LinearKernel>
struct WeisfeilerLehmanKernel {
  Index n_iter = 3;
  Base base = {};
  bool normalize = true;

  Guarantee guarantee() const {
    if (base.guarantee().feels_unused_bins) detail::fail("base must ignore the unused bins");
    return normalize ? Normalized{base}.guarantee() : base.guarantee();
  }

  PairsPtr pairs(const std::vector<Graph>& x, const std::vector<Graph>& y,
                 const Request& request) const {
    using namespace detail;
    const auto [left, right] = prepare_both(x, y, &x == &y, [&](const std::vector<Graph>& graphs) {
      return subtree_counts(graphs, n_iter, request.execution);
    });
    return normalize ? pairs_between(Normalized{base}, *left, *right, request)
                     : pairs_between(base, *left, *right, request);
  }
};

template <class Base, class... Parameters>
WeisfeilerLehmanKernel(Index, Base, Parameters...) -> WeisfeilerLehmanKernel<Base>;

}  // namespace genkern
