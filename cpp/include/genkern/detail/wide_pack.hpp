// Packs of positive numbers whose exponents do not run out, for sums over very many alignments.
#pragma once

#include "genkern/detail/elementary.hpp"

namespace genkern::detail {

inline constexpr double log2_of_e = 1.4426950408889634;

/// `maximum` in one instruction. Given a constant, GCC would make it a comparison and a blend.
GENKERN_INLINE Doubles at_least(Doubles value, double least) {
#if defined(GENKERN_AVX512)
  return _mm512_maskz_max_pd(0xFF, value, splat<Doubles>(least));
#elif defined(GENKERN_VECTORS) && defined(__AVX2__)
  return __builtin_ia32_maxpd256(value, splat<Doubles>(least));
#else
  return maximum(value, splat<Doubles>(least));
#endif
}

/// value * 2^shift for a whole shift, if both that and the value are normal numbers.
GENKERN_INLINE Doubles shifted(Doubles value, Doubles shift) {
#if defined(GENKERN_AVX512)
  return _mm512_maskz_scalef_pd(0xFF, value, shift);
#else
  return bit_cast<Doubles>(bits(value) + (bits(shift + 0x1.8p52) << 52));
#endif
}

GENKERN_INLINE Doubles nearest_whole(Doubles x) {
#if defined(GENKERN_AVX512)
  return _mm512_maskz_roundscale_pd(0xFF, x, 8);
#elif defined(GENKERN_VECTORS) && defined(__AVX2__)
  return __builtin_ia32_roundpd256(x, 8);
#else
  return abs(x) < 0x1p51 ? (x + 0x1.8p52) - 0x1.8p52 : x;
#endif
}

/// fraction * 2^exponent. Arithmetic lets the fraction drift; `tidied` brings it back to [1, 2),
/// and must come before it has drifted by 2^60.
struct WidePack {
  Doubles fraction;
  Doubles exponent;

  /// An exponent below this stands for the number 0.
  static constexpr double vanishing = -1e289;

  static GENKERN_INLINE WidePack zero() { return {splat<Doubles>(1), splat<Doubles>(-1e295)}; }
  static GENKERN_INLINE WidePack one() { return {splat<Doubles>(1), Doubles{}}; }

  /// 2^power for several packs, which hide each other's latency. The polynomial is a Chebyshev fit
  /// of (2^r - 1) / r for |r| <= 1/2.
  template <int Count>
  static GENKERN_INLINE void exp2(const Doubles* powers, WidePack* out) {
    constexpr double coefficients[] = {7.072585949269223e-09,
                                       1.0178062445845774e-07,
                                       1.321544258792169e-06,
                                       1.525273382983612e-05,
                                       0.0001540353044173605,
                                       0.0013333558146416936,
                                       0.009618129107606888,
                                       0.0555041086648216,
                                       0.24022650695910097,
                                       0.6931471805599453,
                                       1};
    Doubles rest[Count];
    GENKERN_UNROLL
    for (int k = 0; k < Count; ++k) {
      const Doubles power = at_least(powers[k], 10 * vanishing);
      out[k] = {splat<Doubles>(4.4549605981865186e-10), nearest_whole(power)};
      rest[k] = power - out[k].exponent;
    }
    GENKERN_UNROLL
    for (const double c : coefficients) {
      GENKERN_UNROLL
      for (int k = 0; k < Count; ++k)
        out[k].fraction = multiply_add(out[k].fraction, rest[k], splat<Doubles>(c));
    }
  }

  static GENKERN_INLINE WidePack exp2(Doubles power) {
    WidePack result;
    exp2<1>(&power, &result);
    return result;
  }

  /// The number over 2^larger_exponent. The shift stops at -550: the result is then still lost in
  /// any sum that it enters, and never subnormal, which would be slow.
  GENKERN_INLINE Doubles over(Doubles larger_exponent) const {
    return shifted(fraction, at_least(exponent - larger_exponent, -550));
  }

  GENKERN_INLINE WidePack tidied() const {
    const auto mantissa = bits(fraction) & ((std::uint64_t{1} << 52) - 1);
    const auto own = bit_cast<Doubles>((bits(fraction) >> 52) | bits(0x1p52)) - (0x1p52 + 1023);
    return {bit_cast<Doubles>(mantissa | bits(1.0)), exponent + own};
  }

  /// The natural logarithm of one lane.
  double log(int l) const {
    const WidePack tidy = tidied();
    if (lane(exponent, l) < vanishing) return -infinity;
    return (lane(tidy.exponent, l) + std::log2(lane(tidy.fraction, l))) * ln2;
  }

  friend GENKERN_INLINE WidePack operator*(WidePack a, WidePack b) {
    return {a.fraction * b.fraction, a.exponent + b.exponent};
  }

  friend GENKERN_INLINE WidePack operator+(WidePack a, WidePack b) {
    const Doubles top = maximum(a.exponent, b.exponent);
    return {a.over(top) + b.over(top), top};
  }

  friend GENKERN_INLINE WidePack sum_of_three(WidePack a, WidePack b, WidePack c) {
    const Doubles top = maximum(maximum(a.exponent, b.exponent), c.exponent);
    return {(a.over(top) + b.over(top)) + c.over(top), top};
  }
};

}  // namespace genkern::detail
