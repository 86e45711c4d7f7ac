#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

#include "genkern/algebra/diagonal.hpp"
#include "genkern/engine/pair_function.hpp"
#include "genkern/graph/detail/product_graph.hpp"

namespace genkern {
namespace detail {

inline bool is_semidefinite(const std::vector<std::vector<double>>& table) {
  const Index n = count_of(table);
  Eigen::MatrixXd shifted = 1e-14 * static_cast<double>(n) * Eigen::MatrixXd::Identity(n, n);
  for (Index k = 0; k < n * n; ++k) shifted(k / n, k % n) += table[k / n][k % n];
  return n == 0 || shifted.llt().info() == Eigen::Success;
}

inline bool is_semidefinite(const LabelKernel& kernel) {
  const auto& factors = kernel.factors;
  return is_semidefinite(kernel.table) &&
         std::all_of(factors.begin(), factors.end(),
                     [](const LabelKernel& factor) { return is_semidefinite(factor.table); });
}

}  // namespace detail

/// The expected product of label kernels along independent random walks on two graphs (Kashima,
/// Tsuda and Inokuchi 2003). Positive definite if the label kernels are.
struct MarginalizedGraphKernel {
  double stop_probability = 0.1;
  LabelKernel node_kernel = {};
  LabelKernel edge_kernel = {};
  /// Nodes match only if as many walks of this length leave them: 1 compares degrees.
  Index morgan_steps = 0;
  bool normalize = true;
  /// A bound on the relative error of every value.
  double tol = 1e-10;
  Index max_iter = 10000;
  /// Sum over the walks' first nodes in place of averaging. Since a cosine would undo that,
  /// `normalize` then gives k / (k(x, x) + k(y, y) - k).
  bool keep_size = false;

  Guarantee guarantee() const {
    check();
    const bool positive =
        detail::is_semidefinite(node_kernel) && detail::is_semidefinite(edge_kernel);
    return {detail::proved(positive, Definiteness::positive), true, true};
  }

  PairsPtr pairs(const std::vector<Graph>& x, const std::vector<Graph>& y,
                 const Request& request) const {
    using namespace detail;
    check();
    const auto [left, right] = prepare_both(x, y, &x == &y, [&](const std::vector<Graph>& graphs) {
      std::vector<Walk> walks(graphs.size());
      parallel_for(count_of(graphs), request.execution, [&](Index i, Worker& worker) {
        check_graph(graphs[i], i, node_kernel, edge_kernel);
        walks[i] = Walk(graphs[i], stop_probability, morgan_steps, worker);
      });
      return walks;
    });
    PairsPtr values = raw(left, right, request, "graph ", " of X and graph ", " of Y");
    if (!normalize) return values;
    const Request matched{request.execution, true};
    const auto first = values_of(raw(left, left, matched, "graphs ", " and ", " of X"), request);
    const auto second =
        left == right ? first
                      : values_of(raw(right, right, matched, "graphs ", " and ", " of Y"), request);
    if (!keep_size) return normalized_of(values, first, second, request);
    return combine(values, outer_sum(first, second, request), [](Doubles value, Doubles own) {
      return own > value ? value / (own - value) : Doubles{};
    });
  }

 private:
  using Walks = std::shared_ptr<const std::vector<detail::Walk>>;

  void check() const {
    if (!(stop_probability >= 1e-12 && stop_probability <= 1)) {
      detail::fail("stop_probability must be between 1e-12 and 1, got ", stop_probability);
    }
    if (morgan_steps < 0 || morgan_steps > 32) {
      detail::fail("morgan_steps must be between 0 and 32, got ", morgan_steps);
    }
    detail::require_positive("tol", tol);
    detail::check_label_kernel(node_kernel, "node_kernel");
    detail::check_label_kernel(edge_kernel, "edge_kernel");
  }

  /// The three texts stand around the two indices in an error.
  PairsPtr raw(const Walks& x, const Walks& y, const Request& request, const char* before,
               const char* between, const char* after) const {
    const auto extent = [](const std::vector<detail::Walk>& walks) {
      Index most = 1;
      for (const auto& walk : walks) {
        most = (std::max)(most, walk.size() + detail::count_of(walk.moves));
      }
      return static_cast<double>(most);
    };
    const auto one = [=, self = *this](Index i, Index j, Worker& worker) {
      detail::ProductGraph product((*x)[i], (*y)[j], self.node_kernel, self.edge_kernel, worker);
      // A cosine has three errors, of which two count by half; the other form up to doubles them.
      const auto value = product.solve(self.tol / (self.keep_size ? 4 : 2), self.max_iter);
      if (!value) {
        detail::fail("the walks on ", before, i, between, j, after,
                     " did not converge to tol=", self.tol, " in max_iter=", self.max_iter,
                     " iterations; raise max_iter, tol or stop_probability");
      }
      return *value * static_cast<double>(self.keep_size ? (*x)[i].size() * (*y)[j].size() : 1);
    };
    return pair_function(detail::count_of(*x), detail::count_of(*y), 20 * extent(*x) * extent(*y),
                         request, one);
  }
};

}  // namespace genkern
