#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/sequence/detail/context_trie.hpp"

namespace genkern {
namespace detail {

struct ContextTries {
  ContextPrior prior;
  std::vector<ContextTrie> tries;
};

using ContextTriesPtr = std::shared_ptr<const ContextTries>;

inline ContextTriesPtr context_tries(const SequencesPtr& sequences, Index depth, double epsilon,
                                     double sigma, const RowMatrix& concentrations,
                                     const RowMatrix& weights, const Request& request) {
  if (sequences->dimension() != 0 || concentrations.cols() != sequences->alphabet().letters) {
    fail("concentration must have one column for each letter of the alphabet");
  }
  const auto set =
      std::make_shared<ContextTries>(ContextTries{{depth, epsilon, sigma, concentrations, weights},
                                                  std::vector<ContextTrie>(sequences->size())});
  for_each_sample(sequences->size(), 100 * sequences->total_length(), request.execution,
                  [&](Index i, Worker& worker) {
                    set->tries[i] = ContextTrie(set->prior, *sequences, i, worker);
                  });
  return set;
}

/// Visits only the contexts that both sequences have; the rest keep their own values. The
/// logarithms are gathered first, so that they can be taken a pack at a time.
class ContextMerger {
 public:
  explicit ContextMerger(const ContextPrior& prior) : prior_(prior) {}

  double operator()(const ContextTrie& x, const ContextTrie& y, Worker& worker) {
    find_shared(x, y);
    const auto size = static_cast<Index>(shared_.size());
    leaves_.resize(size);
    for (Index k = 0; k < prior_.components(); ++k) {
      pool_counts(x, y, k);
      if (k == 0) {
        leaves_.swap(terms_);
      } else {
        apply([](Doubles u, Doubles v) { return log_add(u, v); }, size, leaves_.data(),
              terms_.data());
      }
    }
    for (auto level = static_cast<Index>(levels_.size()) - 2; level >= 0; --level) {
      const Range nodes{levels_[level], levels_[level + 1]};
      if (level < prior_.depth) {
        apply(
            [&](Doubles leaf, Doubles split) {
              return log_add(prior_.log_stop + leaf, prior_.log_split + split);
            },
            nodes.size(), &leaves_[nodes.begin], &splits_[nodes.begin]);
      }
      for (Index n = nodes.begin; level > 0 && n < nodes.end; ++n) {
        const Shared& node = shared_[n];
        splits_[node.parent] +=
            leaves_[n] - (x.nodes[node.x].log_value + y.nodes[node.y].log_value);
      }
    }
    worker.spend(50 * size);
    return leaves_[0];
  }

 private:
  struct Shared {
    Index x, y, parent;
  };

  /// Appends the equal letters of two sorted lists.
  static void intersect(const std::vector<Symbol>& x, Range a, const std::vector<Symbol>& y,
                        Range b, Index parent, std::vector<Shared>& found) {
    while (a.size() > 0 && b.size() > 0) {
      const Symbol gap = x[a.begin] - y[b.begin];
      if (gap == 0) found.push_back({a.begin, b.begin, parent});
      a.begin += gap <= 0;
      b.begin += gap >= 0;
    }
  }

  /// The same without a search: a letter's place in a list is the number of lower bits in its mask.
  static GENKERN_INLINE void intersect(std::uint64_t x, Index a, std::uint64_t y, Index b,
                                       Index parent, std::vector<Shared>& found) {
    const auto count = [](std::uint64_t mask) {
      return static_cast<Index>(std::bitset<64>(mask).count());
    };
    for (std::uint64_t both = x & y; both != 0; both &= both - 1) {
      const std::uint64_t lower = ~both & (both - 1);
      found.push_back({a + count(x & lower), b + count(y & lower), parent});
    }
  }

  void find_shared(const ContextTrie& x, const ContextTrie& y) {
    shared_.assign(1, {0, 0, 0});
    shared_counts_.clear();
    splits_.clear();
    levels_.assign(1, 0);
    for (Index n = 0; n < static_cast<Index>(shared_.size());) {
      levels_.push_back(static_cast<Index>(shared_.size()));
      for (; n < levels_.back(); ++n) {
        const Shared node = shared_[n];
        const ContextTrie::Node& a = x.nodes[node.x];
        const ContextTrie::Node& b = y.nodes[node.y];
        splits_.push_back(a.log_children + b.log_children);
        if (prior_.has_masks()) {
          intersect(a.count_mask, a.counts, b.count_mask, b.counts, n, shared_counts_);
          intersect(a.child_mask, a.children, b.child_mask, b.children, n, shared_);
          continue;
        }
        intersect(x.count_letters, x.counts_of(node.x), y.count_letters, y.counts_of(node.y), n,
                  shared_counts_);
        intersect(x.node_letters, x.children(node.x), y.node_letters, y.children(node.y), n,
                  shared_);
      }
    }
  }

