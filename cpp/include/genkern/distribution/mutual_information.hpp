#pragma once

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/distribution/detail/conjugate.hpp"
#include "genkern/distribution/detail/set_records.hpp"
#include "genkern/distribution/models.hpp"

namespace genkern {

/// For rows of counts. One concentration for all columns, or one for each.
struct DirichletPrior {
  std::vector<double> concentration = {1};
};

/// For sets of points from N(m, noise_variance I), with m ~ N(mean, variance I). `mean` has one
/// entry for all coordinates, or one for each.
struct NormalPrior {
  std::vector<double> mean = {0};
  double variance = 1;
  double noise_variance = 1;
};

/// For sets of points from N(m, V), with V ~ InverseWishart(nu, scale) and m ~ N(mean, V / kappa).
/// By default nu is d + 2, and `scale` the identity.
struct NormalInverseWishartPrior {
  std::vector<double> mean = {0};
  double kappa = 1;
  double nu = 0;
  Eigen::MatrixXd scale = {};
};

namespace detail {

inline PairsPtr evidence(const NormalPrior& prior, const SequencesPtr& x, const SequencesPtr& y,
                         bool normalize, const Request& request) {
  require_positive("variance", prior.variance);
  require_positive("noise_variance", prior.noise_variance);
  const Index d = shared_dimension(*x, *y);
  const auto [left, right] = for_both(x, y, [&](const SequencesPtr& sets, const char*) {
    return evidence_records(sets, {}, d, prior.mean, {}, 0, request);
  });
  const auto logs = [&](const RecordsPtr& a, const RecordsPtr& b, const Request& part) {
    return log_normal_evidence(a, b, part, d, prior.variance, prior.noise_variance);
  };
  return from_logs(logs, left, right, normalize, request);
}

inline PairsPtr evidence(const NormalInverseWishartPrior& prior, const SequencesPtr& x,
                         const SequencesPtr& y, bool normalize, const Request& request) {
  const Index d = shared_dimension(*x, *y);
  const double nu = prior.nu == 0 ? static_cast<double>(d + 2) : prior.nu;
  require_positive("kappa", prior.kappa);
  require_positive("nu - (d - 1)", nu - static_cast<double>(d - 1));
  const Eigen::MatrixXd scale =
      prior.scale.size() > 0 ? prior.scale : Eigen::MatrixXd::Identity(d, d).eval();
  if (scale.rows() != d || scale.cols() != d || !is_covariance(scale))
    fail("scale must be a positive definite matrix of ", d, " rows");
  const auto [left, right] = for_both(x, y, [&](const SequencesPtr& sets, const char*) {
    return evidence_records(sets, {}, d, prior.mean, scale, 0, request);
  });
  const auto logs = [&](const RecordsPtr& a, const RecordsPtr& b, const Request& part) {
    return log_wishart_evidence(a, b, part, prior.kappa, nu, scale);
  };
  return from_logs(logs, left, right, normalize, request);
}

}  // namespace detail

/// The integral of p(x | theta) p(y | theta) over one of the priors above. Positive definite
/// (Seeger 2002).
template <class Prior = DirichletPrior>
struct MutualInformationKernel {
  Prior prior = {};
  bool normalize = true;

  Guarantee guarantee() const { return detail::feeling_unused_bins(detail::positive_valued); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    if constexpr (std::is_same_v<Prior, DirichletPrior>) {
      const auto logs = [&](const RowsPtr& a, const RowsPtr& b, const Request& part) {
        return log_dirichlet_multinomial(a, b, part, prior.concentration);
      };
      const auto [left, right] = as_rows(x, y, Domain::measure, request);
      return from_logs(logs, left, right, normalize, request);
    } else {
      const auto [left, right] = frames_of_both(x, y);
      return evidence(prior, left, right, normalize, request);
    }
  }
};

MutualInformationKernel() -> MutualInformationKernel<>;
template <class Prior, class... Parameters>
MutualInformationKernel(Prior, Parameters...) -> MutualInformationKernel<Prior>;

}  // namespace genkern
