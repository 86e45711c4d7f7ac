#pragma once

#include "genkern/algebra/closure.hpp"
#include "genkern/algebra/maps.hpp"

namespace genkern {
namespace detail {

/// (4 pi t)^(-dimension / 2) exp(-squared_distances / (4 t))
inline PairsPtr heat_of(const PairsPtr& squared_distances, double t, Index dimension) {
  require_positive("t", t);
  const double log_factor = -0.5 * static_cast<double>(dimension) * std::log(4 * pi * t);
  return exp_of(affine_of(squared_distances, -0.25 / t, log_factor), 1);
}

}  // namespace detail

/// exp(-t psi) for t > 0; infinitely divisible if psi is negative definite.
template <class Divergence>
struct Exponential {
  Divergence divergence;
  double t = 1;

  Guarantee guarantee() const { return detail::closure::exponential(divergence.guarantee()); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    detail::require_positive("t", t);
    return detail::exp_of(divergence.pairs(x, y, request), -t);
  }
};

template <class Divergence, class... Parameters>
Exponential(Divergence, Parameters...) -> Exponential<Divergence>;

}  // namespace genkern
