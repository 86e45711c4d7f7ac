// A fast way to compute a matrix, mended by a careful one where it does not trust itself.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "genkern/detail/simd.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

class Refined final : public Pairs {
 public:
  /// `fast` gives NaN for a doubtful value. With `zero_diagonal` that needs no computing.
  Refined(PairsPtr fast, PairsPtr careful, bool zero_diagonal)
      : Pairs(fast->shape(), fast->tile()),
        fast_(std::move(fast)),
        careful_(std::move(careful)),
        zero_diagonal_(zero_diagonal) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    fast_->compute(rows, cols, out, worker);
    const auto at = [&](Index i, Index j) {
      return out + (i - rows.begin) * cols.size() + (j - cols.begin);
    };
    const Index last = zero_diagonal_ ? (std::min)(rows.end, cols.end) : 0;
    for (Index i = (std::max)(rows.begin, cols.begin); i < last; ++i) *at(i, i) = 0;
    if (count_doubtful(out, rows.size() * cols.size()) == 0) return;
    const Shape step = careful_->tile();
    for (Index i = rows.begin; i < rows.end; i += step.rows) {
      for (Index j = cols.begin; j < cols.end; j += step.cols) {
        mend({i, (std::min)(i + step.rows, rows.end)}, {j, (std::min)(j + step.cols, cols.end)},
             at(i, j), cols.size(), worker);
      }
    }
  }

 private:
  static Index count_doubtful(const double* values, Index size) {
    Index count = 0;
    for (Index k = 0; k < size; ++k) count += std::isnan(values[k]);
    return count;
  }

  void mend(Range rows, Range cols, double* out, Index stride, Worker& worker) const {
    const Index area = rows.size() * cols.size();
    Index doubtful = 0;
    for (Index i = 0; i < rows.size(); ++i)
      doubtful += count_doubtful(out + i * stride, cols.size());
    if (doubtful == 0) return;
    const bool whole = 3 * doubtful > area;
    const auto values = worker.scratch<double>(area);
    if (whole) careful_->compute(rows, cols, values.data(), worker);
    for (Index k = 0; k < area; ++k) {
      double& value = out[k / cols.size() * stride + k % cols.size()];
      if (!std::isnan(value)) continue;
      const Index i = rows.begin + k / cols.size();
      const Index j = cols.begin + k % cols.size();
      if (!whole) careful_->compute({i, i + 1}, {j, j + 1}, &values[k], worker);
      value = values[k];
    }
  }

  PairsPtr fast_;
  PairsPtr careful_;
  bool zero_diagonal_;
};

}  // namespace genkern::detail
