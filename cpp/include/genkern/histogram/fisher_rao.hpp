#pragma once

#include "genkern/histogram/hellinger.hpp"

namespace genkern {
namespace detail {

inline PairsPtr fisher_rao(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const PairsPtr hellinger = squared_hellinger(x, y, request);
  if (x->domain() != Domain::histogram) {
    return transform(hellinger, [](Doubles h) { return 2 * sqrt(h); });
  }
  // 2 arccos B would lose half the digits for nearly equal rows.
  return transform(hellinger, [](Doubles h) GENKERN_INLINE_LAMBDA {
    return 4 * asin_of_root(minimum(splat<Doubles>(0.5), h * 0.25));
  });
}

}  // namespace detail

/// The geodesic distance of the Fisher metric: 2 arccos(sum of sqrt(p q)) among histograms, and
/// 2 |sqrt(p) - sqrt(q)| among measures, where paths may leave the simplex. Negative definite.
using FisherRao = detail::RowDivergence<detail::fisher_rao>;

}  // namespace genkern
