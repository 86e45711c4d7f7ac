#pragma once

#include "genkern/engine/term.hpp"

namespace genkern::detail {

enum class Direction { symmetric, directed_histograms, directed_measures };

/// p log(p / q), or (p - q) log(p / q) if symmetric.
template <Direction direction>
struct KullbackLeiblerTerm : DistanceTerm {
  static constexpr int planes = 2;
  static constexpr double cycles = 0.3;
  static constexpr double exact_cycles = 1.5;
  static constexpr bool directed = direction != Direction::symmetric;

  template <class V>
  GENKERN_INLINE Bin<V, 2> prepare(V p) const {
    return {p, log(p)};
  }

  /// The whole term, which is infinite where only one bin is empty.
  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    using V = typename P::value_type;
    const V weight = directed ? p[0] : p[0] - q[0];
    return weight * (weight != 0 ? p[1] - q[1] : V{});
  }

  template <class P>
  GENKERN_INLINE auto alone(const P&) const {
    return typename P::value_type{};
  }

  template <class P>
  GENKERN_INLINE auto magnitude(const P& p) const {
    using V = typename P::value_type;
    return p[0] > 0 ? p[0] * (abs(p[1]) + 1) : V{};
  }

  /// Directed terms leave out p - q, which is first order and cancels between the bins: it adds up
  /// to 0 on histograms. On measures it is left out of near bins only, and summed apart.
  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    using V = typename P::value_type;
    const V difference = p[0] - q[0];
    const V u = fraction_of(difference, p[0] + q[0]);
    const V rest = atanh_rest(u * u);  // log(p / q) = 2 u (1 + u^2 rest)
    V value = difference * u * (directed ? 1 + (u + u * u) * rest : 2 + 2 * u * u * rest);
    const auto distant = !is_near(p[0], q[0]);
    if (any(distant)) {
      V whole = cross(prepare(p[0]), prepare(q[0]));
      if (direction == Direction::directed_histograms) whole -= difference;
      value = distant ? whole : value;
    }
    return value;
  }

  template <class Self, class Sum>
  static void exact_parts(const Self& self, const Sum& sum) {
    if constexpr (direction == Direction::directed_measures) {
      sum([](const auto& p, const auto& q)
              GENKERN_INLINE_LAMBDA { return is_near(p[0], q[0]) ? p[0] - q[0] : p[0] * 0; });
    }
    DistanceTerm::exact_parts(self, sum);
  }

 private:
  template <class V>
  static GENKERN_INLINE auto is_near(V p, V q) {
    return 8 * abs(p - q) <= p + q;
  }

  template <class V>
  static GENKERN_INLINE V atanh_rest(V u2) {
    if constexpr (is_float32<V>) {
      return polynomial(u2, 1.0 / 3, 1.0 / 5, 1.0 / 7);
    } else {
      return polynomial(u2, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15);
    }
  }
};

}  // namespace genkern::detail
