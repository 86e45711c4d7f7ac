#pragma once

#include <vector>

#include "genkern/algebra/defined_by.hpp"
#include "genkern/algebra/exponential.hpp"
#include "genkern/distribution/detail/between_models.hpp"
#include "genkern/distribution/detail/model_lists.hpp"

namespace genkern {

/// KL(p, q) between members of one exponential family, with p from X. `symmetric` adds the other
/// direction. It is not negative definite.
struct DistributionKullbackLeibler {
  bool symmetric = false;

  Guarantee guarantee() const { return detail::distribution_divergence_guarantee(symmetric); }

  PairsPtr pairs(const std::vector<Gaussian>& x, const std::vector<Gaussian>& y,
                 const Request& request) const {
    return pairs<Gaussian>(x, y, request);
  }

  template <class Model>
  PairsPtr pairs(const std::vector<Model>& x, const std::vector<Model>& y,
                 const Request& request) const {
    const auto [left, right] = detail::distributions_of(x, y, true, "sample", request);
    return detail::distribution_divergence(left, right, request, symmetric);
  }
};

/// exp(-t (KL(p, q) + KL(q, p))). Not positive definite (Moreno, Ho and Vasconcelos 2003).
struct DistributionKullbackLeiblerKernel {
  double t = 1;

  auto expression() const { return Exponential{DistributionKullbackLeibler{true}, t}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

}  // namespace genkern