  /// Each shared node's pooled marginal likelihood under prior k, into `terms_`.
  void pool_counts(const ContextTrie& x, const ContextTrie& y, Index k) {
    const Index m = prior_.components();
    terms_.clear();
    for (const Shared& node : shared_)
      terms_.push_back(prior_.totals[k] + (x.nodes[node.x].total + y.nodes[node.y].total));
    for (const Shared& count : shared_counts_) {
      terms_.push_back(prior_.concentrations(k, x.count_letters[count.x]) +
                       (x.counts[count.x] + y.counts[count.y]));
    }
    apply([](Doubles v) GENKERN_INLINE_LAMBDA { return log_gamma(v); },
          static_cast<Index>(terms_.size()), terms_.data());
    double* term = terms_.data();
    for (const Shared& node : shared_) {
      *term = prior_.constants[k] + (x.node_gains[node.x * m + k] + y.node_gains[node.y * m + k]) -
              *term;
      ++term;
    }
    for (const Shared& count : shared_counts_) {
      const double apart = x.count_gains[count.x * m + k] + y.count_gains[count.y * m + k];
      terms_[count.parent] += *term++ - prior_.log_gammas(k, x.count_letters[count.x]) - apart;
    }
  }

  const ContextPrior& prior_;
  std::vector<Shared> shared_;
  std::vector<Shared> shared_counts_;
  std::vector<Index> levels_;
  std::vector<double> terms_;
  std::vector<double> leaves_;  // each node's own value, and then that of its subtree
  std::vector<double> splits_;
};

class ContextTreePairs final : public Pairs {
 public:
  ContextTreePairs(Shape shape, ContextTriesPtr x, ContextTriesPtr y, bool matched)
      : Pairs(shape, tile_for(shape, 1e4)), x_(std::move(x)), y_(std::move(y)), matched_(matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    ContextMerger merge(x_->prior);
    for (Index i = rows.begin; i < rows.end; ++i) {
      for (Index j = cols.begin; j < cols.end; ++j)
        *out++ = merge(x_->tries[i], y_->tries[matched_ ? i : j], worker);
    }
  }

 private:
  ContextTriesPtr x_;
  ContextTriesPtr y_;
  bool matched_;
};

inline PairsPtr log_context_tree(const ContextTriesPtr& x, const ContextTriesPtr& y,
                                 const Request& request) {
  if (x->prior.depth != y->prior.depth || x->prior.components() != y->prior.components()) {
    fail("X and Y were prepared for different priors");
  }
  const Shape shape = result_shape(static_cast<Index>(x->tries.size()),
                                   static_cast<Index>(y->tries.size()), request);
  return std::make_shared<ContextTreePairs>(shape, x, y, request.matched);
}

}  // namespace detail

/// The likelihood of two sequences together, averaged over all context trees up to `depth` (Cuturi
/// and Vert 2005). Positive definite.
struct ContextTreeKernel {
  Index depth = 4;
  double epsilon = 0.5;
  double sigma = 1;
  /// A row for each Dirichlet prior; by default one, with 1/2 for every letter.
  RowMatrix concentration = {};
  RowMatrix weights = RowMatrix::Ones(1, 1);
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  PairsPtr pairs(const SequencesPtr& x, const SequencesPtr& y, const Request& request) const {
    detail::require_present(x, y);
    const RowMatrix rows =
        concentration.size() ? concentration : RowMatrix::Constant(1, x->alphabet().letters, 0.5);
    const auto left = detail::context_tries(x, depth, epsilon, sigma, rows, weights, request);
    const auto right =
        x == y ? left : detail::context_tries(y, depth, epsilon, sigma, rows, weights, request);
    return detail::from_logs(detail::log_context_tree, left, right, normalize, request);
  }
};

}  // namespace genkern
