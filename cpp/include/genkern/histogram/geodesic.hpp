// Kernels of the angle A between the roots of two histograms, which is half of FisherRao.
#pragma once

#include "genkern/algebra/arithmetic.hpp"
#include "genkern/algebra/defined_by.hpp"
#include "genkern/histogram/fisher_rao.hpp"

namespace genkern {
namespace detail {

/// Among measures it is a squared Euclidean distance, and so negative definite.
struct SquaredFisherRao {
  bool unit_mass;

  Guarantee guarantee() const { return unit_mass ? closure::power(hilbertian, 2) : hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    if (unit_mass) return power_of(FisherRao{}.pairs(x, y, request), 2);
    return affine_of(SquaredHellinger{false}.pairs(x, y, request), 4, 0);
  }
};

}  // namespace detail

/// exp(-t A) (Zhang, Chen and Lee 2005). Infinitely divisible.
struct GeodesicKernel {
  double t = 1;
  bool unit_mass = true;

  auto expression() const { return Exponential{0.5 * FisherRao{unit_mass}, t}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

/// -2 A. Conditionally positive definite.
struct NegativeGeodesicKernel {
  bool unit_mass = true;

  auto expression() const { return -FisherRao{unit_mass}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

/// exp(-A^2 / t), the heat kernel's leading term, and unless `normalize` its factor (4 pi t)^(-d /
/// 2) in d dimensions (Lafferty and Lebanon 2005). Infinitely divisible on measures, but not
/// positive definite on histograms.
struct HeatKernel {
  double t = 1;
  bool unit_mass = true;
  bool normalize = true;

  /// Without the factor.
  auto expression() const {
    detail::require_positive("t", t);
    return Exponential{detail::SquaredFisherRao{unit_mass}, 0.25 / t};
  }

  Guarantee guarantee() const {
    return detail::closure::heat(expression().divergence.guarantee(), normalize);
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const Index dimension = normalize ? 0 : detail::columns_of(x) - unit_mass;
    return detail::heat_of(expression().divergence.pairs(x, y, request), t, dimension);
  }
};

}  // namespace genkern
