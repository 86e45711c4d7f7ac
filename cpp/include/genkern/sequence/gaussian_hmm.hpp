#pragma once

#include "genkern/data/covariance.hpp"
#include "genkern/sequence/detail/gaussian_emissions.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern {

/// A row of `variances` is a state's diagonal or, if `full`, its flattened covariance matrix.
inline HiddenMarkovModel::Ptr gaussian_hmm(const RowMatrix& start, const RowMatrix& transition,
                                           const RowMatrix& means, const RowMatrix& variances,
                                           bool full = false) {
  const auto emissions = std::make_shared<detail::GaussianEmissions>(means, variances, full);
  const Index d = means.cols();
  for (Index s = 0; full && s < means.rows(); ++s) {
    if (detail::is_singular(Eigen::Map<const RowMatrix>(&variances(s, 0), d, d), true)) {
      detail::fail("the variances of state ", s,
                   " are singular, to the precision of their entries; ", "add a floor to them");
    }
  }
  return std::make_shared<HiddenMarkovModel>(start, transition, emissions);
}

}  // namespace genkern
