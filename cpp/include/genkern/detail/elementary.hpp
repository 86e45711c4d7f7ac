// Branch-free logarithms, exponentials and arcsine on packs, good to a few units in the last place.
// The coefficients are Chebyshev fits (mpmath.chebyfit) on the intervals named beside them.
#pragma once

#include "genkern/detail/log_table.hpp"
#include "genkern/detail/simd.hpp"

namespace genkern::detail {

inline constexpr double ln2 = 0.6931471805599453;
inline constexpr double pi = 3.141592653589793;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// c0 + c1 x + c2 x^2 + ...
template <class V, class... Rest>
GENKERN_INLINE Numeric<V> polynomial([[maybe_unused]] V x, double c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat<V>(c0);
  } else {
    return polynomial(x, rest...) * x + splat<V>(c0);
  }
}

/// log2((1 + z) / (1 - z)) / z as a function of z^2, for |z| <= 3 - 2 sqrt(2).
template <class V>
GENKERN_INLINE V log2_series(V z2) {
  if constexpr (is_float32<V>) {
    return polynomial(z2, 2.8853904220650906, 0.961588904441001, 0.5957615243325441);
  } else {
    return polynomial(z2, 2.885390081777927, 0.9617966939243335, 0.5770780172467822,
                      0.4121984019742357, 0.3206163935263423, 0.26144407006393944,
                      0.2429183013526297);
  }
}

/// log2 of positive normal numbers. Zero and subnormals give a finite value near the smallest
/// exponent, which is all that x log x needs.
template <class V>
GENKERN_INLINE V log2_normal(V x) {
  using T = ScalarOf<V>;
  using Word = WordOf<V>;
  constexpr int mantissa = Limits<V>::digits - 1;
  constexpr T whole = T(Word{1} << mantissa);  // an integer put in its low bits is added to it
  const Word root_half = bits(T(0.7071067811865476));
  const auto shifted = bits(x) + (bits(T(1)) - root_half);
  const V fraction = bit_cast<V>((shifted & ((Word{1} << mantissa) - 1)) + root_half);
  const V exponent =
      bit_cast<V>((shifted >> mantissa) | bits(whole)) - (whole + T(Limits<V>::max_exponent - 1));
  const V z = (fraction - 1) / (fraction + 1);
  return z * log2_series(z * z) + exponent;
}

/// log2 of positive normal numbers in the fewest operations. The error is absolute, not relative:
/// 2e-14 in double and 2e-7 in float.
template <class V>
GENKERN_INLINE V log2_quick(V x) {
  constexpr int mantissa = Limits<V>::digits - 1;
  const V power = bit_cast<V>(bits(x) & bits(Limits<V>::infinity()));
  const V z =
      (x - power * splat<V>(1.4142135623730951)) / (x - power * splat<V>(-1.4142135623730951));
  if constexpr (is_float32<V>) {
    return z * log2_series(z * z) + (bits_as_number(power) * 0x1p-23F - 126.5F);
  } else {
    // 2^51 has a half as its last place, so twice the exponent goes into its low bits.
    const V exponent =
        bit_cast<V>((bits(power) >> (mantissa - 1)) | bits(0x1p51)) - (0x1p51 + 1022.5);
    return z * polynomial(z * z, 2.8853900817778504, 0.9617966941123595, 0.5770779426302618,
                          0.41220922733052445, 0.3199066608891474, 0.28288718263073565) +
           exponent;
  }
}

/// x log2 x for x = p + q >= 0, with the error of `log2_quick`. For x near the smallest normal
/// number it is merely about as small.
template <class V>
GENKERN_INLINE V xlog2x_of_sum(V p, V q) {
#if defined(GENKERN_AVX512)
  return (p + q) * log2_from_table(p + q);
#else
  // This spares empty bins a 0/0, and also the subnormal differences that would slow them down.
  const V sum = (p + 4 * (Limits<V>::min)()) + q;
  return sum * log2_quick(sum);
#endif
}

template <class V>
GENKERN_INLINE V log(V x) {
  const auto subnormal = x < (Limits<V>::min)();
  const V binary = log2_normal(subnormal ? x * splat<V>(0x1p60) : x);
  const V finite = (subnormal ? binary - 60 : binary) * splat<V>(ln2);
  const V special = x == 0 ? splat<V>(-infinity) : x > 0 ? x : splat<V>(not_a_number);
  return ((x > 0) & (x <= (Limits<V>::max)())) ? finite : special;
}

/// x log x, with 0 at 0.
template <class V>
GENKERN_INLINE V xlogx(V x) {
  return x > 0 ? x * log(x) : V{};
}

template <class V>
GENKERN_INLINE Numeric<V> log1p(V x) {
  const V rounded = x + 1;
  const V lost = (x - (rounded - 1)) / rounded;
  return log(rounded) + (((rounded > 0) & (rounded < 4)) ? lost : V{});
}

