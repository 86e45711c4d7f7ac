// Short vectors as wide as the compiler's target allows. Code written on them also works on plain
// scalars, which is what a compiler without vector extensions gets.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

// clang-cl has the vector extensions, but does not define __GNUC__.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(GENKERN_SCALAR)
#define GENKERN_VECTORS 1
#define GENKERN_INLINE inline __attribute__((always_inline))
#define GENKERN_INLINE_LAMBDA __attribute__((always_inline))
#define GENKERN_UNROLL _Pragma("GCC unroll 24")
#else
#define GENKERN_INLINE inline
#define GENKERN_INLINE_LAMBDA
#define GENKERN_UNROLL
#endif

namespace genkern::detail {

#if !defined(GENKERN_VECTORS)
template <class T>
struct PackOf {
  using type = T;
};
#else
#if defined(__AVX2__)
inline constexpr int pack_bytes = 32;
#else
inline constexpr int pack_bytes = 16;
#endif
template <class T, int Bytes = pack_bytes>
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

/// One pack of To from as many values of another type.
template <class To, class From>
GENKERN_INLINE Pack<To> load_as(const From* from) {
  To converted[lanes<To>];
  for (int l = 0; l < lanes<To>; ++l) converted[l] = static_cast<To>(from[l]);
  return load(converted);
}

/// The first `count` values, then zeros.
template <class To, class From>
GENKERN_INLINE Pack<To> load_first(const From* from, std::int64_t count) {
  if (count >= lanes<To>) return load_as<To>(from);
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

/// Lanes are added in one fixed order, so that equal packs give equal bits.
template <class V>
GENKERN_INLINE ScalarOf<V> sum_lanes(V v) {
#if defined(GENKERN_VECTORS)
  using T = ScalarOf<V>;
  typename PackOf<T, 16>::type half[sizeof(V) / 16];
  std::memcpy(half, &v, sizeof v);
  if constexpr (sizeof(V) == 32) half[0] += half[1];
  if constexpr (is_float32<V>) {
    return (half[0][0] + half[0][2]) + (half[0][1] + half[0][3]);
  } else {
    return half[0][0] + half[0][1];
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
#if defined(GENKERN_VECTORS) && defined(__AVX2__)
    return __builtin_ia32_movmskps256(bit_cast<Pack<float>>(mask)) != 0;
#else
    std::uint64_t words[2];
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
GENKERN_INLINE V abs(V v) {
  return bit_cast<V>(bits(v) & (~WordOf<V>{} >> 1));
}

template <class V>
GENKERN_INLINE V sqrt(V v) {
  if constexpr (std::is_arithmetic_v<V>) {
    return std::sqrt(v);
  } else {
    for (int l = 0; l < lanes<ScalarOf<V>>; ++l) v[l] = std::sqrt(v[l]);
    return v;
  }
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
