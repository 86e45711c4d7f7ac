#pragma once

#include "genkern/detail/elementary.hpp"

namespace genkern::detail {

/// For x > 0, with an absolute error near 1e-14 below 10 and a relative one near 1e-15 above.
/// std::lgamma is several times slower, and writes to a global.
template <class V>
GENKERN_INLINE V log_gamma(V x) {
  const auto below = x < 9;
  const V low = below ? x : splat<V>(1);
  const V u = low * (low + 8);
  const V rising = u * (u + 7) * (u + 12) * (u + 15) * (low + 4);  // x (x + 1) ... (x + 8)
  const V z = below ? x + 9 : x;
  const V inverse = 1 / z;
  const V series = polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                              1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  return (z - 0.5) * (log2_normal(z) * ln2) - z + (0.9189385332046728 + inverse * series) -
         (below ? log(rising) : V{});
}

}  // namespace genkern::detail
