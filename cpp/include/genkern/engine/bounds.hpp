// Lower bounds on a divergence, by which a search for neighbours passes over most pairs.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "genkern/detail/buffer.hpp"
#include "genkern/engine/matrix_product.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// A point for each sample, padded with zeros to whole packs. Points are found a block at a time
/// as they are asked for, so that bounds which turn out useless cost little.
class Embedding {
 public:
  /// Writes the point of a sample. It gives half of its squared norm, less all that rounding can
  /// add to an inner product.
  using Place = std::function<double(Index, float*, Worker&)>;

  Embedding(Index size, Index width, Place place)
      : width_(width),
        place_(std::move(place)),
        points_(size * width),
        half_norms_(size),
        blocks_(static_cast<std::size_t>(ceil_div(size, block_rows))) {}

  Index width() const { return width_; }

  Operand<float> points(Range rows, Worker& worker) const {
    for (Index k = rows.begin / block_rows; k * block_rows < rows.end; ++k) {
      Block& block = blocks_[static_cast<std::size_t>(k)];
      const std::lock_guard lock(block.mutex);
      const Range own = piece(k, block_rows, half_norms_.size());
      for (Index i = own.begin; !block.ready && i < own.end; ++i)
        half_norms_[i] = place_(i, &points_[i * width_], worker);
      block.ready = true;
    }
    return {&points_[rows.begin * width_], width_, rows.size()};
  }

  /// From sample i on, for those whose points have been asked for.
  const double* half_norms(Index i) const { return &half_norms_[i]; }

 private:
  static constexpr Index block_rows = machine::product_tile / 4;
  struct Block {
    std::mutex mutex;
    bool ready = false;
  };

  Index width_;
  Place place_;
  mutable Buffer<float> points_;
  mutable Buffer<double> half_norms_;
  mutable std::vector<Block> blocks_;
};

/// The squared distance between two points is at most the base quantity of their samples.
struct Bounds {
  std::shared_ptr<const Embedding> x;
  std::shared_ptr<const Embedding> y;
  /// The share of a tile that can be computed pair by pair before the bounds save nothing.
  double break_even;
  /// No pair whose base quantity is above `base_limit(v)` has a value of v or less.
  std::function<double(double)> base_limit;
};

using BoundsPtr = std::shared_ptr<const Bounds>;
using MakeBounds = std::function<BoundsPtr()>;

class WithBounds final : public Pairs {
 public:
  WithBounds(PairsPtr plain, MakeBounds make)
      : Pairs(plain->shape(), plain->tile()), plain_(std::move(plain)), make_(std::move(make)) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    plain_->compute(rows, cols, out, worker);
  }
  PairsPtr logarithm() const override { return plain_->logarithm(); }
  WideTiles wide(const Execution& execution) const override { return plain_->wide(execution); }
  BoundsPtr bounds() const override { return make_(); }

 private:
  PairsPtr plain_;
  MakeBounds make_;
};

inline PairsPtr with_bounds(PairsPtr plain, MakeBounds make) {
  return std::make_shared<WithBounds>(std::move(plain), std::move(make));
}

/// Declares that `plain` never falls as `base` rises. `inverse` may err upwards.
inline PairsPtr rising_with(PairsPtr plain, const PairsPtr& base,
                            std::function<double(double)> inverse) {
  return with_bounds(std::move(plain), [base, inverse = std::move(inverse)]() -> BoundsPtr {
    const BoundsPtr inner = base->bounds();
    if (!inner) return nullptr;
    const auto outer = std::make_shared<Bounds>(*inner);
    outer->base_limit = [inner, inverse](double v) { return inner->base_limit(inverse(v)); };
    return outer;
  });
}

}  // namespace genkern::detail