/// log(1 + low / high) for 0 <= low <= high, in one division; finite if both are 0.
template <class V>
GENKERN_INLINE V log1p_ratio(V low, V high) {
  const auto near_two = low > high * splat<V>(0.41421356237309503);
  const V z = fraction_of(near_two ? low - high : low, low + 2 * high + (near_two ? high : V{}));
  return (z * log2_series(z * z) + (near_two ? splat<V>(1) : V{})) * splat<V>(ln2);
}

/// (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2.
template <class V>
GENKERN_INLINE V exp_curvature(V r) {
  return polynomial(r, 0.5000000000000001, 0.16666666666666669, 0.04166666666662404,
                    0.008333333333330055, 0.0013888888917258759, 0.00019841269863088255,
                    2.4801521225986432e-05, 2.7557268406190795e-06, 2.7620121717381933e-07,
                    2.51004110820149e-08);
}

/// e^r - 1 there.
template <class V>
GENKERN_INLINE V expm1_small(V r) {
  return r + r * r * exp_curvature(r);
}

template <class V>
GENKERN_INLINE Numeric<V> exp(V x) {
  static_assert(!is_float32<V>);
  constexpr double rounder = 0x1.8p52 + 1023;  // leaves a biased exponent in the low bits
  const auto underflows = x < -746;            // masked, as subnormal arithmetic is slow
  x = underflows ? V{} : minimum(splat<V>(710), x);
  const V n = (x * 1.4426950408889634 + rounder) - rounder;
  const V r = (x - n * 0x1.62e42feep-1) - n * 0x1.a39ef35793c76p-33;
#if defined(GENKERN_AVX512)
  if constexpr (!std::is_arithmetic_v<V>)
    return underflows ? V{} : V(_mm512_maskz_scalef_pd(0xFF, expm1_small(r) + 1, n));
#endif
  // 2^n in two factors reaches both the subnormals and infinity.
  const V first = n * 0.5 + rounder;
  const V second = (n - (first - rounder)) + rounder;
  const V value =
      (expm1_small(r) + 1) * bit_cast<V>(bits(first) << 52) * bit_cast<V>(bits(second) << 52);
  return underflows ? V{} : value;
}

template <class V>
GENKERN_INLINE V expm1(V x) {
  return abs(x) < 0.3466 ? expm1_small(x) : exp(x) - 1;
}

/// log(exp(u) + exp(v))
template <class V>
GENKERN_INLINE V log_add(V u, V v) {
  return u == v ? u + ln2 : (u > v ? u : v) + log1p(exp(-abs(u - v)));
}

/// x^exponent for x >= 0 and exponent != 0.
template <class V>
GENKERN_INLINE Numeric<V> pow(V x, double exponent) {
  return exp(log(x) * exponent);
}

/// asin(sqrt(w)) for 0 <= w <= 1/2.
template <class V>
GENKERN_INLINE V asin_of_root(V w) {
  return sqrt(w) * polynomial(w, 1.0, 0.16666666666664978, 0.07500000000403764, 0.04464285676084895,
                              0.03038196348093523, 0.022371582345058094, 0.017364327906412628,
                              0.013802827732245828, 0.01319694413630904, -0.002643799670680991,
                              0.07894192993788719, -0.2977838079794134, 1.0109986810268357,
                              -2.497321772510508, 4.653035123192125, -6.242680714315948,
                              5.76900245351835, -3.2844801261652967, 0.8905639781921969);
}

/// sin(2 pi t) for |t| <= 1/2, to 1e-6.
template <class V>
GENKERN_INLINE V sin_of_turns(V t) {
  return t * polynomial(t * t, 6.283184911827347, -41.34158830218002, 81.59991361943376,
                        -76.61414030094792, 41.3413653854803, -12.468818618387557);
}

/// cos(2 pi t) likewise.
template <class V>
GENKERN_INLINE V cos_of_turns(V t) {
  return polynomial(t * t, 0.9999999889445764, -19.73920446657614, 64.93911592834654,
                    -85.45011342750612, 60.16742979196077, -25.966884612677383, 6.527705963151927);
}

/// A running sum that keeps what rounding drops (Knuth's two-sum).
template <class V>
struct CompensatedSum {
  V high{};
  V low{};

  GENKERN_INLINE void add(V x) {
    const V sum = high + x;
    const V taken = sum - high;
    low += (high - (sum - taken)) + (x - taken);
    high = sum;
  }

  double total() const {
    CompensatedSum<double> all;
    for (int l = 0; l < (std::is_arithmetic_v<V> ? 1 : lanes<double>); ++l) {
      all.add(lane(high, l));
      all.low += lane(low, l);
    }
    return all.high + all.low;
  }
};

}  // namespace genkern::detail
