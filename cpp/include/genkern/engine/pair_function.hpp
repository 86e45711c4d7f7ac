// The engine for kernels that are any function of two sample indices.
#pragma once

#include <memory>
#include <utility>

#include "genkern/pairs.hpp"

namespace genkern {
namespace detail {

template <class Function>
class PairFunction final : public Pairs {
 public:
  PairFunction(Shape shape, double cycles, bool matched, Function function)
      : Pairs(shape, tile_for(shape, cycles)),
        cycles_(static_cast<Index>((std::min)(cycles, 1e9))),
        matched_(matched),
        function_(std::move(function)) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Range partners = matched_ ? Range{i, i + 1} : cols;
      for (Index j = partners.begin; j < partners.end; ++j) *out++ = function_(i, j, worker);
      worker.spend(cycles_ * partners.size());
    }
  }

 private:
  Index cycles_;
  bool matched_;
  Function function_;
};

}  // namespace detail

/// The values `function(i, j, worker)`. `cycles`, a guess at the cost of one, sizes the tiles.
template <class Function>
PairsPtr pair_function(Index x_size, Index y_size, double cycles, const Request& request,
                       Function function) {
  return std::make_shared<detail::PairFunction<Function>>(
      detail::result_shape(x_size, y_size, request), cycles, request.matched, std::move(function));
}

}  // namespace genkern
