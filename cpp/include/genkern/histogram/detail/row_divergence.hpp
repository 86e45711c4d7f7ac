#pragma once

#include "genkern/algebra/exponential.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/definiteness.hpp"
#include "genkern/histogram/detail/logits.hpp"

namespace genkern::detail {

inline Domain domain_for(bool unit_mass, bool logits, double smoothing = 0) {
  if (!logits) return domain_for(unit_mass);
  if (!unit_mass) fail("logits stand for their softmax, which sums to 1; leave unit_mass true");
  if (smoothing != 0) fail("smoothing is a pseudocount, and logits have no counts; leave it at 0");
  return Domain::logits;
}

/// Reads both arguments in a domain and hands them to `engine(x, y, request, parameters...)`.
template <class Engine, class X, class Y, class... Parameters>
PairsPtr on_rows(const Engine& engine, const X& x, const Y& y, Domain domain,
                 const Request& request, const Parameters&... parameters) {
  const auto [left, right] = as_rows(x, y, domain, request);
  return engine(left, right, request, parameters...);
}

/// A negative definite divergence between histograms or measures, with no other parameter.
template <RowEngine engine, RowEngine logit_engine = nullptr>
struct RowDivergence {
  bool unit_mass = true;
  /// Whether the rows are logits or log-probabilities, with minus infinity in masked bins.
  bool logits = false;

  Guarantee guarantee() const { return feeling_unused_bins(hilbertian, logits); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const RowEngine chosen = logits ? logit_engine : engine;
    if (!chosen) fail("this divergence takes no logits");
    return on_rows(chosen, x, y, domain_for(unit_mass, logits), request);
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
