// Ratios of what two rows share to what they have together.
#pragma once

#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/histogram/additive.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern {
namespace detail {

/// size(x, i) + size(y, j)
template <class Size>
PairsPtr joint_sizes(const Rows& x, const Rows& y, const Request& request, const Size& size) {
  const auto sizes = [&](const Rows& rows) {
    std::vector<double> values(rows.size());
    for (Index i = 0; i < rows.size(); ++i) values[i] = static_cast<double>(size(rows, i));
    return values;
  };
  return outer_sum(sizes(x), sizes(y), request);
}

inline PairsPtr joint_masses(const Rows& x, const Rows& y, const Request& request) {
  return joint_sizes(x, y, request, [](const Rows& rows, Index i) {
    return rows.domain() == Domain::histogram ? 1 : rows.mass(i);
  });
}

/// For 0 <= part <= whole. What is within `rounding` of the whole is 1, and 0 / 0 is `empty`.
GENKERN_INLINE Doubles share_of(Doubles part, Doubles whole, double rounding, double empty) {
  const Doubles share = part >= (1 - rounding) * whole ? splat<Doubles>(1) : part / whole;
  return whole > 0 ? share : splat<Doubles>(empty);
}

inline double rounding_of(const Rows& x, const Rows& y) {
  return x.float32() && y.float32() ? 1e-5 : 1e-13;
}

/// Sum |p - q| / sum (p + q), from those two sums.
inline PairsPtr over_both(PairsPtr gaps, PairsPtr masses, double rounding) {
  return combine(std::move(gaps), std::move(masses),
                 [=](Doubles gap, Doubles mass) { return share_of(gap, mass, rounding, 0); });
}

/// Sum |p - q| / sum max(p, q), from the same two.
inline PairsPtr over_larger(PairsPtr gaps, PairsPtr masses, double rounding) {
  return combine(std::move(gaps), std::move(masses), [=](Doubles gap, Doubles mass) {
    return share_of(gap, 0.5 * (mass + gap), rounding, 0);
  });
}

inline PairsPtr bray_curtis(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return over_both(total_variation(x, y, request), joint_masses(*x, *y, request),
                   rounding_of(*x, *y));
}

inline PairsPtr min_max(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return combine(intersection(x, y, request), joint_masses(*x, *y, request),
                 [rounding = rounding_of(*x, *y)](Doubles shared, Doubles mass) {
                   return share_of(shared, mass - shared, rounding, 1);
                 });
}

/// 2 - 2 min_max, without cancellation.
inline PairsPtr min_max_distance(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const PairsPtr gaps = total_variation(x, y, request);
  return affine_of(over_larger(gaps, joint_masses(*x, *y, request), rounding_of(*x, *y)), 2, 0);
}

inline PairsPtr jaccard(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const auto filled = [](const Rows& rows, Index i) { return rows.nonzeros(i); };
  return combine(power_product(x, y, request, 0), joint_sizes(*x, *y, request, filled),
                 [](Doubles shared, Doubles both) {
                   return share_of(both - 2 * shared, both - shared, 0, 0);
                 });
}

}  // namespace detail

/// The sum of |p - q| over the sum of p + q (Bray and Curtis 1957). Negative definite.
struct BrayCurtis {
  bool unit_mass = false;

  Guarantee guarantee() const { return detail::hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::bray_curtis, x, y, detail::domain_for(unit_mass), request);
  }
};

/// The share of the bins in either row that only one has (Jaccard 1912). Negative definite.
struct Jaccard {
  Guarantee guarantee() const { return detail::hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::jaccard, x, y, detail::Domain::measure, request);
  }
};

/// The sum of min(p, q) over the sum of max(p, q) (Swamidass et al. 2005). Positive definite.
struct MinMaxKernel {
  bool unit_mass = false;

  Guarantee guarantee() const { return {Definiteness::positive, true, true, Diagonal::one}; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::min_max, x, y, detail::domain_for(unit_mass), request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::min_max_distance, x, y, detail::domain_for(unit_mass), request);
  }
};

}  // namespace genkern
