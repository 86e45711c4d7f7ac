// A tree cut down to what its columns reach, and the branches that one sample reaches in it.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/data/tree.hpp"
#include "genkern/transport/detail/shares.hpp"

namespace genkern::detail {

/// A branch, and the mass of a sample below it.
struct Reached {
  Index branch;
  Mass mass;
};

/// Branches without a column below them are gone, and a chain of branches with the same columns is
/// one. The rest are numbered so that each subtree is a range that ends at its top.
class Phylogeny {
 public:
  /// Column k is node k. Without lengths, every branch is 1 and the root has none.
  Phylogeny(const std::vector<Index>& parent_of, std::vector<double> length_of, Index columns) {
    const Tree tree(parent_of);
    if (length_of.empty()) {
      length_of.assign(parent_of.size(), 1);
      length_of[tree.root()] = 0;
    }
    if (length_of.size() != parent_of.size())
      fail("lengths has ", length_of.size(), " values and tree has ", tree.size(), " nodes");
    if (columns < 0 || columns > tree.size())
      fail("the samples have ", columns, " columns and tree has only ", tree.size(), " nodes");
    double total = 0;
    for (const double length : length_of) {
      require_nonnegative("a length", length);
      total += length;
    }
    if (!(total <= 1e150)) fail("the branches of tree add up to more than 1e150; rescale them");
    prune(tree, length_of, columns);
  }

  Index size() const { return count_of(lengths_); }
  Index columns() const { return count_of(branch_of_); }
  double length(Index branch) const { return lengths_[branch]; }

  /// In rising order, so that the last has the whole mass. A power of two scales that to about 1.
  std::vector<Reached> reached(const Rows& rows, Index i, Worker& worker) const {
    std::vector<std::pair<Index, double>> tips;
    tips.reserve(rows.nonzeros(i));
    const int exponent = rows.mass(i) > 0 ? std::ilogb(rows.mass(i)) : 0;
    const double half = std::ldexp(1.0, -exponent / 2),
                 rest = std::ldexp(1.0, exponent / 2 - exponent);
    rows.for_each_nonzero(i, worker, [&](Index column, double value) {
      tips.emplace_back(branch_of_[column], value * half * rest);
    });
    if (32 * count_of(tips) > size()) return swept(tips, worker);
    std::sort(tips.begin(), tips.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    // Branches that still wait for mass all lie above the present one, the nearest last.
    std::vector<Reached> found, waiting;
    const auto give = [&](Index branch, Mass mass) {
      if (waiting.empty() || waiting.back().branch != branch)
        return waiting.push_back({branch, mass});
      waiting.back().mass.add(mass.high);
      waiting.back().mass.low += mass.low;
    };
    const auto finish_below = [&](Index branch) {
      while (!waiting.empty() && waiting.back().branch < branch) {
        found.push_back(waiting.back());
        waiting.pop_back();
        const Index parent = parents_[found.back().branch];
        if (parent >= 0) give(parent, found.back().mass);
      }
    };
    for (const auto& [branch, mass] : tips) {
      finish_below(branch);
      give(branch, {mass, 0});
    }
    finish_below(size());
    worker.spend(8 * count_of(found));
    return found;
  }

 private:
  /// For a sample with many tips, one pass over all branches beats a walk that has to guess.
  std::vector<Reached> swept(const std::vector<std::pair<Index, double>>& tips,
                             Worker& worker) const {
    const auto high = worker.scratch<double>(size() + 1), low = worker.scratch<double>(size() + 1);
    std::fill_n(high.data(), size() + 1, 0.0);
    std::fill_n(low.data(), size() + 1, 0.0);
    const auto marks = worker.scratch<Index>(size() + 1), order = worker.scratch<Index>(size());
    std::fill_n(marks.data(), size() + 1, 0);
    for (const auto& [branch, mass] : tips) high[branch + 1] = mass, marks[branch + 1] = 1;
    Index count = 0;
    for (Index branch = 0; branch < size(); ++branch) {
      order[count] = branch;
      count += marks[branch + 1];
      marks[parents_[branch] + 1] |= marks[branch + 1];
    }
    std::vector<Reached> found(count);
    for (Index k = 0; k < count; ++k) {
      const Index own = order[k] + 1, parent = parents_[order[k]] + 1;  // 0 is above the root
      found[k] = {order[k], {high[own], low[own]}};
      Mass above{high[parent], low[parent] + low[own]};
      above.add(high[own]);
      high[parent] = above.high, low[parent] = above.low;
    }
    worker.spend(4 * size());
    return found;
  }

  void prune(const Tree& tree, std::vector<double>& length_of, Index columns) {
    struct Node {
      Index used_children = 0;
      /// Kept nodes in its subtree, and the next free number for them.
      Index below = 0;
      Index next_free = 0;
      Index nearest_kept = -1;
    };
    std::vector<Node> nodes(tree.parents.size());
    const auto is_kept = [&](Index node) {
      return node < columns || nodes[node].used_children > 1;
    };
    for (Index k = tree.size() - 1; k >= 0; --k) {
      const Index node = tree.downwards[k], parent = tree.parents[node];
      nodes[node].below += is_kept(node);
      if (parent < 0 || nodes[node].below == 0) continue;
      nodes[parent].below += nodes[node].below;
      ++nodes[parent].used_children;
    }
    parents_.resize(nodes[tree.root()].below);
    lengths_.resize(parents_.size());
    branch_of_.resize(columns);
    for (const Index node : tree.downwards) {
      const Index parent = tree.parents[node];
      if (nodes[node].below == 0) continue;
      if (parent >= 0) {
        nodes[node].next_free =
            std::exchange(nodes[parent].next_free, nodes[parent].next_free + nodes[node].below);
        nodes[node].nearest_kept = nodes[parent].nearest_kept;
        if (!is_kept(parent)) length_of[node] += length_of[parent];
      }
      if (!is_kept(node)) continue;
      const Index branch = nodes[node].next_free + nodes[node].below - 1;
      parents_[branch] = std::exchange(nodes[node].nearest_kept, branch);
      lengths_[branch] = length_of[node];
      if (node < columns) branch_of_[node] = branch;
    }
  }

  std::vector<Index> parents_;
  std::vector<double> lengths_;
  std::vector<Index> branch_of_;
};

using PhylogenyPtr = std::shared_ptr<const Phylogeny>;

/// For each sample, its share of each branch of positive length that it reaches.
using BranchShares = std::vector<std::vector<std::pair<Index, double>>>;

inline BranchShares branch_shares(const Phylogeny& tree, const Rows& rows,
                                  const Execution& execution) {
  BranchShares each(rows.size());
  for_each_sample(rows.size(), 64 * rows.nonzeros(), execution, [&](Index i, Worker& worker) {
    const std::vector<Reached> found = tree.reached(rows, i, worker);
    each[i].reserve(found.size());
    for (const auto& [branch, mass] : found) {
      const Mass& whole = found.back().mass;
      if (tree.length(branch) > 0)
        each[i].emplace_back(branch, (mass.high + mass.low) / (whole.high + whole.low));
    }
  });
  return each;
}

inline Compressed compressed(BranchShares each, Index branches) {
  Compressed shares;
  shares.cols = branches;
  std::size_t total = 0;
  for (const auto& row : each) total += row.size();
  shares.columns.reserve(total);
  shares.values.reserve(total);
  for (auto& row : each) {
    for (const auto& [branch, share] : std::exchange(row, {})) shares.add(branch, share);
    shares.end_row();
  }
  return shares;
}

}  // namespace genkern::detail
