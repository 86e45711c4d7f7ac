// Which closed form compares two sets of fitted distributions.
#pragma once

#include <memory>
#include <vector>

#include "genkern/distribution/detail/count_products.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/model_records.hpp"
#include "genkern/histogram/detail/log_inner_product.hpp"

namespace genkern::detail {

inline Guarantee distribution_divergence_guarantee(bool symmetric) {
  return {Definiteness::unknown, symmetric, true, Diagonal::zero, true};
}

inline PairsPtr distribution_divergence(const DistributionsPtr& x, const DistributionsPtr& y,
                                        const Request& request, bool symmetric) {
  check_alike(*x, *y);
  if (!x->family)
    return gaussian_kullback_leibler(x->records, y->records, request, x->d, x->full, symmetric);
  return affine_of(family_kullback_leibler(x->records, y->records, request, symmetric),
                   static_cast<double>(x->trials), 0);
}

/// Distributions whose densities are raised to rho.
struct Powers {
  DistributionsPtr of;
  double rho;
  /// For multinomials whose product is a power of that of one trial.
  LogFeaturesPtr one_trial;
};

using PowersPtr = std::shared_ptr<const Powers>;

inline PowersPtr powers_of(const DistributionsPtr& models, double rho, const Request& request) {
  require_positive("rho", rho);
  const auto powers = std::make_shared<Powers>(Powers{models, rho, nullptr});
  const auto natural = models->records->leftCols(models->records->cols() / 2);
  if (models->family == Family::multinomial) {
    if (rho == 0.5 || models->trials == 1) powers->one_trial = log_features(rho * natural, request);
  } else if (models->family && models->family != Family::poisson) {
    // The domain is convex, so pairs converge if each does with itself.
    const RowMatrix theta = 2 * rho * natural;
    for (Index i = 0; i < theta.rows(); ++i) {
      if (std::isnan(cumulant(*models->family, &theta(i, 0), theta.cols())))
        fail("the integral diverges for sample ", i, " of ", models->name, "; lower rho");
    }
  }
  return powers;
}

/// The logarithm of the integral of (p q)^rho.
inline PairsPtr log_product(const PowersPtr& x, const PowersPtr& y, const Request& request) {
  const Distributions& kind = *x->of;
  check_alike(kind, *y->of);
  const double rho = x->rho;
  if (rho != y->rho) fail("X and Y were read with different settings");
  const RecordsPtr& left = x->of->records;
  const RecordsPtr& right = y->of->records;
  if (!kind.family) return log_gaussian_product(left, right, request, kind.d, kind.full, rho);
  if (x->one_trial) {
    return affine_of(log_inner_product(x->one_trial, y->one_trial, request),
                     static_cast<double>(kind.trials), 0);
  }
  if (kind.family == Family::multinomial)
    return log_multinomial_product(left, right, request, rho, kind.trials);
  if (kind.family == Family::poisson && rho != 0.5)
    return log_poisson_product(left, right, request, rho);
  return log_family_product(left, right, request, *kind.family, rho);
}

}  // namespace genkern::detail
