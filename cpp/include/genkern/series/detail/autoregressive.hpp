// (1 - alpha) log det(I + X'X) + alpha log det(I + Z'Z), where Z holds two series' windows and X
// their lags, for each combination of the primal and the dual form.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/engine/pair_function.hpp"
#include "genkern/series/detail/lagged.hpp"

namespace genkern::detail {

/// The lags come first in a window, so one factorisation gives both determinants.
inline PairsPtr primal_exponent(const LaggedSeries& x, const LaggedSeries& y,
                                const Request& request, double alpha) {
  const Index n = x.width();
  const Index lags = n - x.d;
  const RecordLayout layout{triangle(n), Cholesky::scratch(n),
                            std::pow(static_cast<double>(n), 3) / 20};
  return record_pairs(x.shares, y.shares, layout, request,
                      [=](const double* p, const Doubles* q, Doubles* scratch, Worker& worker) {
                        for (Index k = 0; k < triangle(n); ++k) scratch[k] = p[k] + q[k];
                        const Cholesky sum(scratch, n);
                        sum.factorize(worker);
                        return sum.log_determinant({0, lags}) +
                               alpha * sum.log_determinant({lags, n});
                      });
}

inline PairsPtr dual_exponent(const LaggedSeries& x, const LaggedSeries& y, const Request& request,
                              double alpha) {
  const auto [lags, windows] = window_products(x, y, request.execution);
  return sum_of(
      affine_of(pooled_log_determinant(lags, x.on_lags, y.on_lags, request, false), 1 - alpha, 0),
      affine_of(pooled_log_determinant(windows, x.on_windows, y.on_windows, request, false), alpha,
                0));
}

using Factors = std::shared_ptr<const std::vector<Factor>>;

/// Of I + W'W, for each series in the primal form.
inline Factors own_factors(const LaggedSeries& set, const Execution& execution) {
  const Index n = set.width();
  const auto factors = std::make_shared<std::vector<Factor>>(set.primal.size());
  for_each_sample(count_of(*factors), n * set.shares->size() / 8, execution, [&](Index k, Worker&) {
    Eigen::MatrixXd own = Eigen::MatrixXd::Identity(n, n) / 2;
    for (Index a = 0; a < n; ++a) {
      for (Index b = 0; b <= a; ++b) own(a, b) += (*set.shares)(k, triangle(a) + b);
    }
    (*factors)[k].compute(own);
  });
  return factors;
}

/// A long series, factorised as L L', against series i, a brief one with windows B. The determinant
/// is that of L L' times that of I + V'V for V = L^-1 B, whose size is that of the brief series.
inline double mixed_exponent(const Factor& factor, const LaggedSeries& set, Index i, double alpha) {
  Eigen::MatrixXd whitened = set.windows(i);
  factor.matrixL().solveInPlace(whitened);
  const Index steps = whitened.cols();
  Eigen::MatrixXd inner = Eigen::MatrixXd::Identity(steps, steps);
  const auto extended = [&](Index first, Index last) {
    add_products(inner, whitened.middleRows(first, last - first).transpose());
    return log_determinant_of(factor, last) + log_determinant_of(Factor(inner), steps);
  };
  const double on_lags = extended(0, set.order * set.d);
  return (1 - alpha) * on_lags + alpha * extended(set.order * set.d, set.width());
}

/// Interleaves the four matrices between the primal and the dual series of both sides.
class ByForm final : public Pairs {
 public:
  using Parts = std::array<std::array<PairsPtr, 2>, 2>;

  ByForm(Shape shape, LaggedSeriesPtr x, LaggedSeriesPtr y, Parts parts, bool matched)
      : Pairs(shape, choose_tile(shape, *x)),
        x_(std::move(x)),
        y_(std::move(y)),
        parts_(std::move(parts)),
        matched_(matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (!matched_) return gather(rows, cols, out, worker);
    for (Index i = rows.begin; i < rows.end; ++i) gather({i, i + 1}, {i, i + 1}, out++, worker);
  }

 private:
  /// Wide enough that the series of one form fill most of the lanes.
  static Shape choose_tile(Shape shape, const LaggedSeries& x) {
    const Shape tile = tile_for(shape, std::pow(static_cast<double>(x.width()), 3) / 20);
    return {tile.rows, round_up(tile.cols, 8 * lanes<double>)};
  }

  static Range among(const std::vector<Index>& members, Range range) {
    const auto place = [&](Index i) {
      return std::lower_bound(members.begin(), members.end(), i) - members.begin();
    };
    return {place(range.begin), place(range.end)};
  }

  void gather(Range rows, Range cols, double* out, Worker& worker) const {
    const auto part = worker.scratch<double>(rows.size() * cols.size());
    for (int form = 0; form < 4; ++form) {
      const std::vector<Index>& left = form / 2 ? x_->dual : x_->primal;
      const std::vector<Index>& right = form % 2 ? y_->dual : y_->primal;
      const Range a = among(left, rows);
      const Range b = among(right, cols);
      if (a.size() == 0 || b.size() == 0) continue;
      parts_[form / 2][form % 2]->compute(a, b, part.data(), worker);
      for (Index i = a.begin, k = 0; i < a.end; ++i) {
        for (Index j = b.begin; j < b.end; ++j)
          out[(left[i] - rows.begin) * cols.size() + right[j] - cols.begin] = part[k++];
      }
    }
  }

  LaggedSeriesPtr x_;
  LaggedSeriesPtr y_;
  Parts parts_;
  bool matched_;
};

inline PairsPtr autoregressive_exponent(const LaggedSeriesPtr& x, const LaggedSeriesPtr& y,
                                        const Request& request, double alpha) {
  if (x->order != y->order || x->d != y->d) fail("X and Y differ in order or dimension");
  if (x->dual.empty() && y->dual.empty()) return primal_exponent(*x, *y, request, alpha);
  const bool both_dual = !x->dual.empty() && !y->dual.empty();
  if (both_dual && x->primal.empty() && y->primal.empty())
    return dual_exponent(*x, *y, request, alpha);
  const Shape shape = result_shape(x->series->size(), y->series->size(), request);
  const Request all{request.execution, false};
  const auto factors = [&](const LaggedSeries& side, const LaggedSeries& other) -> Factors {
    const bool needed = !other.dual.empty() && !(request.matched && x == y);
    return needed ? own_factors(side, request.execution) : nullptr;
  };
  const Factors left = factors(*x, *y);
  const Factors right = x == y ? left : factors(*y, *x);
  const double cycles = std::pow(static_cast<double>(x->width()), 2);
  ByForm::Parts parts;
  parts[0][0] = primal_exponent(*x, *y, all, alpha);
  parts[0][1] = pair_function(
      count_of(x->primal), count_of(y->dual), cycles, all,
      [=](Index i, Index j, Worker&) { return mixed_exponent((*left)[i], *y, y->dual[j], alpha); });
  parts[1][0] = pair_function(count_of(x->dual), count_of(y->primal), cycles, all,
                              [=](Index i, Index j, Worker&) {
                                return mixed_exponent((*right)[j], *x, x->dual[i], alpha);
                              });
  if (both_dual) parts[1][1] = dual_exponent(*x, *y, all, alpha);
  return std::make_shared<ByForm>(shape, x, y, parts, request.matched);
}

}  // namespace genkern::detail
