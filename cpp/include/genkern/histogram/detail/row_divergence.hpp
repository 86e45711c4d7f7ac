#pragma once

#include "genkern/algebra/exponential.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/definiteness.hpp"

namespace genkern::detail {

using RowEngine = PairsPtr (*)(const RowsPtr&, const RowsPtr&, const Request&);

/// Reads both arguments in a domain and hands them to `engine(x, y, request, parameters...)`.
template <class Engine, class X, class Y, class... Parameters>
PairsPtr on_rows(const Engine& engine, const X& x, const Y& y, Domain domain,
                 const Request& request, const Parameters&... parameters) {
  const auto [left, right] = as_rows(x, y, domain, request);
  return engine(left, right, request, parameters...);
}

/// A negative definite divergence between histograms or measures, with no other parameter.
template <RowEngine engine>
struct RowDivergence {
  bool unit_mass = true;

  Guarantee guarantee() const { return hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return on_rows(engine, x, y, domain_for(unit_mass), request);
  }
};

/// exp(-t psi) for such a divergence.
template <RowEngine engine>
struct RowExponential {
  double t = 1;
  bool unit_mass = true;

  Guarantee guarantee() const { return closure::exponential(hilbertian); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return Exponential{RowDivergence<engine>{unit_mass}, t}.pairs(x, y, request);
  }
};

}  // namespace genkern::detail
