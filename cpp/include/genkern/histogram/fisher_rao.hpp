#pragma once

#include "genkern/histogram/hellinger.hpp"

namespace genkern {
namespace detail {

/// 2 arccos B would lose half the digits for nearly equal rows.
inline PairsPtr arc_of(const PairsPtr& hellinger) {
  return transform(hellinger, [](Doubles h) GENKERN_INLINE_LAMBDA {
    return 4 * asin_of_root(minimum(splat<Doubles>(0.5), h * 0.25));
  });
}

inline PairsPtr fisher_rao(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  const PairsPtr hellinger = squared_hellinger(x, y, request);
  if (x->domain() == Domain::histogram) return arc_of(hellinger);
  return transform(hellinger, [](Doubles h) { return 2 * sqrt(h); });
}

inline PairsPtr fisher_rao_of_logits(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return arc_of(squared_hellinger_of_logits(x, y, request));
}

}  // namespace detail

/// The geodesic distance of the Fisher metric: 2 arccos(sum of sqrt(p q)) among histograms, and
/// 2 |sqrt(p) - sqrt(q)| among measures, where paths may leave the simplex. Negative definite.
using FisherRao = detail::RowDivergence<detail::fisher_rao, detail::fisher_rao_of_logits>;

}  // namespace genkern
