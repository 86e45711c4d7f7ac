#pragma once

#include <cmath>

#include "genkern/histogram/additive.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern {
namespace detail {

/// ((p + q)^a - p^a - q^a) / (2^a (a - 1)) for a != 1, as two parts of one sign, so that it cancels
/// neither near a = 1 nor for very unequal bins.
struct JensenTsallisTerm : OverlapTerm {
  static constexpr int planes = 3;
  static constexpr double cycles = 6;
  static constexpr bool allows_float32 = false;
  double order = 2;
  using Planes = Bin<Doubles, 3>;

  GENKERN_INLINE Planes prepare(Doubles p) const {
    const Doubles logs = log(p);  // halving a subnormal p would round it
    return {p, p > 0 ? logs : Doubles{}, exp((logs - ln2) * order) / std::abs(order - 1)};
  }

  GENKERN_INLINE Doubles cross(const Planes& p, const Planes& q) const {
    const Doubles low = minimum(p[0], q[0]);
    const Doubles high = maximum(p[0], q[0]);
    const Doubles high_power = maximum(p[2], q[2]);
    const Doubles over_high = log1p_ratio(low, high);  // log((p + q) / high)
    const Doubles over_low = over_high + abs(p[1] - q[1]);
    const double distance = std::abs(order - 1);
    const Doubles high_part = -expm1(-distance * over_high);
    const Doubles low_part = -expm1(-distance * over_low);
    if (order < 1) return high_power * high_part + minimum(p[2], q[2]) * low_part;
    return high_power / (1 - high_part) * (high_part + fraction_of(low, high) * low_part);
  }
};

/// Past this order the kernel is far from definite, and its powers leave the range of a double.
inline constexpr double largest_tsallis_order = 10;

inline PairsPtr jensen_tsallis(const RowsPtr& x, const RowsPtr& y, const Request& request,
                               double order) {
  if (!(order >= 0 && order <= largest_tsallis_order)) {
    fail("order must be between 0 and ", largest_tsallis_order, ", got ", order);
  }
  if (order == 0) return power_product(x, y, request, 0);
  if (order == 1) return affine_of(additive_jensen_shannon(x, y, request), ln2, 0);
  if (order == 2) return affine_of(power_product(x, y, request, 1), 0.5, 0);
  JensenTsallisTerm term;
  term.order = order;
  return with_wide(per_bin_pairs(term, x, y, request), [=](const Execution&) {
    if (order > 1 && (has_extreme_powers(*x, order) || has_extreme_powers(*y, order))) {
      fail("the rows' powers of order ", order,
           " leave the range of float64, so the kernel cannot be normalised; multiply the data by "
           "a constant that brings it nearer 1");
    }
    return WideTiles{};
  });
}

inline PairsPtr weighted_jensen_tsallis(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                        double order) {
  PairsPtr plain = jensen_tsallis(x, y, request, order);
  if (order == 0) return plain;
  return combine(plain, outer_sum(x->masses(), y->masses(), request), [=](Doubles k, Doubles mass) {
    return mass > 0 ? k / pow(mass * 0.5, order) : Doubles{};
  });
}

inline Guarantee jensen_tsallis_guarantee(double order, bool weighted) {
  return {proved(order <= (weighted ? 1 : 2), Definiteness::positive), true, true};
}

}  // namespace detail

/// The sum of ((p + q)^a - p^a - q^a) / (2^a (a - 1)), with a the order (Martins et al. 2009);
/// positive definite for a <= 2. The weighted form compares measures, puts their total mass in
/// place of the 2, and is positive definite for a <= 1.
struct JensenTsallisKernel {
  double order = 1;
  bool weighted = false;
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::jensen_tsallis_guarantee(order, weighted); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(weighted ? detail::weighted_jensen_tsallis : detail::jensen_tsallis, x,
                           y, detail::domain_for(unit_mass && !weighted), request, order);
  }
};

}  // namespace genkern
