// Short vectors as wide as the compiler's target allows. Code written on them also works on plain
// scalars, which is what a compiler without vector extensions gets.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "genkern/detail/machine.hpp"

#if defined(GENKERN_AVX512)
#include <immintrin.h>
#endif

#if defined(GENKERN_VECTORS)
#define GENKERN_INLINE inline __attribute__((always_inline))
#define GENKERN_INLINE_LAMBDA __attribute__((always_inline))
#define GENKERN_NOINLINE __attribute__((noinline))
#define GENKERN_UNROLL _Pragma("GCC unroll 24")
#else
#define GENKERN_INLINE inline
#define GENKERN_INLINE_LAMBDA
#define GENKERN_NOINLINE
#define GENKERN_UNROLL
#endif

namespace genkern::detail {

#if !defined(GENKERN_VECTORS)
template <class T>
struct PackOf {
  using type = T;
};
#else
template <class T, int Bytes = machine::pack_bytes>
struct PackOf {
  typedef T type __attribute__((vector_size(Bytes)));
};
#endif

template <class T>
using Pack = typename PackOf<T>::type;

template <class V>
using ScalarOf =
    std::conditional_t<std::is_same_v<V, float> || std::is_same_v<V, Pack<float>>, float, double>;
template <class V>
inline constexpr bool is_float32 = std::is_same_v<ScalarOf<V>, float>;
template <class V>
using Limits = std::numeric_limits<ScalarOf<V>>;
template <class V>
using WordOf = std::conditional_t<is_float32<V>, std::uint32_t, std::uint64_t>;
template <class V>
using BitsOf = std::conditional_t<std::is_arithmetic_v<V>, WordOf<V>, Pack<WordOf<V>>>;
template <class T>
inline constexpr int lanes = static_cast<int>(sizeof(Pack<T>)) / static_cast<int>(sizeof(T));

/// V, if it is a number or a pack. Keeps these overloads apart from those that take kernels.
template <class V>
using Numeric = std::enable_if_t<!std::is_class_v<V>, V>;

using Doubles = Pack<double>;

template <class To, class From>
GENKERN_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class V>
GENKERN_INLINE BitsOf<V> bits(V v) {
  return bit_cast<BitsOf<V>>(v);
}

/// The bits of floats, read as signed integers and converted.
template <class V>
GENKERN_INLINE V bits_as_number(V v) {
#if defined(GENKERN_VECTORS)
  return __builtin_convertvector(bit_cast<Pack<std::int32_t>>(v), V);
#else
  return static_cast<V>(bit_cast<std::int32_t>(v));
#endif
}

template <class V>
GENKERN_INLINE V splat(double value) {
  return static_cast<ScalarOf<V>>(value) - V{};
}

template <class T>
GENKERN_INLINE Pack<T> load(const T* from) {
  Pack<T> v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <class V>
GENKERN_INLINE void store(ScalarOf<V>* to, V v) {
  std::memcpy(to, &v, sizeof v);
}

/// Starts to fetch memory that will soon be used. Callers that do nothing else must be inlined too,
/// or GCC drops them as having no effect.
GENKERN_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(GENKERN_VECTORS)
  __builtin_prefetch(address);
#endif
}

/// The same for a stretch that is needed later, and so need not come nearer than L2.
template <class T>
GENKERN_INLINE void prefetch_far([[maybe_unused]] const T* first,
                                 [[maybe_unused]] std::int64_t count) {
#if defined(GENKERN_VECTORS)
  for (std::int64_t k = 0; k < count; k += 64 / static_cast<int>(sizeof(T)))
    __builtin_prefetch(first + k, 0, 2);
#endif
}

/// One pack of To from as many values of another type.
template <class To, class From>
GENKERN_INLINE Pack<To> load_as(const From* from) {
#if defined(GENKERN_AVX512)  // a compiler that prefers 32 bytes would do this in halves
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, double>)
    return _mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(from));
#endif
  if constexpr (std::is_same_v<From, To>) return load(from);
  To converted[lanes<To>];
  for (int l = 0; l < lanes<To>; ++l) converted[l] = static_cast<To>(from[l]);
  return load(converted);
}

/// The first `count` values, then zeros.
template <class To, class From>
GENKERN_INLINE Pack<To> load_first(const From* from, std::int64_t count) {
  if (count >= lanes<To>) return load_as<To>(from);
#if defined(GENKERN_AVX512)
  if constexpr (std::is_same_v<From, double> && std::is_same_v<To, double>)
    return _mm512_maskz_loadu_pd(static_cast<__mmask8>(count > 0 ? (1U << count) - 1 : 0), from);
#endif
  To padded[lanes<To>] = {};
  for (int l = 0; l < lanes<To>; ++l) padded[l] = l < count ? static_cast<To>(from[l]) : To{};
  return load(padded);
}

/// The pack of value(0), value(1), ...
template <class Value>
GENKERN_INLINE Doubles by_lane(const Value& value) {
  Doubles pack{};
#if defined(GENKERN_VECTORS)
  GENKERN_UNROLL
  for (int l = 0; l < lanes<double>; ++l) pack[l] = value(l);
#else
  pack = value(0);
#endif
  return pack;
}

template <class V>
GENKERN_INLINE ScalarOf<V> lane(V v, [[maybe_unused]] int l) {
  if constexpr (std::is_arithmetic_v<V>) {
    return v;
  } else {
    return v[l];
  }
}

