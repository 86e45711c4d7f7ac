#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

#include "genkern/algebra/inputs.hpp"
#include "genkern/data/covariance.hpp"
#include "genkern/vector/euclidean.hpp"

namespace genkern {

/// exp(-t (x - y)' covariance^-1 (x - y)); sparse rows are made dense. Infinitely divisible.
struct MahalanobisKernel {
  Eigen::MatrixXd covariance;
  double t = 1;

  Guarantee guarantee() const {
    return detail::feeling_unused_bins(detail::closure::exponential(detail::hilbertian));
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const Eigen::MatrixXd right = detail::as_dense(y);
    if (detail::same_object(x, y)) return dense_pairs(right, right, request);
    return dense_pairs(detail::as_dense(x), right, request);
  }

 private:
  PairsPtr dense_pairs(const Eigen::MatrixXd& x, const Eigen::MatrixXd& y,
                       const Request& request) const {
    const Eigen::Index d = covariance.rows();
    if (covariance.cols() != d || x.cols() != d || y.cols() != d) {
      detail::fail("covariance must be square, with a row for each column of X and Y");
    }
    const Eigen::LLT<Eigen::MatrixXd> factor(covariance);
    if (!detail::is_covariance(covariance)) {
      detail::fail("covariance is not symmetric positive definite; add a ridge to its diagonal");
    }
    // Whitening far from the origin would round the differences away.
    Eigen::RowVectorXd origin = Eigen::RowVectorXd::Zero(d);
    for (Eigen::Index k = 0; k < d && y.rows() > 0; ++k) {
      // A median, with ties toward 0, is not dragged off by an outlier.
      std::vector<double> column(1 - y.rows() % 2, 0.0);
      for (Eigen::Index i = 0; i < y.rows(); ++i) {
        if (!std::isfinite(y(i, k))) detail::fail("Y is not finite at row ", i, ", column ", k);
        column.push_back(y(i, k));
      }
      std::nth_element(column.begin(), column.begin() + y.rows() / 2, column.end());
      origin[k] = column[y.rows() / 2];
    }
    const auto whiten = [&](const Eigen::MatrixXd& rows) -> Eigen::MatrixXd {
      const Eigen::MatrixXd moved = rows.rowwise() - origin;
      return factor.matrixL().solve(moved.transpose()).transpose();
    };
    return Mapped{Exponential{SquaredEuclidean{}, t}, whiten}.pairs(x, y, request);
  }
};

}  // namespace genkern
