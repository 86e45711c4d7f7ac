#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/engine/refined.hpp"
#include "genkern/histogram/overlap.hpp"
#include "genkern/transport/detail/branch_sums.hpp"
#include "genkern/vector/euclidean.hpp"

namespace genkern {

enum class UniFracKind { weighted, unweighted, normalized, generalized };

namespace detail {

inline PhylogenyPtr phylogeny(const std::vector<Index>& parents, const std::vector<double>& lengths,
                              Index columns) {
  return std::make_shared<Phylogeny>(parents, lengths, columns);
}

/// What `make()` gives, kept with long-lived rows. It keeps the tree alive, whose address is its
/// key.
template <class T, class Make>
std::shared_ptr<const T> on_tree(const Rows& rows, const PhylogenyPtr& tree, double setting,
                                 const Make& make) {
  struct Key {
    const Phylogeny* tree;
    double setting;
  };
  using Held = std::pair<PhylogenyPtr, T>;
  const auto held =
      rows.prepared<Held>(Key{tree.get(), setting}, [&] { return Held(tree, make()); });
  return {held, &held->second};
}

/// The sums of b |p - q| and of b (p + q), where with `presence` each share is 1 or 0.
inline std::pair<PairsPtr, PairsPtr> branch_sums(const PhylogenyPtr& tree, const RowsPtr& x,
                                                 const RowsPtr& y, const Request& request,
                                                 bool presence) {
  // Presence is a matrix product of the roots of the lengths.
  const auto value = [&](Index branch, double share) {
    return presence ? std::sqrt(tree->length(branch)) : tree->length(branch) * share;
  };
  using Side = std::pair<BranchRows, std::vector<double>>;
  const auto side = [&](const Rows& rows, const std::vector<Index>* places) {
    BranchShares shares = branch_shares(*tree, rows, request.execution);
    std::vector<double> totals(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
      CompensatedSum<double> total;
      for (const auto& [branch, share] : shares[i])
        total.add(tree->length(branch) * (presence ? 1 : share));
      totals[i] = total.total();
    }
    auto own =
        places ? *places : BranchRows::places_for(shares, tree->size(), presence ? 0.15 : 0.2);
    BranchRows branches{std::move(shares), std::move(own), value, rows.kept() && !places,
                        request.execution};
    return Side(std::move(branches), std::move(totals));
  };
  const auto right = on_tree<Side>(*y, tree, presence, [&] { return side(*y, nullptr); });
  const auto left = x == y ? right : std::make_shared<const Side>(side(*x, &right->first.places));
  const auto gaps = [&](const RowsPtr& a, const RowsPtr& b) {
    return presence ? squared_euclidean(a, b, request) : total_variation(a, b, request);
  };
  const PairsPtr common = gaps(left->first.common, right->first.common);
  const PairsPtr both = sum_of(common, gaps(left->first.rare, right->first.rare));
  // Dense rows want square tiles, and they take most of the time.
  const Shape tile{96, 240};
  return {right->first.common->bins() > 500 && !request.matched ? retiled(both, tile) : both,
          outer_sum(left->second, right->second, request)};
}

inline void check_alpha(double alpha) {
  if (!(alpha >= 0 && alpha <= 1)) fail("alpha must be from 0 to 1, got ", alpha);
}

inline PairsPtr unifrac(const RowsPtr& x, const RowsPtr& y, const Request& request,
                        const PhylogenyPtr& tree, UniFracKind kind, double alpha) {
  check_alpha(alpha);
  check_comparable(*x, *y);
  if (x->domain() != Domain::measure || x->bins() != tree->columns())
    fail("the samples have ", x->bins(), " columns, and tree was read for ", tree->columns());
  const bool relative = kind != UniFracKind::weighted;
  alpha = kind == UniFracKind::generalized ? alpha : 1;
  PairsPtr fast;
  if (alpha < 1) {
    using Side = GeneralizedSums::Side;
    const auto side = [&](const Rows& rows) {
      return on_tree<Side>(rows, tree, alpha,
                           [&] { return Side(*tree, rows, alpha, request.execution); });
    };
    const auto right = side(*y);
    fast =
        std::make_shared<GeneralizedSums>(tree, x == y ? right : side(*x), right, alpha, request);
  } else {
    const auto [gaps, masses] = branch_sums(tree, x, y, request, kind == UniFracKind::unweighted);
    if (kind == UniFracKind::unweighted) return over_larger(gaps, masses, 1e-13);
    fast = combine(gaps, masses, [=](Doubles gap, Doubles mass) {
      const Doubles value = relative ? share_of(gap, mass, 1e-13, 0) : gap;
      return gap > 1e-5 * mass ? value : splat<Doubles>(not_a_number);
    });
  }
  const auto careful = [=](Index i, Index j, Worker& worker) {
    const auto [gaps, masses] = careful_branch_sums(*tree, *x, i, *y, j, alpha, worker);
    return relative && masses > 0 ? gaps / masses : gaps;
  };
  return std::make_shared<Refined>(fast, pair_function(x->size(), y->size(), 1e7, request, careful),
                                   x == y && !request.matched);
}

inline Guarantee unifrac_guarantee(UniFracKind kind, double alpha) {
  check_alpha(alpha);
  const bool negative = kind != UniFracKind::generalized || alpha == 1;
  return feeling_unused_bins(
      {proved(negative, Definiteness::negative), true, true, Diagonal::zero});
}

}  // namespace detail

/// How differently two communities cover a tree (Lozupone and Knight 2005; Lozupone et al. 2007;
/// Chen et al. 2012). Negative definite, but for the generalized kind with alpha < 1.
struct UniFrac {
  /// The parent of each node, and -1 for the root. Column k of a sample is node k.
  std::vector<Index> tree = {};
  UniFracKind kind = UniFracKind::weighted;
  double alpha = 0.5;
  /// Of the branch above each node, the root included. By default 1, and 0 for the root.
  std::vector<double> lengths = {};

  Guarantee guarantee() const { return detail::unifrac_guarantee(kind, alpha); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto [left, right] = detail::as_rows(x, y, detail::Domain::measure, request);
    const auto pruned = detail::phylogeny(tree, lengths, left->bins());
    return detail::unifrac(left, right, request, pruned, kind, alpha);
  }
};

}  // namespace genkern
