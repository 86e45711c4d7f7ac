#pragma once

#include "genkern/algebra/from_logs.hpp"
#include "genkern/sequence/detail/marginalization_pairs.hpp"

namespace genkern {

/// The sum over hidden paths h of P(h) p(x | h) p(y | h) (Shawe-Taylor and Cristianini 2004).
/// Positive definite.
struct MarginalizationKernel {
  HiddenMarkovModel::Ptr model;
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  PairsPtr pairs(const SequencesPtr& x, const SequencesPtr& y, const Request& request) const {
    detail::require_present(model, x, y);
    const auto left = detail::emit(model, x, normalize, request);
    const auto right = x == y ? left : detail::emit(model, y, normalize, request);
    return detail::from_logs(detail::log_marginalization, left, right, normalize, request);
  }
};

}  // namespace genkern
