#pragma once

#include <algorithm>

#include "genkern/data/rows.hpp"
#include "genkern/engine/matrix_product.hpp"
#include "genkern/engine/sweep.hpp"

namespace genkern::detail {

/// A range of dense rows, prepared for one term.
template <class Term, class T>
class DenseRows {
 public:
  static constexpr int planes = Term::planes;

  /// Leaves room for `count` rows, which `prepare` fills.
  DenseRows(Index count, Index bins)
      : plane_stride_(round_up(bins + 1, lanes<T>)),
        values_(count * planes * plane_stride_),
        alone_(count),
        threshold_(count) {}

  DenseRows(const Term& term, const Rows& rows, const Execution& execution)
      : DenseRows(rows.size(), rows.bins()) {
    for_each_sample(rows.size(), rows.size() * rows.bins(), execution,
                    [&](Index i, Worker& worker) { prepare(i, term, rows, i, worker); });
  }

  void prepare(Index slot, const Term& term, const Rows& rows, Index i, Worker& worker) {
    constexpr Index run = packs_per_run * lanes<T>;
    T* const row = values_.data() + slot * planes * plane_stride_;
    double alone = 0;
    double magnitude = 0;
    for (Index k = 0; k * run < plane_stride_; ++k) {
      const Range bins = piece(k, run, plane_stride_);
      rows.read(i, bins, row + bins.begin);
      Pack<T> alone_run{};
      Pack<T> magnitude_run{};
      for (Index b = bins.begin; b < bins.end; b += lanes<T>) {
        const auto bin = term.prepare(load(row + b));
        for (int plane = 0; plane < planes; ++plane) {
          store(row + plane * plane_stride_ + b, bin[static_cast<std::size_t>(plane)]);
        }
        if constexpr (is_distance<Term>) {
          alone_run += term.alone(bin);
          magnitude_run += term.magnitude(bin);
        }
      }
      alone += static_cast<double>(sum_lanes(alone_run));
      magnitude += static_cast<double>(sum_lanes(magnitude_run));
      worker.spend(bins.size());
    }
    // The totals of the runs are added in double.
    const double runs = is_float32<T> ? 0 : static_cast<double>(plane_stride_ / run);
    const double packs = static_cast<double>((std::min)(packs_per_run, plane_stride_ / lanes<T>));
    alone_[slot] = alone;
    const double summing =
        Term::is_product ? product_roundings<T>(plane_stride_) : packs / 4 + runs / 2;
    threshold_[slot] = trust_threshold<T>(magnitude, 8 + summing);
  }

  Panel<T, planes> panel(Index slot) const {
    return {values_.data() + slot * planes * plane_stride_, planes * plane_stride_, plane_stride_};
  }
  const double* alone(Index slot) const { return alone_.data() + slot; }
  const double* threshold(Index slot) const { return threshold_.data() + slot; }

 private:
  Index plane_stride_;  // has room for the bin of empty rows, which also breaks cache aliasing
  Buffer<T> values_;
  Buffer<double> alone_;
  Buffer<double> threshold_;
};

}  // namespace genkern::detail
