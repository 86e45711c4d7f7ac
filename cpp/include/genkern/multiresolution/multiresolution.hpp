#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/mean.hpp"
#include "genkern/data/derived_rows.hpp"
#include "genkern/definiteness.hpp"
#include "genkern/multiresolution/detail/nested_measures.hpp"

namespace genkern {
namespace detail {

/// Evaluation recurses, and holds a few tiles at each level.
inline constexpr Index deepest_hierarchy = 200;

/// K = (1 - epsilon) k + epsilon * (the product of the children's K), from the leaves up.
class Branching final : public Pairs {
 public:
  /// `nodes` holds the base kernel at each node, or with `logs` its logarithm. Given `slopes`, the
  /// derivatives of the base kernel, the result is the derivative of K.
  Branching(Tree tree, std::vector<double> epsilon, std::vector<PairsPtr> nodes,
            std::vector<PairsPtr> slopes, bool logs)
      : Pairs(common_shape(nodes), widest_tile(nodes)),
        tree_(std::move(tree)),
        epsilon_(std::move(epsilon)),
        nodes_(std::move(nodes)),
        slopes_(std::move(slopes)),
        logs_(logs) {
    if (count_of(epsilon_) != tree_.size() || count_of(nodes_) != tree_.size()) {
      fail("epsilon must have one value, or one for each of the ", tree_.size(), " nodes");
    }
    if (!slopes_.empty()) {
      common_shape(slopes_);
      common_shape({nodes_[0], slopes_[0]});
      if (logs || slopes_.size() != nodes_.size()) fail("every node needs a derivative");
    }
    for (const double e : epsilon_) {
      if (!(e >= 0 && e <= 1)) fail("epsilon must be between 0 and 1, got ", e);
    }
    Index depth = 0;
    for (Index node = tree_.downwards.back(); node != tree_.root(); ++depth) {
      node = tree_.parents[node];
    }
    if (depth > deepest_hierarchy) {
      fail("hierarchy has depth ", depth, ", past the limit of ", deepest_hierarchy);
    }
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (slopes_.empty()) return value(tree_.root(), rows, cols, out, worker);
    const auto values = worker.scratch<double>(rows.size() * cols.size());
    value_and_slope(tree_.root(), rows, cols, values.data(), out, worker);
  }

  WideTiles wide(const Execution& execution) const override {
    std::vector<WideTiles> nodes;
    std::vector<WideTiles> slopes;
    nodes.reserve(nodes_.size());
    slopes.reserve(slopes_.size());
    for (const PairsPtr& node : nodes_) nodes.push_back(node->wide(execution));
    for (const PairsPtr& slope : slopes_) slopes.push_back(slope->wide(execution));
    return [this, nodes, slopes](Range rows, Range cols, Wide* out, Worker& worker) {
      const auto unused = worker.scratch<Wide>(rows.size() * cols.size());
      wide_value_and_slope(tree_.root(), nodes, slopes, rows, cols,
                           slopes.empty() ? out : unused.data(),
                           slopes.empty() ? unused.data() : out, worker);
    };
  }

 private:
  void value(Index node, Range rows, Range cols, double* out, Worker& worker) const {
    const std::vector<Index>& below = tree_.children[node];
    const double e = epsilon_[node];
    const Index count = rows.size() * cols.size();
    worker.spend(count);
    if (below.empty() || e == 0) return nodes_[node]->compute(rows, cols, out, worker);
    value(below[0], rows, cols, out, worker);
    const auto next = worker.scratch<double>(count);
    for (std::size_t c = 1; c < below.size(); ++c) {
      value(below[c], rows, cols, next.data(), worker);
      if (logs_) {
        for (Index k = 0; k < count; ++k) out[k] += next[k];
      } else {
        for (Index k = 0; k < count; ++k) out[k] *= next[k];
      }
    }
    if (e == 1) return;
    nodes_[node]->compute(rows, cols, next.data(), worker);
    if (logs_) {
      apply([e](Doubles a, Doubles b) GENKERN_INLINE_LAMBDA { return log_mixture(a, e, b, 1 - e); },
            count, out, next.data());
    } else {
      apply([e](Doubles a, Doubles b) { return a == b ? a : e * a + (1 - e) * b; }, count, out,
            next.data());
    }
  }

