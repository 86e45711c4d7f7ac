#pragma once

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

struct TotalVariationTerm : MassSplitTerm {
  static constexpr double cycles = 0.25;
  static constexpr double exact_cycles = cycles;
  static constexpr double cross_weight = -2;

  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    return abs(p[0] - q[0]);
  }

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return minimum(p[0], q[0]);
  }
};

inline PairsPtr total_variation(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(TotalVariationTerm{}, x, y, request);
}

inline PairsPtr total_variation_of_logits(const RowsPtr& x, const RowsPtr& y,
                                          const Request& request) {
  const LogitTerm term = [](Doubles root, Doubles log_ratio) -> Doubles {
    return root * root * shortfall(log_ratio);
  };
  return on_logits(total_variation, term, Sensitivity::linear, x, y, request);
}

}  // namespace detail

/// The sum of |p - q|, with no factor 1/2. Negative definite.
using TotalVariation =
    detail::RowDivergence<detail::total_variation, detail::total_variation_of_logits>;

}  // namespace genkern
