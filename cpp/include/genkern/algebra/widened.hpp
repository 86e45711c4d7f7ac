// A second way to compute an expression, in which no step underflows or overflows.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "genkern/pairs.hpp"

namespace genkern::detail {

using MakeWide = std::function<WideTiles(const Execution&)>;

class WithWide final : public Pairs {
 public:
  WithWide(PairsPtr plain, MakeWide make)
      : Pairs(plain->shape(), plain->tile()), plain_(std::move(plain)), make_(std::move(make)) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    plain_->compute(rows, cols, out, worker);
  }
  PairsPtr logarithm() const override { return plain_->logarithm(); }
  WideTiles wide(const Execution& execution) const override {
    WideTiles tiles = make_(execution);
    return tiles ? tiles : plain_->wide(execution);
  }
  std::shared_ptr<const Bounds> bounds() const override { return plain_->bounds(); }

 private:
  PairsPtr plain_;
  MakeWide make_;
};

/// `make` runs only if wide values are asked for, and gives nothing if the plain ones will do.
inline PairsPtr with_wide(PairsPtr plain, MakeWide make) {
  return std::make_shared<WithWide>(std::move(plain), std::move(make));
}

/// function(first, second), entry by entry.
inline WideTiles combine_wide(WideTiles first, WideTiles second,
                              std::function<Wide(Wide, Wide)> function) {
  return [first = std::move(first), second = std::move(second), function = std::move(function)](
             Range rows, Range cols, Wide* out, Worker& worker) {
    const Index count = rows.size() * cols.size();
    first(rows, cols, out, worker);
    const auto other = worker.scratch<Wide>(count);
    second(rows, cols, other.data(), worker);
    for (Index k = 0; k < count; ++k) out[k] = function(out[k], other[k]);
    worker.spend(count);
  };
}

/// Declares that `plain` is a function of `base`.
inline PairsPtr with_wide(PairsPtr plain, const PairsPtr& base,
                          std::function<Wide(Wide)> function) {
  return with_wide(std::move(plain),
                   [base, function = std::move(function)](const Execution& execution) {
                     return [tiles = base->wide(execution), function](Range rows, Range cols,
                                                                      Wide* out, Worker& worker) {
                       tiles(rows, cols, out, worker);
                       for (Index k = 0; k < rows.size() * cols.size(); ++k)
                         out[k] = function(out[k]);
                     };
                   });
}

/// Declares that `plain` is a function of two parts.
inline PairsPtr with_wide(PairsPtr plain, const PairsPtr& first, const PairsPtr& second,
                          Wide (*function)(Wide, Wide)) {
  return with_wide(std::move(plain), [=](const Execution& execution) {
    return combine_wide(first->wide(execution), second->wide(execution), function);
  });
}

/// u a + v b, or with `logs` the logarithm of u exp(a) + v exp(b).
inline Wide wide_mixture(Wide a, double u, Wide b, double v, bool logs) {
  if (!logs) return a * u + b * v;
  return (Wide::exp(a.value()) * u + Wide::exp(b.value()) * v).log();
}

class Widened final : public Pairs {
 public:
  Widened(PairsPtr base, const Execution& execution)
      : Pairs(base->shape(), base->tile()),
        base_(std::move(base)),
        tiles_(base_->wide(execution)) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    const Index count = rows.size() * cols.size();
    const auto values = worker.scratch<Wide>(count);
    tiles_(rows, cols, values.data(), worker);
    for (Index k = 0; k < count; ++k) out[k] = values[k].value();
  }
  WideTiles wide(const Execution&) const override { return tiles_; }

 private:
  PairsPtr base_;  // which the tiles refer to
  WideTiles tiles_;
};

/// The same values, rounded to doubles only at the end.
inline PairsPtr widened(PairsPtr base, const Request& request) {
  return std::make_shared<Widened>(std::move(base), request.execution);
}

}  // namespace genkern::detail
