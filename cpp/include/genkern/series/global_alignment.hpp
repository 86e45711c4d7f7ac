#pragma once

#include <cmath>
#include <optional>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/series/detail/alignment_rules.hpp"

namespace genkern {
namespace detail {

/// A step of an alignment weighs g / (2 - g), which is what makes the sum positive definite.
struct GlobalAlignmentRule : SumOfAlignments<GlobalAlignmentRule> {
  double band_cost(double share) const { return -std::log1p(-share) / rate; }

  static GENKERN_INLINE Doubles factor(Doubles scaled, Doubles g) { return scaled / (2 - g); }
};

inline PairsPtr log_global_alignment(const SequencesPtr& x, const SequencesPtr& y,
                                     const Request& request, double sigma,
                                     std::optional<Index> band) {
  if (!(sigma >= 1e-150 && sigma <= 1e150))
    fail("sigma must be from 1e-150 to 1e150, got ", sigma, "; rescale the series");
  return warping_pairs(GlobalAlignmentRule{{0.5 / (sigma * sigma)}}, x, y, band, request);
}

}  // namespace detail

/// The summed weights of all monotone alignments of two series. Positive definite (Cuturi, Vert,
/// Birkenes and Matsui 2007; Cuturi 2011). A first `sigma` is the median distance between frames
/// times the root of the median length. A band aligns only steps that are less than `band` apart.
struct GlobalAlignmentKernel {
  double sigma = 1;
  std::optional<Index> band = {};
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto [left, right] = detail::frames_of_both(x, y, Missing::padding);
    const auto logs = [&](const SequencesPtr& a, const SequencesPtr& b, const Request& part) {
      return detail::log_global_alignment(a, b, part, sigma, band);
    };
    return detail::from_logs(logs, left, right, normalize, request);
  }
};

}  // namespace genkern
