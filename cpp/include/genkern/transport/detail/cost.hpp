// What the kernels on transport tables share.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <memory>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/data/compressed.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern::detail {

/// t times the cost of moving a unit between two bins. An empty matrix stands for |a - b|.
class Cost {
 public:
  Cost(const Eigen::MatrixXd& matrix, double t, Index bins)
      : matrix_(std::make_shared<Eigen::MatrixXd>(matrix)), t_(t) {
    require_nonnegative("t", t);
    if (matrix.size() == 0) return;
    if (matrix.rows() != bins || matrix.cols() != bins) {
      fail("cost is ", matrix.rows(), " x ", matrix.cols(), " and the samples have ", bins,
           " columns; give it a row and a column for each");
    }
    if (!matrix.allFinite() || matrix != matrix.transpose()) {
      fail("cost must be finite and symmetric");
    }
  }

  double operator()(Index a, Index b) const {
    return t_ * (matrix_->size() ? (*matrix_)(a, b) : static_cast<double>(std::abs(a - b)));
  }

 private:
  std::shared_ptr<const Eigen::MatrixXd> matrix_;
  double t_;
};

/// Positive definite if the cost is negative definite, or for `whole` counts if exp(-t cost) is
/// positive semidefinite.
inline Guarantee table_guarantee(const Eigen::MatrixXd& cost, double t, bool whole) {
  const Index n = cost.rows();
  const Cost checked(cost, t, n);
  const auto semidefinite = [n](Eigen::MatrixXd matrix) {
    const double slack = 1e-14 * static_cast<double>(n) * matrix.cwiseAbs().maxCoeff();
    matrix.diagonal().array() += slack + 1e-300;
    return matrix.allFinite() && matrix.llt().info() == Eigen::Success;
  };
  bool positive = cost.size() == 0;
  if (!positive) {
    Eigen::MatrixXd centred(n, n);
    Eigen::MatrixXd weights(n, n);
    for (Index k = 0; k < n * n; ++k) {
      const Index a = k / n;
      const Index b = k % n;
      centred(a, b) = cost(a, 0) + cost(0, b) - cost(a, b) - cost(0, 0);
      // With a unit diagonal, so that the slack is fair to every bin.
      weights(a, b) = std::exp((checked(a, a) + checked(b, b)) / 2 - checked(a, b));
    }
    positive = semidefinite(centred) || (whole && semidefinite(weights));
  }
  return feeling_unused_bins({proved(positive, Definiteness::positive), true, true},
                             t > 0 || !whole);
}

template <class Logs>
PairsPtr table_logs(const RowsPtr& x, const RowsPtr& y, const Request& request, bool normalize,
                    const Logs& logs) {
  check_comparable(*x, *y);
  return normalized_logs(logs, x, y, normalize, request);
}

}  // namespace genkern::detail
