#pragma once

#include <vector>

#include "genkern/algebra/defined_by.hpp"
#include "genkern/algebra/exponential.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/model_records.hpp"

namespace genkern {

/// KL(p, q) between members of one exponential family, with p from X. `symmetric` adds the other
/// direction. It is not negative definite.
struct DistributionKullbackLeibler {
  bool symmetric = false;

  Guarantee guarantee() const {
    return {Definiteness::unknown, symmetric, true, Diagonal::zero, true};
  }

  PairsPtr pairs(const std::vector<Gaussian>& x, const std::vector<Gaussian>& y,
                 const Request& request) const {
    const detail::GaussianRecords both(x, y, true);
    return detail::gaussian_kullback_leibler(both.x, both.y, request, both.d, both.full, symmetric);
  }

  template <class Model>
  PairsPtr pairs(const std::vector<Model>& x, const std::vector<Model>& y,
                 const Request& request) const {
    const detail::FamilyRecords both(x, y);
    return detail::affine_of(detail::family_kullback_leibler(both.x, both.y, request, symmetric),
                             static_cast<double>(both.first.trials), 0);
  }
};

/// exp(-t (KL(p, q) + KL(q, p))). Not positive definite (Moreno, Ho and Vasconcelos 2003).
struct DistributionKullbackLeiblerKernel {
  double t = 1;

  auto expression() const { return Exponential{DistributionKullbackLeibler{true}, t}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

}  // namespace genkern
