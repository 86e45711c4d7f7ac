// Bhattacharyya kernels between multinomials, which are powers of the one-trial affinity B.
#pragma once

#include <string>
#include <vector>

#include "genkern/histogram/hellinger.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern {

enum class Lengths { geometric, poisson };

namespace detail {

/// 1 - B. On histograms it is half of H2, which does not cancel for nearly equal rows.
inline PairsPtr affinity_deficit(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  if (x->domain() != Domain::histogram) return affine_of(power_product(x, y, request, 0.5), -1, 1);
  return clamp_of(affine_of(squared_hellinger(x, y, request), 0.5, 0), 0, 1);
}

/// log B. Many trials amplify the rounding of B near 1, and make its small values irrelevant.
inline PairsPtr log_affinity(const RowsPtr& x, const RowsPtr& y, const Request& request,
                             bool amplified) {
  if (!amplified || x->domain() != Domain::histogram) {
    return log_of(power_product(x, y, request, 0.5));
  }
  return log1p_of(affine_of(affinity_deficit(x, y, request), -1, 0));
}

inline constexpr Index many_trials = 100;

/// The geometric series converges for all pairs if it does for each sample against itself.
inline void check_series(const RowsPtr& rows, double rate, const std::string& name) {
  if (rows->domain() == Domain::histogram) return;
  const std::vector<double> masses = rows->masses();
  for (std::size_t i = 0; i < masses.size(); ++i) {
    if (rate * masses[i] >= 1) {
      fail("row ", i, " of ", name, " has mass ", masses[i],
           ", so the sum over lengths diverges; choose a rate below 1 / mass, or use unit_mass");
    }
  }
}

}  // namespace detail

/// B^n_trials. Positive definite.
struct MultinomialKernel {
  Index n_trials = 1;
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("n_trials", static_cast<double>(n_trials));
    return exp_of(
        on_rows(log_affinity, x, y, domain_for(unit_mass), request, n_trials >= many_trials),
        static_cast<double>(n_trials));
  }
};

/// B^N summed over lengths N: 1 / (1 - rate B) for geometric weights with rate < 1, and
/// exp(rate (B - 1)) for Poisson weights. Infinitely divisible.
struct MultinomialSumKernel {
  Lengths lengths = Lengths::geometric;
  double rate = 0.5;
  bool unit_mass = true;

  Guarantee guarantee() const { return {Definiteness::infinitely_divisible, true, true}; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("rate", rate);
    const auto [left, right] = as_rows(x, y, domain_for(unit_mass), request);
    const PairsPtr deficit = affinity_deficit(left, right, request);
    if (lengths == Lengths::poisson) return exp_of(deficit, -rate);
    if (rate >= 1) fail("rate must be below 1 for geometric lengths, got ", rate);
    check_series(left, rate, "X");
    check_series(right, rate, "Y");
    return power_of(affine_of(deficit, rate, 1 - rate), -1);
  }
};

}  // namespace genkern
