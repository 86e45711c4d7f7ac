// Series cut into windows of the lags and then the response. With W the windows of two series, the
// kernel needs det(I + W'W), which equals det(I + W W'). Each series is kept in the form that suits
// its own length, so that no other series changes what a pair costs or how it is rounded.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "genkern/data/compressed.hpp"
#include "genkern/distribution/detail/pooled_determinant.hpp"
#include "genkern/distribution/detail/set_records.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern::detail {

struct LaggedSeries {
  SequencesPtr series;
  Index order;
  Index d;
  /// The series in the primal form, and each one's share of I + W'W.
  std::vector<Index> primal = {};
  RecordsPtr shares = {};
  /// Those in the dual form, their windows in two parts, and each one's own I + W W'.
  std::vector<Index> dual = {};
  RowsPtr lags = {}, responses = {};
  ScaledSetsPtr on_lags = {}, on_windows = {};

  Index width() const { return (order + 1) * d; }
  Index steps(Index i) const { return series->length(i) - order; }

  /// A column for each step, scaled so that every series has the same weight.
  Eigen::MatrixXd windows(Index i) const {
    using Overlapping = Eigen::Map<const Eigen::MatrixXd, 0, Eigen::OuterStride<>>;
    return Overlapping(series->frame(i, 0), width(), steps(i), Eigen::OuterStride<>(d)) /
           std::sqrt(2 * static_cast<double>(steps(i)));
  }
};

using LaggedSeriesPtr = std::shared_ptr<const LaggedSeries>;

/// The inner products between the lags, and between the whole windows, of the dual forms.
inline std::pair<PairsPtr, PairsPtr> window_products(const LaggedSeries& x, const LaggedSeries& y,
                                                     const Execution& execution) {
  const PairsPtr lags = power_product(x.lags, y.lags, {execution, false}, 1);
  return {lags, sum_of(lags, power_product(x.responses, y.responses, {execution, false}, 1))};
}

inline void prepare_dual(LaggedSeries& set, const std::string& name, const Execution& execution) {
  std::vector<Index> offsets{0};
  for (const Index i : set.dual) offsets.push_back(offsets.back() + set.steps(i));
  const auto part = [&](Index first, Index count) {
    const auto rows = std::make_shared<RowMatrix>(offsets.back(), count);
    for (std::size_t k = 0; k < set.dual.size(); ++k) {
      const Index i = set.dual[k];
      rows->middleRows(offsets[k], set.steps(i)) =
          set.windows(i).middleRows(first, count).transpose();
    }
    const Matrix view{rows->rows(), count, false, rows->data(), nullptr, nullptr, rows};
    return std::make_shared<Rows>(view, Domain::vector, 0, name.c_str(), execution, true);
  };
  set.lags = part(0, set.order * set.d);
  set.responses = part(set.order * set.d, set.d);
  const auto [lags, windows] = window_products(set, set, execution);
  const std::vector<double> ones(offsets.back(), 1);
  set.on_lags = scaled_sets(lags, offsets, ones, {execution, false});
  set.on_windows = scaled_sets(windows, offsets, ones, {execution, false});
}

/// `dual` forces one form on all.
inline LaggedSeriesPtr lagged_series(const SequencesPtr& series, Index order, Index d,
                                     std::optional<bool> dual, const std::string& name,
                                     const Request& request) {
  check_frames(*series, d);
  if (order < 1 || order > (Index{1} << 24)) fail("order must be from 1 to 2^24, got ", order);
  check_dimension(order * d);
  const auto set = std::make_shared<LaggedSeries>(LaggedSeries{series, order, d});
  const Index width = set->width();
  for (Index i = 0; i < series->size(); ++i) {
    const Index steps = set->steps(i);
    if (steps < 1) {
      fail("sample ", i, " of ", name, " has ", series->length(i), " steps, but must be longer ",
           "than the order, ", order, "; lower the order or drop it");
    }
    // At a quarter of the width, a pair takes about as many operations in either form.
    const bool brief = 4 * steps < width && steps <= largest_pooled_set;
    (dual.value_or(brief) ? set->dual : set->primal).push_back(i);
  }
  const Index work = set->primal.empty() ? 0 : series->total_length() * width * width / 16;
  set->shares = write_records(count_of(set->primal), triangle(width), work, request,
                              [&](Index k, double* out) {
                                Eigen::MatrixXd share = Eigen::MatrixXd::Identity(width, width) / 2;
                                add_products(share, set->windows(set->primal[k]));
                                write_packed(share, out);
                              });
  if (!set->dual.empty()) prepare_dual(*set, name, request.execution);
  return set;
}

}  // namespace genkern::detail