  void value_and_slope(Index node, Range rows, Range cols, double* values, double* slopes,
                       Worker& worker) const {
    const Index count = rows.size() * cols.size();
    const double e = tree_.children[node].empty() ? 0 : epsilon_[node];
    const auto v = worker.scratch<double>(count);
    const auto s = worker.scratch<double>(count);
    std::fill_n(values, count, e);
    std::fill_n(slopes, count, 0.0);
    for (const Index child : tree_.children[node]) {
      value_and_slope(child, rows, cols, v.data(), s.data(), worker);
      for (Index k = 0; k < count; ++k) {
        slopes[k] = slopes[k] * v[k] + values[k] * s[k];
        values[k] *= v[k];
      }
    }
    nodes_[node]->compute(rows, cols, v.data(), worker);
    slopes_[node]->compute(rows, cols, s.data(), worker);
    for (Index k = 0; k < count; ++k) {
      values[k] += (1 - e) * v[k];
      slopes[k] += (1 - e) * s[k];
    }
    worker.spend(count);
  }

  void wide_value_and_slope(Index node, const std::vector<WideTiles>& nodes,
                            const std::vector<WideTiles>& node_slopes, Range rows, Range cols,
                            Wide* values, Wide* slopes, Worker& worker) const {
    const Index count = rows.size() * cols.size();
    const double e = tree_.children[node].empty() ? 0 : epsilon_[node];
    const auto v = worker.scratch<Wide>(count);
    const auto s = worker.scratch<Wide>(count);
    std::fill_n(values, count, Wide(logs_ ? 0 : 1));
    std::fill_n(slopes, count, Wide());
    for (const Index child : tree_.children[node]) {
      wide_value_and_slope(child, nodes, node_slopes, rows, cols, v.data(), s.data(), worker);
      for (Index k = 0; k < count; ++k) {
        slopes[k] = slopes[k] * v[k] + values[k] * s[k];
        values[k] = logs_ ? values[k] + v[k] : values[k] * v[k];
      }
    }
    nodes[node](rows, cols, v.data(), worker);
    for (Index k = 0; k < count; ++k) values[k] = wide_mixture(values[k], e, v[k], 1 - e, logs_);
    worker.spend(count);
    if (node_slopes.empty()) return;
    node_slopes[node](rows, cols, s.data(), worker);
    for (Index k = 0; k < count; ++k) slopes[k] = slopes[k] * e + s[k] * (1 - e);
  }

  Tree tree_;
  std::vector<double> epsilon_;
  std::vector<PairsPtr> nodes_;
  std::vector<PairsPtr> slopes_;
  bool logs_;
};

inline Guarantee branching_guarantee(Guarantee base) {
  return feeling_unused_bins({proved(base.positive(), Definiteness::positive), base.symmetric,
                              base.nonnegative,
                              base.diagonal == Diagonal::one ? Diagonal::one : Diagonal::unknown});
}

}  // namespace detail

/// The mean, over the partitions of an object into nodes of a tree, of the product of `base` over
/// the parts (Cuturi and Fukumizu 2006). Positive definite if `base` is.
template <class Base>
struct MultiresolutionKernel {
  /// It receives measures of mass at most 1, so set its `unit_mass` to false.
  Base base;
  /// The parent of each node, and -1 for the root. A row holds the histograms of the childless
  /// nodes side by side.
  std::vector<Index> hierarchy;
  /// The probability of splitting: one for all nodes, one for each, or none for 1 / children.
  std::vector<double> epsilon = {};
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::branching_guarantee(base.guarantee()); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    const Tree tree(hierarchy);
    const auto [left, right] = as_rows(x, y, domain_for(unit_mass), request);
    check_comparable(*left, *right);
    // An empty row gets a bin of its own, unless that would change the values of the other rows.
    const bool extra_bin = left->empty_rows().size() + right->empty_rows().size() > 0 &&
                           !base.guarantee().feels_unused_bins;
    const auto [first, second] = prepare_both(*left, *right, left == right, [&](const Rows& rows) {
      return nested_measures(rows, tree, extra_bin, request.execution);
    });
    std::vector<PairsPtr> nodes;
    std::vector<double> splits = epsilon;
    if (epsilon.size() == 1) splits.assign(tree.size(), epsilon[0]);
    for (Index node = 0; node < tree.size(); ++node) {
      nodes.push_back(pairs_between(base, (*first)[node], (*second)[node], request));
      const auto children = static_cast<double>(tree.children[node].size());
      if (epsilon.empty()) splits.push_back(1 / (std::max)(1.0, children));
    }
    return std::make_shared<Branching>(tree, splits, nodes, std::vector<PairsPtr>{}, false);
  }
};

template <class Base>
MultiresolutionKernel(Base, std::vector<Index>, std::vector<double> = {}, bool = true)
    -> MultiresolutionKernel<Base>;

}  // namespace genkern
