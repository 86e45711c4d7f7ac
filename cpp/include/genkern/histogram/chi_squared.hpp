#pragma once

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"
#include "genkern/histogram/detail/spiral.hpp"

namespace genkern {
namespace detail {

/// p q / (p + q), in an order that neither overflows nor underflows early.
template <class V>
GENKERN_INLINE V half_harmonic_mean(V p, V q) {
  return minimum(p, q) * fraction_of(maximum(p, q), p + q);
}

struct ChiSquaredTerm : MassSplitTerm {
  static constexpr double cycles = 1.1;
  static constexpr double exact_cycles = cycles;
  static constexpr double cross_weight = -4;

  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    const auto difference = p[0] - q[0];
    return difference * fraction_of(difference, p[0] + q[0]);
  }

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return half_harmonic_mean(p[0], q[0]);
  }
};

/// Divisions set the pace in double, so two bins share one. The products that this takes are safe
/// between about 1e-75 and 1e90; past either end `exact` takes over.
struct PairedChiSquaredTerm : ChiSquaredTerm {
  static constexpr double cycles = 0.7;
  static constexpr double cross_weight = 1;
  static constexpr bool split_dense = true;
  static constexpr bool allows_float32 = false;
  using P = Bin<Doubles, 1>;

  GENKERN_INLINE Doubles cross(const P& p, const P& q) const { return exact(p, q); }

  GENKERN_INLINE Doubles cross(const P& p, const P& q, const P& r, const P& s) const {
    const Doubles first = (p[0] + 1e-100) + q[0];
    const Doubles second = (r[0] + 1e-100) + s[0];
    const Doubles first_gap = p[0] - q[0];
    const Doubles second_gap = r[0] - s[0];
    const Doubles above =
        multiply_add(first_gap * first_gap, second, second_gap * second_gap * first);
    return quick_quotient(above, first * second);
  }

  GENKERN_INLINE Doubles alone(const P&) const { return Doubles{}; }
  GENKERN_INLINE Doubles magnitude(const P& p) const {
    return p[0] > 1e90 ? splat<Doubles>(not_a_number) : splat<Doubles>(1e-70);
  }
};

inline PairsPtr chi_squared(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const auto bounded = [&](const auto& term) {
    return with_spiral(per_bin_pairs(term, ChiSquaredTerm{}, x, y, request), chi_squared_spiral,
                       term.cycles, x, y, request);
  };
  return x->float32() && y->float32() ? bounded(ChiSquaredTerm{}) : bounded(PairedChiSquaredTerm{});
}

inline PairsPtr chi_squared_of_logits(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const LogitTerm term = [](Doubles root, Doubles log_ratio) -> Doubles {
    const Doubles gap = shortfall(log_ratio);
    return root * root * gap * gap / (2 - gap);
  };
  return on_logits(chi_squared, term, Sensitivity::quadratic, x, y, request);
}

}  // namespace detail

/// The sum of (p - q)^2 / (p + q). Negative definite.
using ChiSquared = detail::RowDivergence<detail::chi_squared, detail::chi_squared_of_logits>;

/// exp(-t chi^2). Infinitely divisible.
using ChiSquaredKernel = detail::RowExponential<detail::chi_squared>;

}  // namespace genkern
