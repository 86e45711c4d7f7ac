#pragma once

#include <optional>
#include <vector>

#include "genkern/algebra/diagonal.hpp"
#include "genkern/series/detail/alignment_rules.hpp"

namespace genkern {
namespace detail {

struct SoftAlignmentRule : SumOfAlignments<SoftAlignmentRule> {
  static double band_cost(double) { return 0; }
  static GENKERN_INLINE Doubles factor(Doubles scaled, Doubles) { return scaled; }
};

/// The least total cost of an alignment or, for gamma > 0, its soft minimum.
inline PairsPtr warping_cost(const SequencesPtr& x, const SequencesPtr& y, const Request& request,
                             double gamma, std::optional<Index> band) {
  if (gamma == 0) return warping_pairs(BestAlignmentRule{}, x, y, band, request);
  if (!(gamma >= 1e-100 && gamma <= 1e100))
    fail("gamma must be 0, or from 1e-100 to 1e100, got ", gamma);
  return affine_of(warping_pairs(SoftAlignmentRule{{1 / gamma}}, x, y, band, request), -gamma, 0);
}

inline Guarantee time_warping_guarantee(double gamma, std::optional<Index> band) {
  return {Definiteness::unknown, true, gamma == 0, Diagonal::zero, band.has_value()};
}

}  // namespace detail

/// The least sum of squared distances between frames over the monotone alignments of two series
/// (Sakoe and Chiba 1978). For gamma > 0 it is s(x, y) - s(x, x) / 2 - s(y, y) / 2, with s the soft
/// minimum (Blondel, Mensch and Vert 2021). A band aligns only steps that are less than `band`
/// apart, and the value is infinite if the lengths differ by that much.
struct TimeWarping {
  double gamma = 0;
  std::optional<Index> band = {};

  Guarantee guarantee() const { return detail::time_warping_guarantee(gamma, band); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto [left, right] = detail::frames_of_both(x, y, Missing::padding);
    PairsPtr costs = detail::warping_cost(left, right, request, gamma, band);
    if (gamma == 0) return costs;
    const auto own = [&](const SequencesPtr& series) {
      const Request matched{request.execution, true};
      return detail::values_of(detail::warping_cost(series, series, matched, gamma, band), request);
    };
    const std::vector<double> first = own(left);
    const PairsPtr doubled =
        detail::squared_distance_of(costs, first, left == right ? first : own(right), request);
    return detail::affine_of(doubled, -0.5, 0);
  }
};

}  // namespace genkern
