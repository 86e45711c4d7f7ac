// What a kernel tells the per-bin engines. Every function takes packs, and gives 0 on empty bins.
#pragma once

#include <array>
#include <type_traits>

#include "genkern/detail/elementary.hpp"

namespace genkern::detail {

/// The values that `prepare` stores for one bin.
template <class V, int Planes>
using Bin = std::array<V, static_cast<std::size_t>(Planes)>;

/// A sum of `cross(p, q)`, which is 0 where either bin is empty and cannot cancel.
/// With `cross` a product this is an inner product of features.
/// Each term also states `cycles`, a rough cost of one bin of one pair in double under AVX2.
struct OverlapTerm {
  static constexpr int planes = 1;
  /// The sum of `cross` is multiplied by this.
  static constexpr double cross_weight = 1;
  /// Whether float rows may be computed in float.
  static constexpr bool allows_float32 = true;
  /// Whether `cross` is the product of the first planes, so that dense rows are a matrix product.
  static constexpr bool is_product = false;

  template <class V>
  GENKERN_INLINE Bin<V, 1> prepare(V p) const {
    return {p};
  }
};

/// A sum of `exact(p, q)`, which equals `alone(p) + alone(q) + cross_weight * cross(p, q)`.
/// That split is faster, and lets sparse rows visit shared bins only, but it cancels. So a result
/// that is small beside the rows' summed `magnitude` is computed again from `exact`, at
/// `exact_cycles`.
struct DistanceTerm : OverlapTerm {
  /// False where `exact` is as cheap as `cross`, so that dense rows need no split.
  static constexpr bool split_dense = true;
  /// Whether `magnitude` of the first row alone bounds the rounding error.
  static constexpr bool directed = false;
  /// Whether `cross` has one sign, so that no partial sum of it exceeds the whole.
  static constexpr bool cross_keeps_sign = false;

  /// Calls `sum` on each function whose separate sums add up to the exact value.
  template <class Self, class Sum>
  static void exact_parts(const Self& self, const Sum& sum) {
    sum([&self](const auto& p, const auto& q) GENKERN_INLINE_LAMBDA { return self.exact(p, q); });
  }
};

/// A cheap distance in which an unshared bin counts for its first plane.
struct MassSplitTerm : DistanceTerm {
  static constexpr bool split_dense = false;

  template <class P>
  GENKERN_INLINE auto alone(const P& p) const {
    return p[0];
  }

  template <class P>
  GENKERN_INLINE auto magnitude(const P& p) const {
    return p[0];
  }
};

/// A squared distance between first planes, split into norms and an inner product.
struct InnerProductSplitTerm : DistanceTerm {
  static constexpr double cycles = 0.13;
  static constexpr double cross_weight = -2;
  static constexpr bool is_product = true;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return p[0] * q[0];
  }

  template <class P>
  GENKERN_INLINE auto alone(const P& p) const {
    return p[0] * p[0];
  }

  template <class P>
  GENKERN_INLINE auto magnitude(const P& p) const {
    return alone(p);
  }
};

template <class Term>
inline constexpr bool is_distance = std::is_base_of_v<DistanceTerm, Term>;

/// Forwards to `cross`, including the overload for two bins at once that a term may offer.
template <class Term>
struct Cross {
  Term term;

  template <class... Bins>
  GENKERN_INLINE auto operator()(const Bins&... bins) const -> decltype(term.cross(bins...)) {
    return term.cross(bins...);
  }
};

template <class Term>
Cross<Term> cross_of(const Term& term) {
  return {term};
}

/// A split sum below this is not trusted. `roundings` bounds its error in units of
/// epsilon * magnitude, and the promised relative error is 1e-10 in double and 1e-3 in float.
template <class T>
double trust_threshold(double magnitude, double roundings) {
  constexpr double promised = is_float32<T> ? 1e-3 : 1e-10;
  constexpr double underflow = is_float32<T> ? 1e-25 : 1e-280;
  return magnitude * roundings * (static_cast<double>(Limits<T>::epsilon()) / promised) + underflow;
}

}  // namespace genkern::detail
