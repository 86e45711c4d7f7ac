// A power of the determinant of two samples' pooled second moments.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/model_records.hpp"
#include "genkern/distribution/detail/pooled_determinant.hpp"

namespace genkern {
namespace detail {

inline bool is_whole(double value) {
  return value >= 0 && std::abs(value - std::round(value)) < 1e-12;
}

inline Guarantee positive_valued_if(bool condition) {
  return {proved(condition, Definiteness::positive), true, true};
}

/// Stands for the points' own inner product.
struct NoBase {};

inline PairsPtr log_pooled_variance(NoBase, const Sequences& x, const Sequences& y, double eta,
                                    const Request& request) {
  require_nonnegative("eta", eta);
  const Index d = shared_dimension(x, y);
  const auto [left, right] = records_of_both(x, y, [&](const Sequences& sets, const char* name) {
    RowMatrix records = RowMatrix::Zero(sets.size(), d + triangle(d) + 1);
    for (Index i = 0; i < sets.size(); ++i) {
      const Gaussian fitted = Gaussian::fit(sets.frames(i), eta);
      if (!is_covariance(fitted.covariance))
        fail("sample ", i, " of ", name, " has a singular covariance; raise eta");
      write_packed(fitted.covariance / 2, write_packed(fitted.mean, &records(i, 0)));
    }
    return records;
  });
  return affine_of(log_generalized_variance(left, right, request, d), 1,
                   eta > 0 ? -static_cast<double>(d) * std::log(eta) : 0);
}

template <class Base>
PairsPtr log_pooled_variance(const Base& base, const Sequences& x, const Sequences& y, double eta,
                             const Request& request) {
  require_positive("eta", eta);
  if (!base.guarantee().positive()) fail("base must be known to be positive definite");
  const Index d = shared_dimension(x, y);
  const Request all{request.execution, false};
  const auto between = [&](const Sequences& left, const Sequences& right) {
    using Points = Eigen::Map<const RowMatrix>;
    return base.pairs(Points(left.frame(0, 0), left.total_length(), d),
                      Points(right.frame(0, 0), right.total_length(), d), all);
  };
  const auto scaled = [&](const Sequences& sets) {
    std::vector<Index> offsets{0};
    std::vector<double> scales;
    for (Index i = 0; i < sets.size(); ++i) {
      const Index count = sets.length(i);
      offsets.push_back(offsets.back() + count);
      scales.insert(scales.end(), count, 1 / std::sqrt(2 * eta * static_cast<double>(count)));
    }
    return scaled_sets(between(sets, sets), offsets, scales, all);
  };
  const ScaledSetsPtr left = scaled(x);
  return pooled_log_determinant(between(x, y), left, &x == &y ? left : scaled(y), request, true);
}

}  // namespace detail

/// det(I + C / eta)^-beta, with C the covariance of two point sets' equal mixture, in the feature
/// space of `base` if one is given. At eta = 0 it is det(C)^-beta. Positive definite if 2 beta is
/// whole (Cuturi, Fukumizu and Vert 2005).
template <class Base = detail::NoBase>
struct InverseGeneralizedVarianceKernel {
  double eta = 1;
  double beta = 0.5;
  Base base = {};
  bool normalize = true;

  Guarantee guarantee() const {
    return detail::positive_valued_if(detail::is_whole(2 * beta) && beta > 0.25);
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("beta", beta);
    const auto logs = [&](const SequencesPtr& a, const SequencesPtr& b, const Request& part) {
      return affine_of(log_pooled_variance(base, *a, *b, eta, part), -beta, 0);
    };
    const auto [left, right] = frames_of_both(x, y);
    return from_logs(logs, left, right, normalize, request);
  }
};

InverseGeneralizedVarianceKernel(double = 1, double = 0.5) -> InverseGeneralizedVarianceKernel<>;
template <class Base, class... Parameters>
InverseGeneralizedVarianceKernel(double, double, Base, Parameters...)
    -> InverseGeneralizedVarianceKernel<Base>;

}  // namespace genkern
