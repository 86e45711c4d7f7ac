// Differences between shares of two rows' masses, for edges so long that rounding a share shows.
#pragma once

#include <cmath>

#include "genkern/data/compressed.hpp"

namespace genkern::detail {

using Mass = CompensatedSum<double>;

/// a b - c d to the last place, and so exactly 0 for equal products (Kahan's determinant).
inline double product_difference(double a, double b, double c, double d) {
  const double rounded = c * d;
  return std::fma(a, b, -rounded) + std::fma(-c, d, rounded);
}

/// |a / a_total - b / b_total|, to about 1e-32, and exactly 0 for equal shares of whole counts.
inline double share_gap(Mass a, Mass a_total, Mass b, Mass b_total) {
  const double lows = product_difference(a.high, b_total.low, b.low, a_total.high) +
                      product_difference(a.low, b_total.high, b.high, a_total.low);
  const double highs = product_difference(a.high, b_total.high, b.high, a_total.high);
  return std::abs(highs + lows) / (a_total.high * b_total.high);
}

/// Appends a row at a mass near 1, without rounding it.
inline void add_unrounded(const Rows& rows, Index i, Compressed& out, Worker& worker) {
  const int exponent = std::ilogb(rows.mass(i));
  rows.for_each_nonzero(
      i, worker, [&](Index bin, double value) { out.add(bin, std::ldexp(value, -exponent)); });
  out.end_row();
}

}  // namespace genkern::detail
