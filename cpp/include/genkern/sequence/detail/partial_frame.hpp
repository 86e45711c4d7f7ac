// A frame with NaN in some channels, under a Gaussian.
#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/data/compressed.hpp"
#include "genkern/data/sequences.hpp"

namespace genkern::detail {

inline bool has_nan(const double* frame, Index channels) {
  return std::any_of(frame, frame + channels, [](double value) { return std::isnan(value); });
}

class PartialFrame {
 public:
  PartialFrame(const double* frame, Index channels) : frame_(frame), residual_(channels) {
    for (Index a = 0; a < channels; ++a) {
      if (std::isnan(frame[a])) missing_.push_back(a);
    }
  }

  bool is_blank() const { return count_of(missing_) == residual_.size(); }

  /// The log density of the channels that were seen. `whitener` is the inverse Cholesky factor of
  /// the covariance, or one row of inverse deviations, and `log_factor` the log density at `mean`.
  double condition(const double* mean, const RowMatrix& whitener, double log_factor) {
    const Index d = residual_.size(), k = count_of(missing_);
    for (Index a = 0; a < d; ++a) residual_[a] = std::isnan(frame_[a]) ? 0 : frame_[a] - mean[a];
    log_factor += 0.5 * static_cast<double>(k) * std::log(2 * pi);
    if (whitener.rows() < d) {
      for (const Index a : missing_) log_factor -= std::log(whitener(0, a));
      return log_factor - residual_.cwiseProduct(whitener.row(0).transpose()).squaredNorm() / 2;
    }
    // The missing channels are expected where they make the whitened residual shortest.
    columns_.resize(d, k);
    for (Index m = 0; m < k; ++m) columns_.col(m) = whitener.col(missing_[m]);
    precision_.compute(Eigen::MatrixXd(columns_.transpose().lazyProduct(columns_)));
    whitened_ = whitener.lazyProduct(residual_);
    expected_ = -columns_.transpose().lazyProduct(whitened_);
    precision_.solveInPlace(expected_);
    for (Index m = 0; m < k; ++m) {
      residual_[missing_[m]] = expected_(m, 0);
      whitened_ += expected_(m, 0) * columns_.col(m);
      log_factor -= std::log(precision_.matrixLLT()(m, m));
    }
    return log_factor - whitened_.squaredNorm() / 2;
  }

  /// After `condition`: adds the expected residual, and its square or its outer product.
  void add_moments(double weight, const RowMatrix& whitener, double* first, double* second) const {
    const Index d = residual_.size(), k = count_of(missing_);
    for (Index a = 0; a < d; ++a) first[a] += weight * residual_[a];
    if (whitener.rows() < d) {
      for (Index a = 0; a < d; ++a) second[a] += weight * residual_[a] * residual_[a];
      for (const Index a : missing_) second[a] += weight / (whitener(0, a) * whitener(0, a));
      return;
    }
    Eigen::MatrixXd covariance = Eigen::MatrixXd::Identity(k, k);
    precision_.solveInPlace(covariance);
    for (Index a = 0; a < d * d; ++a) second[a] += weight * residual_[a / d] * residual_[a % d];
    for (Index m = 0; m < k * k; ++m)
      second[missing_[m / k] * d + missing_[m % k]] += weight * covariance(m / k, m % k);
  }

 private:
  const double* frame_;
  std::vector<Index> missing_;
  Eigen::VectorXd residual_;
  Eigen::VectorXd whitened_;
  Eigen::MatrixXd columns_;
  Eigen::MatrixXd expected_;
  Eigen::LLT<Eigen::MatrixXd> precision_;
};

}  // namespace genkern::detail
