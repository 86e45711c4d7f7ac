#pragma once

#include "genkern/sequence/detail/gaussian_emissions.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern {

/// A row of `variances` is a state's diagonal or, if `full`, its flattened covariance matrix.
inline HiddenMarkovModel::Ptr gaussian_hmm(const RowMatrix& start, const RowMatrix& transition,
                                           const RowMatrix& means, const RowMatrix& variances,
                                           bool full = false) {
  return std::make_shared<HiddenMarkovModel>(
      start, transition, std::make_shared<detail::GaussianEmissions>(means, variances, full));
}

}  // namespace genkern
