// Covariance matrices. A single column stands for a diagonal.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <limits>

namespace genkern::detail {

using Factor = Eigen::LLT<Eigen::MatrixXd>;

/// NaN if the matrix was not positive definite.
inline double log_determinant_of(const Factor& factor, Eigen::Index leading_rows) {
  if (factor.info() != Eigen::Success) return std::numeric_limits<double>::quiet_NaN();
  double sum = 0;
  for (Eigen::Index k = 0; k < leading_rows; ++k) sum += std::log(factor.matrixLLT()(k, k));
  return 2 * sum;
}

/// Adds columns * columns' to the lower triangle of `sum`.
inline void add_products(Eigen::MatrixXd& sum, const Eigen::MatrixXd& columns) {
  if (columns.size() > 0) sum.selfadjointView<Eigen::Lower>().rankUpdate(columns);
}

inline bool holds_only_floats(const Eigen::MatrixXd& matrix) {
  for (Eigen::Index k = 0; k < matrix.size(); ++k) {
    if (!(std::abs(matrix(k)) < 3e38) ||
        static_cast<double>(static_cast<float>(matrix(k))) != matrix(k))
      return false;
  }
  return true;
}

/// Whether rounding could account for the least eigenvalue, in units of each dimension's own
/// spread. A matrix that was `given`, not computed here, may have been widened from single
/// precision, which shows in its entries. Only the lower triangle is factorised.
inline bool is_singular(Eigen::MatrixXd matrix, bool given) {
  const Eigen::Index d = matrix.rows();
  if (d == 0 || (matrix.cols() != 1 && matrix.cols() != d) || !matrix.allFinite()) return true;
  if (matrix.cols() == 1) return !(matrix.minCoeff() > 1e-300);
  // Some tens of roundings in either precision, as long sums leave.
  const double least =
      given && holds_only_floats(matrix) ? 0x1p-18 : 1e-14 * static_cast<double>(d);
  for (Eigen::Index k = 0; k < d; ++k) {
    if (!(matrix(k, k) > 1e-300)) return true;
    matrix(k, k) *= 1 - least;
  }
  return Factor(matrix).info() != Eigen::Success;
}

/// For a matrix that was given.
inline bool is_covariance(const Eigen::MatrixXd& matrix) {
  return !is_singular(matrix, true) &&
         (matrix.cols() == 1 || matrix.isApprox(matrix.transpose(), 1e-6));
}

}  // namespace genkern::detail
