#pragma once

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"
#include "genkern/histogram/detail/spiral.hpp"
#include "genkern/histogram/entropy.hpp"

namespace genkern {
namespace detail {

/// (p log p + q log q) / 2 - m log m with m = (p + q) / 2, at one logarithm a pair and bin.
struct JensenShannonTerm : DistanceTerm {
  static constexpr double cycles = 1.5;
  static constexpr double exact_cycles = 2;
  static constexpr double cross_weight = -ln2 / 2;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return xlog2x_of_sum(p[0], q[0]);
  }

  template <class V>
  GENKERN_INLINE V alone(const Bin<V, 1>& p) const {
    return p[0] * (log2_normal(p[0]) + 1) * splat<V>(ln2 / 2);
  }

  /// The constant covers the absolute error of `log2_quick`.
  template <class P>
  GENKERN_INLINE auto magnitude(const P& p) const {
    using V = typename P::value_type;
    return p[0] * (abs(log2_normal(p[0])) + splat<V>(is_float32<V> ? 1 : 16)) * splat<V>(ln2 / 2);
  }

  /// (p + q) / 4 times (1 + u) log(1 + u) + (1 - u) log(1 - u), with u = (p - q) / (p + q).
  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    const auto sum = p[0] + q[0];
    // Rounded here, since after a branch a compiler may or may not fuse it with the running sum.
    return multiply_add(sum, of_contrast((p[0] - q[0]) / sum), typename P::value_type{});
  }

  template <class V>
  static GENKERN_INLINE V of_contrast(V u) {
    const V u2 = maximum(u * u, V{});  // an empty bin's NaN becomes 0
    V value = u2 * series(u2);
    const auto distant = u2 > splat<V>(1.0 / 16);
    if (any(distant)) {
      u = abs(u);  // so that swapping the rows changes no bit
      const V binary = multiply_add(1 + u, log2_normal(1 + u), (1 - u) * log2_normal(1 - u));
      value = distant ? binary * splat<V>(ln2 / 4) : value;
    }
    return value;
  }

  /// That function over 4 u^2, fitted for u^2 <= 1/16.
  template <class V>
  static GENKERN_INLINE V series(V u2) {
    if constexpr (is_float32<V>) {
      return polynomial(u2, 1.0000002891718254 / 4, 0.1665835661409605 / 4,
                        0.07016801747970074 / 4);
    } else {
      return polynomial(u2, 1.0000000000000044 / 4, 0.16666666665958954 / 4,
                        0.06666666847374839 / 4, 0.03571411312293708 / 4, 0.022230041230897047 / 4,
                        0.014970996855727944 / 4, 0.013019127255336911 / 4);
    }
  }
};

/// The same, with p log p moved into `cross` so that unshared bins drop out.
struct SparseJensenShannonTerm : JensenShannonTerm {
  static constexpr int planes = 2;
  static constexpr bool cross_keeps_sign = true;
  using Planes = Bin<Doubles, 2>;

  GENKERN_INLINE Planes prepare(Doubles p) const { return {p, p * log2_normal(p)}; }
  GENKERN_INLINE Doubles cross(const Planes& p, const Planes& q) const {
    return JensenShannonTerm::cross(p, q) - (p[1] + q[1]);
  }
  GENKERN_INLINE Doubles alone(const Planes& p) const { return p[0] * (ln2 / 2); }
};

inline PairsPtr jensen_shannon(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return with_spiral(per_bin_pairs(JensenShannonTerm{}, SparseJensenShannonTerm{}, x, y, request),
                     jensen_shannon_spiral, JensenShannonTerm::cycles, x, y, request);
}

inline PairsPtr jensen_shannon_of_logits(const RowsPtr& x, const RowsPtr& y,
                                         const Request& request) {
  const LogitTerm term = [](Doubles root, Doubles log_ratio) -> Doubles {
    const Doubles gap = shortfall(log_ratio);
    return root * root * (2 - gap) * JensenShannonTerm::of_contrast(gap / (2 - gap));
  };
  return on_logits(jensen_shannon, term, Sensitivity::quadratic, x, y, request);
}

/// h((p + q) / 2)
inline PairsPtr midpoint_entropy(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const PairsPtr own =
      outer_sum(entropies(*x, request.execution), entropies(*y, request.execution), request);
  return sum_of(jensen_shannon(x, y, request), affine_of(own, 0.5, 0));
}

inline Guarantee midpoint_entropy_guarantee(bool unit_mass) {
  return {Definiteness::negative, true, unit_mass};
}

}  // namespace detail

/// h((p + q) / 2) - (h(p) + h(q)) / 2, with h the entropy in nats. Negative definite.
using JensenShannon =
    detail::RowDivergence<detail::jensen_shannon, detail::jensen_shannon_of_logits>;

/// exp(-t JS), or without `normalize` the semigroup kernel exp(-t h((p + q) / 2)) (Cuturi and Vert
/// 2005). Infinitely divisible.
struct JensenShannonKernel {
  double t = 1;
  bool unit_mass = true;
  bool normalize = true;

  Guarantee guarantee() const {
    using namespace detail;
    return closure::exponential(normalize ? hilbertian : midpoint_entropy_guarantee(unit_mass));
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    detail::require_positive("t", t);
    const auto engine = normalize ? detail::jensen_shannon : detail::midpoint_entropy;
    return detail::exp_of(detail::on_rows(engine, x, y, detail::domain_for(unit_mass), request),
                          -t);
  }
};

}  // namespace genkern
