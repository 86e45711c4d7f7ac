// A power of the determinant of two samples' pooled second moments.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/pooled_determinant.hpp"
#include "genkern/distribution/detail/set_records.hpp"
#include "genkern/distribution/models.hpp"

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

inline Guarantee generalized_variance_guarantee(double beta) {
  return positive_valued_if(is_whole(2 * beta) && beta > 0.25);
}

inline PairsPtr inverse_variance(NoBase, const SequencesPtr& x, const SequencesPtr& y, double eta,
                                 double beta, bool normalize, const Request& request) {
  const Index d = shared_dimension(*x, *y);
  const auto [left, right] = for_both(x, y, [&](const SequencesPtr& sets, const char* name) {
    return variance_records(sets, {}, d, eta, name, request);
  });
  const auto logs = [&](const RecordsPtr& a, const RecordsPtr& b, const Request& part) {
    return affine_of(log_generalized_variance(a, b, part, d, eta), -beta, 0);
  };
  return from_logs(logs, left, right, normalize, request);
}

template <class Base>
PairsPtr inverse_variance(const Base& base, const SequencesPtr& x, const SequencesPtr& y,
                          double eta, double beta, bool normalize, const Request& request) {
  require_positive("eta", eta);
  if (!base.guarantee().positive()) fail("base must be known to be positive definite");
  const Index d = shared_dimension(*x, *y);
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
  const ScaledSetsPtr left = scaled(*x);
  const ScaledSetsPtr right = x == y ? left : scaled(*y);
  const auto logs = [&](const SequencesPtr& a, const SequencesPtr& b, const Request& part) {
    const PairsPtr pooled = pooled_log_determinant(between(*a, *b), a == x ? left : right,
                                                   b == x ? left : right, part, true);
    return affine_of(pooled, -beta, 0);
  };
  return from_logs(logs, x, y, normalize, request);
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

  Guarantee guarantee() const { return detail::generalized_variance_guarantee(beta); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("beta", beta);
    const auto [left, right] = frames_of_both(x, y);
    return inverse_variance(base, left, right, eta, beta, normalize, request);
  }
};

InverseGeneralizedVarianceKernel(double = 1, double = 0.5) -> InverseGeneralizedVarianceKernel<>;
template <class Base, class... Parameters>
InverseGeneralizedVarianceKernel(double, double, Base, Parameters...)
    -> InverseGeneralizedVarianceKernel<Base>;

}  // namespace genkern
