// Pairs made from any number of other pairs.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"

namespace genkern::detail {

inline Shape common_shape(const std::vector<PairsPtr>& parts) {
  if (parts.empty()) fail("there is nothing to combine");
  const Shape shape = parts[0]->shape();
  for (const PairsPtr& part : parts) {
    if (part->shape().rows != shape.rows || part->shape().cols != shape.cols) {
      fail("the parts of an expression see different numbers of samples");
    }
  }
  return shape;
}

/// An inverted index wants wide tiles, and several of those must still fit in cache.
inline Shape widest_tile(const std::vector<PairsPtr>& parts) {
  Shape tile{1, 1};
  for (const PairsPtr& part : parts) {
    if (part->tile().cols >= tile.cols) tile = part->tile();
  }
  if (tile.cols >= 1000) tile.rows = std::min<Index>(tile.rows, 12);
  return tile;
}

/// log(u exp(a) + v exp(b)) for positive weights that sum to 1; exactly a where b equals it.
GENKERN_INLINE Doubles log_mixture(Doubles a, double u, Doubles b, double v) {
  const Doubles ratio = exp(-abs(a - b));
  return a == b ? a : maximum(a, b) + log(a > b ? u + v * ratio : u * ratio + v);
}

class Mean final : public Pairs {
 public:
  Mean(std::vector<PairsPtr> parts, bool logs)
      : Pairs(common_shape(parts), widest_tile(parts)), parts_(std::move(parts)), logs_(logs) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    const Index count = rows.size() * cols.size();
    const auto next = worker.scratch<double>(count);
    parts_[0]->compute(rows, cols, out, worker);
    for (std::size_t p = 1; p < parts_.size(); ++p) {
      parts_[p]->compute(rows, cols, next.data(), worker);
      if (logs_) {
        const double share = 1 / static_cast<double>(p + 1);
        apply([=](Doubles a, Doubles b) { return log_mixture(a, 1 - share, b, share); }, count, out,
              next.data());
      } else {
        for (Index k = 0; k < count; ++k) out[k] += next[k];
      }
      worker.spend(count);
    }
    const auto total = static_cast<double>(parts_.size());
    for (Index k = 0; !logs_ && k < count; ++k) out[k] /= total;
  }

  WideTiles wide(const Execution& execution) const override {
    std::vector<WideTiles> parts;
    parts.reserve(parts_.size());
    for (const PairsPtr& part : parts_) parts.push_back(part->wide(execution));
    return [parts, logs = logs_](Range rows, Range cols, Wide* out, Worker& worker) {
      const Index count = rows.size() * cols.size();
      const auto next = worker.scratch<Wide>(count);
      parts[0](rows, cols, out, worker);
      for (std::size_t p = 1; p < parts.size(); ++p) {
        parts[p](rows, cols, next.data(), worker);
        const double share = 1 / static_cast<double>(p + 1);
        for (Index k = 0; k < count; ++k)
          out[k] = wide_mixture(out[k], 1 - share, next[k], share, logs);
        worker.spend(count);
      }
    };
  }

 private:
  std::vector<PairsPtr> parts_;
  bool logs_;
};

/// With `logs`, the parts and the result are logarithms.
inline PairsPtr mean_of(std::vector<PairsPtr> parts, bool logs) {
  return std::make_shared<Mean>(std::move(parts), logs);
}

}  // namespace genkern::detail
