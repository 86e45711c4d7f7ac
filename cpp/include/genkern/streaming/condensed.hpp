// The upper triangle without the diagonal, row after row, as SciPy's clustering takes it.
#pragma once

#include <algorithm>

#include "genkern/gram.hpp"

namespace genkern {
namespace detail {

constexpr Index condensed_size(Index samples) { return samples * (samples - 1) / 2; }

template <class T>
void fill_condensed(const Pairs& pairs, T* out, bool allow_infinite, const Execution& execution) {
  const Index size = pairs.shape().rows;
  for_each_tile<T>(pairs, {true, allow_infinite}, execution, [&](const Tile& tile, Worker&) {
    for (Index i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Index j = (std::max)(tile.cols.begin, i + 1);
      if (j >= tile.cols.end) continue;
      const Index before = condensed_size(size) - condensed_size(size - i);
      copy_line(&tile(i, j), 1, out + before + (j - i - 1), 1, tile.cols.end - j);
    }
  });
}

}  // namespace detail

/// The values for the pairs (0, 1), (0, 2), ..., (1, 2), ... of a symmetric function.
template <class Kernel, class X>
auto condensed(const Kernel& kernel, const X& x, const Execution& execution = {}) {
  const Guarantee guarantee = kernel.guarantee();
  if (!guarantee.symmetric) detail::fail("the condensed form needs a symmetric function");
  const PairsPtr pairs = kernel.pairs(x, x, Request{execution, false});
  Eigen::Matrix<detail::PrecisionOf<X>, Eigen::Dynamic, 1> result(
      detail::condensed_size(pairs->shape().rows));
  detail::fill_condensed(*pairs, result.data(), guarantee.unbounded, execution);
  return result;
}

}  // namespace genkern
