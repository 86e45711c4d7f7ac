// From histograms at the leaves of a tree to a measure at every node.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "genkern/data/tree.hpp"

namespace genkern::detail {

/// The sum of two sparse matrices of one shape.
inline Compressed added(const Compressed& a, const Compressed& b, Worker& worker) {
  Compressed sum;
  sum.cols = a.cols;
  for (Index i = 0; i < a.size(); ++i) {
    Range p = a.entries(i);
    Range q = b.entries(i);
    worker.spend(p.size() + q.size() + 1);
    while (p.size() > 0 || q.size() > 0) {
      const Index u = p.size() > 0 ? a.columns[p.begin] : a.cols;
      const Index v = q.size() > 0 ? b.columns[q.begin] : a.cols;
      const double first = u <= v ? a.values[p.begin++] : 0;
      sum.add((std::min)(u, v), first + (v <= u ? b.values[q.begin++] : 0));
    }
    sum.end_row();
  }
  return sum;
}

inline Compressed summed(const std::vector<Compressed>& all, const Index* which, Index count,
                         Worker& worker) {
  if (count == 1) return all[*which];
  if (count == 2) return added(all[which[0]], all[which[1]], worker);
  return added(summed(all, which, count / 2, worker),
               summed(all, which + count / 2, count - count / 2, worker), worker);
}

/// The columns of `rows` are equal blocks, of which block l belongs to the l-th childless node.
/// With `extra_bin` there is one more column, where an empty row spreads its mass over the leaves.
inline std::vector<Compressed> nested_measures(const Rows& rows, const Tree& tree, bool extra_bin,
                                               const Execution& execution) {
  std::vector<Index> leaves;
  for (Index node = 0; node < tree.size(); ++node) {
    if (tree.children[node].empty()) leaves.push_back(node);
  }
  const Index bins = rows.bins() / count_of(leaves);
  if (rows.bins() % count_of(leaves) != 0) {
    fail("the samples have ", rows.bins(), " columns, which the hierarchy's ", leaves.size(),
         " leaves cannot share equally; put the histograms of the leaves side by side");
  }
  std::vector<Compressed> nodes(tree.size());
  run_serially(execution, [&](Worker& worker) {
    for (const Index leaf : leaves) nodes[leaf].cols = bins + extra_bin;
    for (Index i = 0; i < rows.size(); ++i) {
      rows.for_each_nonzero(i, worker, [&](Index column, double value) {
        if (column == rows.bins()) return;
        nodes[leaves[column / bins]].add(column % bins, value / rows.divisor(i));
      });
      const bool spread = extra_bin && rows.is_empty(i);
      for (const Index leaf : leaves) {
        if (spread) nodes[leaf].add(bins, 1 / static_cast<double>(leaves.size()));
        nodes[leaf].end_row();
      }
      worker.spend(count_of(leaves));
    }
    for (auto node = tree.downwards.rbegin(); node != tree.downwards.rend(); ++node) {
      const std::vector<Index>& below = tree.children[*node];
      if (!below.empty()) nodes[*node] = summed(nodes, below.data(), count_of(below), worker);
    }
  });
  return nodes;
}

}  // namespace genkern::detail
