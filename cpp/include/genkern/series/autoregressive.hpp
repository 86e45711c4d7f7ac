#pragma once

#include <optional>

#include "genkern/distribution/generalized_variance.hpp"
#include "genkern/series/detail/autoregressive.hpp"

namespace genkern {
namespace detail {

inline Guarantee autoregressive_guarantee(double t, double alpha) {
  return positive_valued_if(is_whole(2 * t * alpha) && is_whole(2 * t * (1 - alpha)) && t > 0.25);
}

}  // namespace detail

/// Two series' likelihood, averaged over vector autoregressions. Positive definite if 2 t alpha and
/// 2 t (1 - alpha) are whole (Cuturi and Doucet 2011). Standardise the series first.
struct AutoregressiveKernel {
  Index order = 1;
  double t = 1;
  double alpha = 0.5;
  bool normalize = true;
  /// Whether to work with matrices as large as the series are long, rather than as they are wide.
  /// By default each series takes the cheaper form.
  std::optional<bool> dual = {};

  Guarantee guarantee() const { return detail::autoregressive_guarantee(t, alpha); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("t", t);
    require_nonnegative("alpha", alpha);
    const auto [first, second] = frames_of_both(x, y, Missing::padding);
    const Index d = shared_dimension(*first, *second);
    const auto [left, right] =
        for_both(first, second, [&](const SequencesPtr& series, const char* name) {
          return lagged_series(series, order, d, dual, name, request);
        });
    const auto logs = [&](const LaggedSeriesPtr& a, const LaggedSeriesPtr& b, const Request& part) {
      return affine_of(autoregressive_exponent(a, b, part, alpha), -t, 0);
    };
    return from_logs(logs, left, right, normalize, request);
  }
};

}  // namespace genkern
