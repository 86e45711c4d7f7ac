#pragma once

#include <algorithm>
#include <cstdint>

#include "genkern/detail/simd.hpp"
#include "genkern/execution.hpp"

namespace genkern::detail {

/// A small sparse matrix in scratch memory, for many products. Its rows are taken a pack at a time
/// and padded to one length, so that sums stay in registers.
class SlicedMatrix {
  static constexpr Index width = lanes<double>;

 public:
  struct Entry {
    std::int32_t row;
    std::int32_t column;
    double value;
  };

  SlicedMatrix(Index most_rows, Index most_entries, Worker& worker)
      : starts_(worker.scratch<Index>(ceil_div(most_rows, width) + 1)),
        columns_(worker.scratch<std::int32_t>(width * most_entries)),
        values_(worker.scratch<double>(width * most_entries)) {
    starts_[0] = 0;
  }

  void assign(Index rows, const Entry* entries, Index count, Worker& worker) {
    slices_ = ceil_div(rows, width);
    const auto lengths = worker.scratch<std::int32_t>(slices_ * width);
    std::fill_n(lengths.data(), slices_ * width, 0);
    for (Index k = 0; k < count; ++k) ++lengths[entries[k].row];
    for (Index s = 0; s < slices_; ++s) {
      const std::int32_t* const own = &lengths[s * width];
      starts_[s + 1] = starts_[s] + width * *std::max_element(own, own + width);
    }
    std::fill_n(columns_.data(), starts_[slices_], 0);
    std::fill_n(values_.data(), starts_[slices_], 0.0);
    for (Index k = 0; k < count; ++k) {
      const Index row = entries[k].row;
      const Index slot = starts_[row / width] + width * --lengths[row] + row % width;
      columns_[slot] = entries[k].column;
      values_[slot] = entries[k].value;
    }
  }

  /// `in` must be finite, and `out` have room for whole packs.
  void multiply(const double* in, double* out, Worker& worker) const {
    const std::int32_t* const columns = columns_.data();
    const double* const values = values_.data();
    for (Index s = 0, k = 0; s < slices_; ++s) {
      Doubles sum{};
      for (const Index end = starts_[s + 1]; k < end; k += width)
        sum += load(values + k) * by_lane([&](int l) { return in[columns[k + l]]; });
      store(out + s * width, sum);
    }
    worker.spend(starts_[slices_] + slices_ + 1);
  }

 private:
  Worker::Scratch<Index> starts_;
  Worker::Scratch<std::int32_t> columns_;
  Worker::Scratch<double> values_;
  Index slices_ = 0;
};

}  // namespace genkern::detail
