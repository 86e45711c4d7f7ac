// Scalar maps of pairs. They are always taken in double, whatever the type of the samples.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/engine/bounds.hpp"

namespace genkern::detail {

/// scale * v + offset. A scale of 0 switches even infinite values off.
inline PairsPtr affine_of(const PairsPtr& base, double scale, double offset) {
  const bool keeps_logs = base->logarithm() && scale > 0 && offset == 0;
  PairsPtr plain = transform(
      base, [=](Doubles v) { return (scale == 0 ? Doubles{} : v * scale) + offset; },
      keeps_logs ? affine_of(base->logarithm(), 1, std::log(scale)) : nullptr);
  if (scale > 0) {
    plain = rising_with(plain, base, [=](double v) {
      return (v - offset + 1e-15 * (std::abs(v) + std::abs(offset))) / scale;
    });
  }
  return with_wide(plain, base, [=](Wide v) { return (scale == 0 ? Wide{} : v * scale) + offset; });
}

/// exp(scale * v)
inline PairsPtr exp_of(const PairsPtr& base, double scale) {
  const PairsPtr logs = with_wide(transform(base, [=](Doubles v) { return v * scale; }), base,
                                  [=](Wide v) { return v * scale; });
  const PairsPtr plain =
      transform(base, [=](Doubles v) GENKERN_INLINE_LAMBDA { return exp(v * scale); }, logs);
  return with_wide(plain, logs, [](Wide v) { return Wide::exp(v.value()); });
}

inline PairsPtr product_of(const PairsPtr& a, const PairsPtr& b) {
  if (a->logarithm() && b->logarithm()) return exp_of(sum_of(a->logarithm(), b->logarithm()), 1);
  return with_wide(combine(a, b, [](Doubles u, Doubles v) { return u * v; }), a, b,
                   [](Wide u, Wide v) { return u * v; });
}

/// exp(scale * v) - 1
inline PairsPtr expm1_of(PairsPtr base, double scale) {
  return transform(std::move(base),
                   [=](Doubles v) GENKERN_INLINE_LAMBDA { return expm1(v * scale); });
}

inline PairsPtr log_of(const PairsPtr& base) {
  if (base->logarithm()) return base->logarithm();
  return with_wide(transform(base, [](Doubles v) GENKERN_INLINE_LAMBDA { return log(v); }), base,
                   [](Wide v) { return v.log(); });
}

inline PairsPtr log1p_of(const PairsPtr& base) {
  const PairsPtr plain = transform(base, [](Doubles v) GENKERN_INLINE_LAMBDA { return log1p(v); });
  return rising_with(plain, base, [](double v) { return std::expm1(v); });
}

inline PairsPtr clamp_of(const PairsPtr& base, double low, double high) {
  const PairsPtr plain = transform(base, [=](Doubles v) {
    return minimum(splat<Doubles>(high), maximum(splat<Doubles>(low), v));
  });
  return with_wide(plain, base, [=](Wide v) {
    return v.value() < low ? low : v.value() > high ? high : v;
  });
}

/// Puts 1e150 for infinity, in a factor whose partner is 0 there.
inline PairsPtr finite_of(const PairsPtr& base) {
  const PairsPtr plain = transform(base, [](Doubles v) {
    return v == infinity ? splat<Doubles>(1e150) : v == -infinity ? splat<Doubles>(-1e150) : v;
  });
  return with_wide(plain, base,
                   [](Wide v) { return v.is_infinite() ? std::copysign(1e150, v.value()) : v; });
}

/// coefficients[0] + coefficients[1] v + ...
inline PairsPtr polynomial_of(const PairsPtr& base, const std::vector<double>& coefficients) {
  if (coefficients.empty()) fail("a polynomial needs at least one coefficient");
  const PairsPtr plain = transform(base, [=](Doubles v) {
    Doubles result = splat<Doubles>(coefficients.back());
    for (std::size_t k = coefficients.size() - 1; k-- > 0;) result = result * v + coefficients[k];
    return result;
  });
  return with_wide(plain, base, [=](Wide v) {
    Wide result = coefficients.back();
    for (std::size_t k = coefficients.size() - 1; k-- > 0;) result = result * v + coefficients[k];
    return result;
  });
}

inline PairsPtr plain_power_of(PairsPtr base, double exponent) {
  if (exponent == 0.5) return transform(std::move(base), [](Doubles v) { return sqrt(v); });
  if (exponent != std::floor(exponent) || !(std::abs(exponent) < 1e18)) {
    return transform(std::move(base),
                     [=](Doubles v) GENKERN_INLINE_LAMBDA { return pow(v, exponent); });
  }
  return transform(std::move(base), [=](Doubles v) {
    Doubles result = splat<Doubles>(1);
    for (auto n = static_cast<std::uint64_t>(std::abs(exponent)); n > 0; n >>= 1, v *= v) {
      if (n & 1) result *= v;
    }
    return exponent < 0 ? 1 / result : result;
  });
}

/// Whole exponents accept negative values; others make NaN of them, which the driver refuses.
inline PairsPtr power_of(const PairsPtr& base, double exponent) {
  if (exponent == 1) return base;
  if (base->logarithm() && exponent != 0) return exp_of(base->logarithm(), exponent);
  PairsPtr plain = plain_power_of(base, exponent);
  // Under a tiny exponent, rounding makes ties of values that are far apart.
  if (exponent > 1e-6) {
    plain = rising_with(plain, base, [=](double v) {
      return exponent == 0.5 ? v * v : std::pow(v + 1e-300, 1 / exponent);
    });
  }
  return with_wide(plain, base, [=](Wide v) { return v.pow(exponent); });
}

}  // namespace genkern::detail
