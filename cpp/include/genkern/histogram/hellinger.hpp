// Distances between the square roots of two histograms.
#pragma once

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

/// The root of p and what its rounding lost, so that roots subtract without cancelling.
template <class V>
GENKERN_INLINE Bin<V, 2> split_root(V p) {
  // What rounding takes from the square of a tiny root would itself underflow.
  constexpr double lift = is_float32<V> ? 0x1p32 : 0x1p64;
  const auto tiny = p < splat<V>(is_float32<V> ? 0x1p-70 : 0x1p-900);
  const V unit = tiny ? splat<V>(1 / lift) : splat<V>(1);
  p *= tiny ? splat<V>(lift * lift) : splat<V>(1);
  const V root = sqrt(p);
  constexpr int dropped = (Limits<V>::digits + 1) / 2;  // the rest squares exactly
  const V head = bit_cast<V>(bits(root) >> dropped << dropped);
  const V tail = root - head;
  const V lost = (((p - head * head) - 2 * head * tail) - tail * tail) / nonzero(2 * root);
  return {root * unit, lost * unit};
}

template <class P>
GENKERN_INLINE auto root_difference(const P& p, const P& q) {
  return (p[0] - q[0]) + (p[1] - q[1]);
}

struct SquaredHellingerTerm : InnerProductSplitTerm {
  static constexpr int planes = 2;
  static constexpr double exact_cycles = 0.3;

  template <class V>
  GENKERN_INLINE Bin<V, 2> prepare(V p) const {
    return split_root(p);
  }

  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    return root_difference(p, q) * root_difference(p, q);
  }
};

struct RootL1Term : MassSplitTerm {
  static constexpr int planes = 2;
  static constexpr double cycles = 0.4;
  static constexpr double exact_cycles = cycles;
  static constexpr double cross_weight = -2;

  template <class V>
  GENKERN_INLINE Bin<V, 2> prepare(V p) const {
    return split_root(p);
  }

  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    return abs(root_difference(p, q));
  }

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return minimum(p[0], q[0]);
  }
};

inline PairsPtr squared_hellinger(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(SquaredHellingerTerm{}, x, y, request);
}

inline PairsPtr root_l1(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(RootL1Term{}, x, y, request);
}

inline PairsPtr squared_hellinger_of_logits(const RowsPtr& x, const RowsPtr& y,
                                            const Request& request) {
  const LogitTerm term = [](Doubles root, Doubles log_ratio) -> Doubles {
    const Doubles difference = root * shortfall(log_ratio * 0.5);
    return difference * difference;
  };
  return on_logits(squared_hellinger, term, Sensitivity::quadratic, x, y, request);
}

inline PairsPtr root_l1_of_logits(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const LogitTerm term = [](Doubles root, Doubles log_ratio) -> Doubles {
    return root * shortfall(log_ratio * 0.5);
  };
  return on_logits(root_l1, term, Sensitivity::roots, x, y, request);
}

}  // namespace detail

/// The sum of (sqrt(p) - sqrt(q))^2, with no factor 1/2. Negative definite.
using SquaredHellinger =
    detail::RowDivergence<detail::squared_hellinger, detail::squared_hellinger_of_logits>;

/// The sum of |sqrt(p) - sqrt(q)|. Negative definite.
using RootL1 = detail::RowDivergence<detail::root_l1, detail::root_l1_of_logits>;

}  // namespace genkern
