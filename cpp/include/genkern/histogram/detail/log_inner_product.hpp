// The logarithm of an inner product of features that are given by their logarithms.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/data/sequences.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern::detail {

struct LogFeatures {
  RowMatrix logs;
  std::vector<double> largest;
  RowsPtr scaled;  // exp(logs - largest)
};

using LogFeaturesPtr = std::shared_ptr<const LogFeatures>;

inline LogFeaturesPtr log_features(const RowMatrix& logs, const Request& request) {
  if (logs.cols() == 0 || !(logs.array() < infinity).all()) fail("a log-likelihood is NaN or +inf");
  RowMatrix scaled(logs.rows(), logs.cols());
  std::vector<double> largest;
  for (Index i = 0; i < logs.rows(); ++i) {
    const double top = largest.emplace_back(logs.row(i).maxCoeff());
    // Dropping what could only make subnormal products.
    scaled.row(i) =
        logs.row(i).unaryExpr([top](double v) { return v - top > -340 ? std::exp(v - top) : 0; });
  }
  const RowsPtr rows =
      std::make_shared<Rows>(as_matrix(scaled), Domain::measure, 0, "features", request.execution);
  return std::make_shared<LogFeatures>(LogFeatures{logs, largest, rows});
}

/// A matrix product, but for pairs whose large features do not meet.
class LogInnerProduct final : public Pairs {
 public:
  LogInnerProduct(const PairsPtr& products, LogFeaturesPtr x, LogFeaturesPtr y, bool matched)
      : Pairs(products->shape(), products->tile()),
        logs_(log_of(products)),
        x_(std::move(x)),
        y_(std::move(y)),
        matched_(matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    logs_->compute(rows, cols, out, worker);
    for (Index i = rows.begin; i < rows.end; ++i) {
      for (Index k = cols.begin; k < cols.end; ++k, ++out) {
        const Index j = matched_ ? i : k;
        *out = *out > -280 ? *out + (x_->largest[i] + y_->largest[j]) : exact(i, j, worker);
      }
    }
  }

 private:
  double exact(Index i, Index j, Worker& worker) const {
    const auto terms = x_->logs.row(i) + y_->logs.row(j);
    const double top = terms.maxCoeff();
    worker.spend(terms.size());
    if (top == -infinity) return top;
    return top +
           std::log(
               terms.unaryExpr([top](double v) { return v - top > -50 ? std::exp(v - top) : 0; })
                   .sum());
  }

  PairsPtr logs_;
  LogFeaturesPtr x_;
  LogFeaturesPtr y_;
  bool matched_;
};

inline PairsPtr log_inner_product(const LogFeaturesPtr& x, const LogFeaturesPtr& y,
                                  const Request& request) {
  return std::make_shared<LogInnerProduct>(power_product(x->scaled, y->scaled, request, 1), x, y,
                                           request.matched);
}

}  // namespace genkern::detail
