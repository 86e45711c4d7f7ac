#pragma once

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/distribution/detail/conjugate.hpp"
#include "genkern/distribution/detail/model_records.hpp"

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

/// Records of (count, mean - prior mean, `width` numbers that `write(centered, out)` gives).
template <class Write>
std::pair<RecordsPtr, RecordsPtr> moment_records(const Sequences& x, const Sequences& y,
                                                 const std::vector<double>& mean, Index width,
                                                 const Write& write) {
  const Index d = shared_dimension(x, y);
  if (mean.size() != 1 && static_cast<Index>(mean.size()) != d)
    fail("the prior's mean has ", mean.size(), " entries, but the data has ", d, " columns");
  for (const double entry : mean) {
    if (!std::isfinite(entry)) fail("the prior's mean must be finite, got ", entry);
  }
  return records_of_both(x, y, [&](const Sequences& sets, const char*) {
    RowMatrix records(sets.size(), 1 + d + width);
    for (Index i = 0; i < sets.size(); ++i) {
      const CenteredPoints centered = centered_points(sets.frames(i));
      records(i, 0) = static_cast<double>(sets.length(i));
      for (Index k = 0; k < d; ++k)
        records(i, 1 + k) = centered.mean(k) - mean[mean.size() == 1 ? 0 : k];
      write(centered, &records(i, 1 + d));
    }
    return records;
  });
}

inline PairsPtr log_evidence(const DirichletPrior& prior, const RowsPtr& x, const RowsPtr& y,
                             const Request& request) {
  return log_dirichlet_multinomial(x, y, request, prior.concentration);
}

inline PairsPtr log_evidence(const NormalPrior& prior, const SequencesPtr& x, const SequencesPtr& y,
                             const Request& request) {
  require_positive("variance", prior.variance);
  require_positive("noise_variance", prior.noise_variance);
  const auto [left, right] = moment_records(
      *x, *y, prior.mean, 1,
      [](const CenteredPoints& set, double* out) { *out = set.offsets.squaredNorm(); });
  return log_normal_evidence(left, right, request, shared_dimension(*x, *y), prior.variance,
                             prior.noise_variance);
}

inline PairsPtr log_evidence(const NormalInverseWishartPrior& prior, const SequencesPtr& x,
                             const SequencesPtr& y, const Request& request) {
  const Index d = shared_dimension(*x, *y);
  const double nu = prior.nu == 0 ? static_cast<double>(d + 2) : prior.nu;
  require_positive("kappa", prior.kappa);
  require_positive("nu - (d - 1)", nu - static_cast<double>(d - 1));
  const Eigen::MatrixXd scale =
      prior.scale.size() > 0 ? prior.scale : Eigen::MatrixXd::Identity(d, d).eval();
  if (scale.rows() != d || scale.cols() != d || !is_covariance(scale))
    fail("scale must be a positive definite matrix of ", d, " rows");
  const auto [left, right] =
      moment_records(*x, *y, prior.mean, triangle(d), [&](const CenteredPoints& set, double* out) {
        write_packed(set.scatter() + scale / 2, out);
      });
  return log_wishart_evidence(left, right, request, d, prior.kappa, nu,
                              log_determinant_of(scale.llt()));
}

}  // namespace detail

/// The integral of p(x | theta) p(y | theta) over one of the priors above. Positive definite
/// (Seeger 2002).
template <class Prior = DirichletPrior>
struct MutualInformationKernel {
  Prior prior = {};
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    const auto logs = [&](const auto& left, const auto& right, const Request& part) {
      return log_evidence(prior, left, right, part);
    };
    if constexpr (std::is_same_v<Prior, DirichletPrior>) {
      const auto [left, right] = as_rows(x, y, Domain::measure, request);
      return from_logs(logs, left, right, normalize, request);
    } else {
      const auto [left, right] = frames_of_both(x, y);
      return from_logs(logs, left, right, normalize, request);
    }
  }
};

MutualInformationKernel() -> MutualInformationKernel<>;
template <class Prior, class... Parameters>
MutualInformationKernel(Prior, Parameters...) -> MutualInformationKernel<Prior>;

}  // namespace genkern
