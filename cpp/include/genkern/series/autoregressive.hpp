#pragma once

#include "genkern/distribution/generalized_variance.hpp"
#include "genkern/series/detail/autoregressive.hpp"

namespace genkern {

/// Two series' likelihood, averaged over vector autoregressions. Positive definite if 2 t alpha and
/// 2 t (1 - alpha) are whole (Cuturi and Doucet 2011). Standardise the series first.
struct AutoregressiveKernel {
  Index order = 1;
  double t = 1;
  double alpha = 0.5;
  bool normalize = true;

  Guarantee guarantee() const {
    using namespace detail;
    return positive_valued_if(is_whole(2 * t * alpha) && is_whole(2 * t * (1 - alpha)) && t > 0.25);
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    if (order < 1 || order > (Index{1} << 24)) fail("order must be from 1 to 2^24, got ", order);
    require_positive("t", t);
    require_nonnegative("alpha", alpha);
    const auto [first, second] = frames_of_both(x, y);
    const Index d = shared_dimension(*first, *second);
    check_dimension(order * d);
    const auto [left, right] = records_of_both(
        *first, *second,
        [&](const Sequences& series, const char* name) { return second_moments(series, d, name); });
    const auto logs = [&](const RecordsPtr& a, const RecordsPtr& b, const Request& part) {
      return affine_of(autoregressive_exponent(a, b, part, order * d, d, alpha), -t, 0);
    };
    return from_logs(logs, left, right, normalize, request);
  }

 private:
  RowMatrix second_moments(const Sequences& series, Index d, const char* name) const {
    for (Index i = 0; i < series.size(); ++i) {
      if (series.length(i) > order) continue;
      detail::fail("sample ", i, " of ", name, " has ", series.length(i), " steps, but must be ",
                   "longer than the order, ", order, "; lower the order or drop it");
    }
    const Index size = (order + 1) * d;
    RowMatrix records(series.size(), detail::triangle(size));
    for (Index i = 0; i < series.size(); ++i) {
      const Index steps = series.length(i) - order;
      RowMatrix windows(steps, size);  // the lags, then the response
      for (Index lag = 0; lag <= order; ++lag)
        windows.middleCols(lag * d, d) = series.frames(i).middleRows(lag, steps);
      Eigen::MatrixXd share = windows.transpose() * windows / static_cast<double>(2 * steps);
      share.diagonal().array() += 0.5;
      detail::write_packed(share, &records(i, 0));
    }
    return records;
  }
};

}  // namespace genkern
