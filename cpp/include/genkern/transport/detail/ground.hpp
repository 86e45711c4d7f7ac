// The line or the tree along which mass is moved.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "genkern/data/tree.hpp"
#include "genkern/transport/detail/shares.hpp"

namespace genkern::detail {

/// The edge above each node of a tree. The bins are the first nodes.
struct Ground {
  std::vector<Index> parents;
  std::vector<double> lengths;
  /// Every node but the root, before its parent.
  std::vector<Index> upwards;
  /// Only on a line whose bins are in order, where sparse rows can skip the empty ones.
  std::vector<double> positions;

  double total_length() const {
    double total = 0;
    for (const Index node : upwards) total += lengths[node];
    if (!(total <= 1e150)) fail("the bins are more than 1e150 apart; rescale them");
    return total;
  }

  /// Calls visit(e, flow) with the length of each edge times the mass of x less y below it.
  template <class Visit>
  void flows(const Compressed& x, Range p, const Compressed& y, Range q, Worker& worker,
             const Visit& visit) const {
    const auto below = worker.scratch<CompensatedSum<double>>(count_of(parents));
    std::fill_n(below.data(), parents.size(), CompensatedSum<double>{});
    for (Index k = p.begin; k < p.end; ++k) below[x.columns[k]].high = x.values[k];
    for (Index k = q.begin; k < q.end; ++k) below[y.columns[k]].add(-y.values[k]);
    for (Index e = 0; e < count_of(upwards); ++e) {
      const Index node = upwards[e];
      below[parents[node]].add(below[node].high);
      below[parents[node]].low += below[node].low;
      visit(e, lengths[node] * std::abs(below[node].high + below[node].low));
    }
    worker.spend(count_of(parents));
  }

  /// The distance from the differences of the rows, which cannot cancel.
  double exact(const Compressed& x, Range p, const Compressed& y, Range q, Worker& worker) const {
    double total = 0;
    if (positions.empty()) {
      flows(x, p, y, q, worker, [&](Index, double flow) { total += flow; });
      return total;
    }
    worker.spend(p.size() + q.size());
    CompensatedSum<double> carried;
    for (Index last = 0; p.size() > 0 || q.size() > 0;) {
      const Index u = p.size() > 0 ? x.columns[p.begin] : x.cols;
      const Index v = q.size() > 0 ? y.columns[q.begin] : x.cols;
      const Index bin = (std::min)(u, v);
      total += (positions[bin] - positions[last]) * std::abs(carried.high + carried.low);
      const double first = u <= v ? x.values[p.begin++] : 0;
      carried.add(first - (v <= u ? y.values[q.begin++] : 0));
      last = bin;
    }
    return total;
  }

  /// The length of the longest edge if it dwarfs the shortest, and else 0.
  double outsized_length() const {
    double shortest = infinity;
    double longest = 0;
    for (const Index node : upwards) {
      if (lengths[node] > 0) shortest = (std::min)(shortest, lengths[node]);
      longest = (std::max)(longest, lengths[node]);
    }
    return longest > 1e4 * shortest ? longest : 0;
  }

  /// The distance between the two rows of `pair` at unit mass, without rescaling their bins.
  double unrounded(const Compressed& pair, Worker& worker) const {
    return positions.empty() ? unrounded_on_tree(pair, worker) : unrounded_on_line(pair);
  }

  double unrounded_on_tree(const Compressed& pair, Worker& worker) const {
    const auto below = worker.scratch<Mass>(2 * count_of(parents));
    std::fill_n(below.data(), 2 * parents.size(), Mass{});
    Mass* const sides[]{below.data(), below.data() + parents.size()};
    for (const Index row : {0, 1}) {
      Mass* const side = sides[row];
      for (Index k = pair.offsets[row]; k < pair.offsets[row + 1]; ++k)
        side[pair.columns[k]].high = pair.values[k];
      for (const Index node : upwards) {
        side[parents[node]].add(side[node].high);
        side[parents[node]].low += side[node].low;
      }
    }
    const Index root = parents[upwards.back()];
    double total = 0;
    for (const Index node : upwards) {
      total +=
          lengths[node] * share_gap(sides[0][node], sides[0][root], sides[1][node], sides[1][root]);
    }
    worker.spend(count_of(parents));
    return total;
  }

  double unrounded_on_line(const Compressed& pair) const {
    Range left[]{pair.entries(0), pair.entries(1)};
    Mass whole[2];
    Mass passed[2];
    for (Index k = 0; k < left[1].end; ++k) whole[k < left[0].end ? 0 : 1].add(pair.values[k]);
    const auto next = [&](int row) {
      return left[row].size() > 0 ? pair.columns[left[row].begin] : count_of(positions);
    };
    double total = 0;
    for (Index last = 0; left[0].size() + left[1].size() > 0;) {
      const int row = next(0) <= next(1) ? 0 : 1;
      total += (positions[next(row)] - positions[last]) *
               share_gap(passed[0], whole[0], passed[1], whole[1]);
      last = next(row);
      passed[row].add(pair.values[left[row].begin++]);
    }
    return total;
  }
};

inline Ground line_ground(std::vector<double> positions, Index bins) {
  if (positions.empty()) {
    positions.resize(bins);
    std::iota(positions.begin(), positions.end(), 0.0);
  }
  if (count_of(positions) != bins) {
    fail("positions has ", positions.size(), " values and the samples have ", bins,
         " columns; give one position for each");
  }
  for (const double position : positions) {
    if (!std::isfinite(position)) fail("positions must be finite, got ", position);
  }
  Ground line{
      std::vector<Index>(bins, -1), std::vector<double>(bins), std::vector<Index>(bins), {}};
  std::vector<Index>& order = line.upwards;
  std::iota(order.begin(), order.end(), Index{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return positions[a] < positions[b]; });
  for (Index k = 0; k + 1 < bins; ++k) {
    line.parents[order[k]] = order[k + 1];
    line.lengths[order[k]] = positions[order[k + 1]] - positions[order[k]];
  }
  if (bins > 0) order.pop_back();
  if (std::is_sorted(positions.begin(), positions.end())) line.positions = std::move(positions);
  return line;
}

inline Ground tree_ground(const std::vector<Index>& parents, std::vector<double> lengths,
                          Index bins) {
  const Tree tree(parents);
  if (lengths.empty()) lengths.assign(parents.size(), 1);
  if (lengths.size() != parents.size()) {
    fail("lengths has ", lengths.size(), " values and tree has ", parents.size(),
         " nodes; give the length of the edge above each node");
  }
  if (bins > tree.size()) {
    fail("the samples have ", bins, " columns and tree has only ", tree.size(),
         " nodes; every column needs a node");
  }
  Ground ground{parents, lengths, {tree.downwards.rbegin(), tree.downwards.rend() - 1}, {}};
  for (const Index node : ground.upwards) require_nonnegative("a length", lengths[node]);
  return ground;
}

}  // namespace genkern::detail