/// Halves are added to each other until one lane is left, so that equal packs give equal bits.
template <class V>
GENKERN_INLINE ScalarOf<V> sum_lanes(V v) {
#if defined(GENKERN_VECTORS)
  using T = ScalarOf<V>;
  typename PackOf<T, 16>::type parts[sizeof(V) / 16];
  std::memcpy(parts, &v, sizeof v);
  GENKERN_UNROLL
  for (std::size_t half = sizeof(V) / 32; half > 0; half /= 2) {
    GENKERN_UNROLL
    for (std::size_t k = 0; k < half; ++k) parts[k] += parts[k + half];
  }
  if constexpr (is_float32<V>) {
    return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
  } else {
    return parts[0][0] + parts[0][1];
  }
#else
  return v;
#endif
}

template <class Mask>
GENKERN_INLINE bool any(Mask mask) {
  if constexpr (std::is_arithmetic_v<Mask>) {
    return mask != 0;
  } else {
#if defined(GENKERN_AVX512)
    return _mm512_movepi32_mask(bit_cast<__m512i>(mask)) != 0;
#elif defined(GENKERN_VECTORS) && defined(__AVX2__)
    return __builtin_ia32_movmskps256(bit_cast<Pack<float>>(mask)) != 0;
#else
    std::uint64_t words[2];
    static_assert(sizeof mask == sizeof words);
    std::memcpy(words, &mask, sizeof words);
    return (words[0] | words[1]) != 0;
#endif
  }
}

// Both return their second argument when either is NaN.
template <class V>
GENKERN_INLINE V minimum(V a, V b) {
  return a < b ? a : b;
}
template <class V>
GENKERN_INLINE V maximum(V a, V b) {
  return a > b ? a : b;
}

template <class V>
GENKERN_INLINE ScalarOf<V> least_lane(V v) {
  ScalarOf<V> least = lane(v, 0);
  for (int l = 1; l < lanes<ScalarOf<V>>; ++l) least = minimum(least, lane(v, l));
  return least;
}

template <class V>
GENKERN_INLINE V abs(V v) {
  return bit_cast<V>(bits(v) & (~WordOf<V>{} >> 1));
}

template <class V>
GENKERN_INLINE V sqrt(V v) {
  if constexpr (std::is_arithmetic_v<V>) {
    return std::sqrt(v);
  } else {
#if defined(GENKERN_AVX512)
    if constexpr (is_float32<V>) {
      return _mm512_maskz_sqrt_ps(0xFFFF, v);
    } else {
      return _mm512_maskz_sqrt_pd(0xFF, v);
    }
#else
    for (int l = 0; l < lanes<ScalarOf<V>>; ++l) v[l] = std::sqrt(v[l]);
    return v;
#endif
  }
}

/// a b + c, rounded once if the machine can. Left to itself, a compiler may fuse an expression in
/// one way here and in another there, and so give one pair different bits in different tiles.
template <class V>
GENKERN_INLINE V multiply_add(V a, V b, V c) {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  if constexpr (std::is_arithmetic_v<V>) return std::fma(a, b, c);
#endif
#if defined(GENKERN_AVX512)
  if constexpr (std::is_same_v<V, Doubles>) return _mm512_fmadd_pd(a, b, c);
  if constexpr (std::is_same_v<V, Pack<float>>) return _mm512_fmadd_ps(a, b, c);
#elif defined(GENKERN_VECTORS) && defined(__AVX2__) && defined(__FMA__)
  if constexpr (std::is_same_v<V, Doubles>) return __builtin_ia32_vfmaddpd256(a, b, c);
  if constexpr (std::is_same_v<V, Pack<float>>) return __builtin_ia32_vfmaddps256(a, b, c);
#endif
  return a * b + c;
}

/// Keeps a compiler from fusing this product with a sum that follows.
GENKERN_INLINE Doubles unfused(Doubles product) {
#if defined(GENKERN_VECTORS) && defined(__FMA__)
  __asm__("" : "+v"(product));
#elif defined(__GNUC__) && defined(__aarch64__)
  __asm__("" : "+w"(product));
#elif defined(__GNUC__) && defined(__FMA__)
  __asm__("" : "+x"(product));
#endif
  return product;
}

/// a / b to two units in the last place, if b and its reciprocal are normal numbers.
GENKERN_INLINE Doubles quick_quotient(Doubles a, Doubles b) {
#if defined(GENKERN_AVX512)
  const Doubles rough = _mm512_maskz_rcp14_pd(0xFF, b);
  const Doubles error = 1 - b * rough;
  const Doubles better = rough * error + rough;
  return a * (better * (error * error) + better);
#else
  return a / b;
#endif
}

/// a / b for |a| <= b, right also for subnormal numbers. For 0 / 0 it gives -1, which an empty bin
/// then multiplies by 0.
template <class V>
GENKERN_INLINE V fraction_of(V a, V b) {
  return maximum(a / b, splat<V>(-1));
}

/// A denominator that is never subnormal, for quotients that are 0/0 on empty bins and should be 0.
template <class V>
GENKERN_INLINE V nonzero(V v) {
  return maximum(v, splat<V>((Limits<V>::min)()));
}

}  // namespace genkern::detail
