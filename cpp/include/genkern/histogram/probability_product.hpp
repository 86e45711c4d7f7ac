#pragma once

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

/// The inner product of p^rho, taking 0^0 as 0.
struct PowerProductTerm : OverlapTerm {
  static constexpr double cycles = 0.13;
  double rho = 1;

  template <class V>
  GENKERN_INLINE Bin<V, 1> prepare(V p) const {
    if (rho == 1) return {p};
    if (rho == 0.5) return {sqrt(p)};
    if (rho == 0) return {p > 0 ? splat<V>(1) : V{}};
    if constexpr (is_float32<V>) {
      float values[lanes<float>];
      store(values, p);
      for (int first = 0; first < lanes<float>; first += lanes<double>) {
        const Doubles powers = pow(load_as<double>(values + first), rho);
        for (int l = 0; l < lanes<double>; ++l)
          values[first + l] = static_cast<float>(lane(powers, l));
      }
      return {load(values)};
    } else {
      return {pow(p, rho)};
    }
  }

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return p[0] * q[0];
  }
};

inline PairsPtr power_product(const RowsPtr& x, const RowsPtr& y, const Request& request,
                              double rho) {
  require_nonnegative("rho", rho);
  PowerProductTerm term;
  term.rho = rho;
  // Powers above 1 soon leave the range of a float.
  const PairsPtr sums = per_bin_pairs(term, term, x, y, request, rho <= 1);
  const bool at_most_one = x->domain() == Domain::histogram && rho >= 0.5;
  return at_most_one ? clamp_of(sums, 0, 1) : sums;
}

}  // namespace detail

/// The sum of (p q)^rho for rho > 0 (Jebara, Kondor and Howard 2004). Positive definite.
struct ProbabilityProductKernel {
  double rho = 0.5;
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_definite; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    detail::require_positive("rho", rho);
    return detail::on_rows(detail::power_product, x, y, detail::domain_for(unit_mass), request,
                           rho);
  }
};

/// The sum of sqrt(p q). Positive definite.
struct BhattacharyyaKernel {
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_definite; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return ProbabilityProductKernel{0.5, unit_mass}.pairs(x, y, request);
  }
};

}  // namespace genkern
