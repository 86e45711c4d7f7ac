// Functions of packs, the short vectors of float or double that a per-bin term computes on.
#pragma once

#include "genkern/detail/elementary.hpp"

namespace genkern {
namespace detail {

/// Applies a function that exists only in double.
template <class V, class Function>
GENKERN_INLINE V in_double(V v, const Function& function) {
  if constexpr (is_float32<V>) {
    float values[lanes<float>];
    store(values, v);
    for (int k = 0; k < lanes<float>; k += lanes<double>) {
      const Doubles wide = function(load_as<double>(values + k));
      for (int l = 0; l < lanes<double>; ++l) values[k + l] = static_cast<float>(lane(wide, l));
    }
    return load(values);
  } else {
    return function(v);
  }
}

}  // namespace detail

namespace packs {

/// `value` in every lane.
template <class V>
GENKERN_INLINE V constant(double value) {
  return detail::splat<V>(value);
}

/// a / b, and 0 where a is 0, even if b is.
template <class V>
GENKERN_INLINE V quotient(V a, V b) {
  return a == 0 ? V{} : a / b;
}

template <class V>
GENKERN_INLINE V abs(V v) {
  return detail::abs(v);
}

template <class V>
GENKERN_INLINE V minimum(V a, V b) {
  return detail::minimum(a, b);
}

template <class V>
GENKERN_INLINE V maximum(V a, V b) {
  return detail::maximum(a, b);
}

template <class V>
GENKERN_INLINE V sqrt(V v) {
  return detail::sqrt(v);
}

template <class V>
GENKERN_INLINE V log(V v) {
  return detail::log(v);
}

template <class V>
GENKERN_INLINE V log1p(V v) {
  return detail::log1p(v);
}

template <class V>
GENKERN_INLINE V exp(V v) {
  return detail::in_double(v, [](detail::Doubles x) { return detail::exp(x); });
}

/// For v >= 0.
template <class V>
GENKERN_INLINE V pow(V v, double exponent) {
  if (exponent == 0) return constant<V>(1);
  return detail::in_double(v, [=](detail::Doubles x) { return detail::pow(x, exponent); });
}

}  // namespace packs
}  // namespace genkern
