// Fitted distributions as the records of gaussian.hpp and exponential_family.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <unsupported/Eigen/SpecialFunctions>
#include <utility>
#include <vector>

#include "genkern/distribution/detail/exponential_family.hpp"
#include "genkern/distribution/detail/set_records.hpp"

namespace genkern::detail {

/// One argument of a kernel between distributions.
struct Distributions {
  RecordsPtr records;
  std::string name;
  /// None for Gaussians.
  std::optional<Family> family;
  Index d;
  Index trials;
  bool full;
};

using DistributionsPtr = std::shared_ptr<const Distributions>;

inline void check_alike(const Distributions& x, const Distributions& y) {
  if (x.family != y.family || x.d != y.d || x.trials != y.trials || x.full != y.full)
    fail("X and Y describe distributions of different kinds or dimensions");
}

/// A row of `variances` is a diagonal, or a whole matrix whose lower triangle counts. `precisions`
/// adds the inverses, which the Kullback-Leibler divergence needs.
inline DistributionsPtr gaussian_records(const RowMatrix& means, const RowMatrix& variances,
                                         bool precisions, const std::string& name,
                                         const Request& request) {
  const Index n = means.rows();
  const Index d = means.cols();
  check_dimension(d);
  const bool full = variances.cols() != d;
  if (variances.rows() != n || (full && variances.cols() != d * d))
    fail(name, " must have d variances, or a d x d covariance, for each mean of d entries");
  const Index size = full ? triangle(d) : d;
  const auto write = [&](Index i, double* out) {
    out = std::copy_n(&means(i, 0), d, out);
    const Eigen::MatrixXd spread = Eigen::Map<const RowMatrix>(&variances(i, 0), d, full ? d : 1);
    out = write_packed(spread, out);
    if (full) {
      const Factor factor(spread);
      if (precisions) out = write_packed(factor.solve(Eigen::MatrixXd::Identity(d, d)), out);
      *out = log_determinant_of(factor, d);
    } else {
      if (precisions) out = write_packed(spread.cwiseInverse(), out);
      *out = spread.array().log().sum();
    }
    if (!std::isfinite(*out)) fail("Gaussian ", i, " of ", name, " has a singular covariance");
  };
  const RecordsPtr records =
      write_records(n, d + (1 + precisions) * size + 1, 10 * variances.size(), request, write);
  return std::make_shared<Distributions>(Distributions{records, name, {}, d, 1, full});
}

/// From the `count` parameters of a model, in the order of its fields.
inline void write_member(Family family, const double* given, Index count, double* natural,
                         double* mean) {
  const double total = std::accumulate(given, given + count, 0.0);
  const auto digamma = [](double value) { return Eigen::numext::digamma(value); };
  for (Index k = 0; k < count; ++k) {
    const double p = given[k];
    const auto put = [&](Index at, double theta, double eta) {
      natural[at] = theta;
      mean[at] = eta;
    };
    if (family == Family::bernoulli) {
      if (!(p >= 0 && p <= 1)) fail("each p must be between 0 and 1, got ", p);
      put(k, std::log(p), p);
      put(count + k, std::log1p(-p), 1 - p);
    } else if (family == Family::multinomial) {
      require_nonnegative("each p", p);
      require_positive("the sum of p", total);
      put(k, std::log(p / total), p / total);
    } else if (family == Family::poisson) {
      require_nonnegative("each rate", p);
      put(k, std::log(p), p);
    } else if (family == Family::geometric) {
      if (!(p > 0 && p <= 1)) fail("each p must be above 0 and at most 1, got ", p);
      put(k, std::log1p(-p), (1 - p) / p);
    } else if (family == Family::dirichlet) {
      require_positive("each concentration", p);
      put(k, p - 1, digamma(p) - digamma(total));
    } else if (k < count / 2) {
      const double rate = given[count / 2 + k];
      require_positive("each shape", p);
      require_positive("each rate", rate);
      put(k, p - 1, digamma(p) - std::log(rate));
      put(count / 2 + k, -rate, p / rate);
    }
  }
}

/// A row of `parameters` for each member of the family.
inline DistributionsPtr family_records(Family family, const RowMatrix& parameters, Index trials,
                                       const std::string& name, const Request& request) {
  const Index d = parameters.cols();
  if (d < 1 || d > (Index{1} << 36)) fail("a distribution has ", d, " parameters");
  if (trials < 1) fail("trials must be at least 1, got ", trials);
  if (family == Family::gamma && d % 2) fail("there must be one rate for each shape");
  const Index count = family == Family::bernoulli ? 2 * d : d;
  const RecordsPtr records = write_records(
      parameters.rows(), 2 * count + 1, 40 * parameters.size(), request, [&](Index i, double* out) {
        write_member(family, &parameters(i, 0), d, out, out + count);
        out[2 * count] = cumulant(family, out, count);
      });
  return std::make_shared<Distributions>(Distributions{records, name, family, d, trials, false});
}

}  // namespace genkern::detail
