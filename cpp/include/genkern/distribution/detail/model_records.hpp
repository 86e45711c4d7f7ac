// Fitted distributions as the records of gaussian.hpp and exponential_family.hpp.
#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <tuple>
#include <unsupported/Eigen/SpecialFunctions>
#include <utility>
#include <vector>

#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/distribution/detail/exponential_family.hpp"
#include "genkern/distribution/models.hpp"

namespace genkern::detail {

/// Writes a lower triangle row after row, or a column as it is, and returns the end.
inline double* write_packed(const Eigen::MatrixXd& matrix, double* out) {
  for (Index a = 0; a < matrix.rows(); ++a) {
    for (Index b = 0; b <= std::min<Index>(a, matrix.cols() - 1); ++b) *out++ = matrix(a, b);
  }
  return out;
}

/// Symmetric, and positive definite in units of each dimension's own spread.
inline bool is_covariance(const Eigen::MatrixXd& matrix) {
  const Eigen::LLT<Eigen::MatrixXd> factor(matrix);
  return matrix.allFinite() && matrix.isApprox(matrix.transpose(), 1e-8) &&
         factor.info() == Eigen::Success &&
         (factor.matrixLLT().diagonal().array().square() > 1e-14 * matrix.diagonal().array()).all();
}

inline double log_determinant_of(const Eigen::LLT<Eigen::MatrixXd>& factor) {
  return 2 * factor.matrixLLT().diagonal().array().log().sum();
}

/// Records of both arguments, from `make(samples, name)`; one object if they are one object.
template <class Samples, class Make>
std::pair<RecordsPtr, RecordsPtr> records_of_both(const Samples& x, const Samples& y,
                                                  const Make& make) {
  const RecordsPtr first = std::make_shared<RowMatrix>(make(x, "X"));
  return {first, &x == &y ? first : std::make_shared<RowMatrix>(make(y, "Y"))};
}

/// Both arguments, with full covariances for all if any has one. Errors call each a `noun`.
struct GaussianRecords {
  GaussianRecords(const std::vector<Gaussian>& left, const std::vector<Gaussian>& right,
                  bool precisions, const char* noun = "sample") {
    for (const auto* side : {&right, &left}) {
      if (!side->empty()) d = side->front().mean.size();
      full = full || std::any_of(side->begin(), side->end(), is_full);
    }
    check_dimension(d);
    std::tie(x, y) =
        records_of_both(left, right, [&](const std::vector<Gaussian>& side, const char* name) {
          RowMatrix records(side.size(), d + (1 + precisions) * (full ? triangle(d) : d) + 1);
          for (Index i = 0; i < records.rows(); ++i) {
            if (const char* const fault = write(side[i], precisions, &records(i, 0)))
              fail(noun, " ", i, " of ", name, " has ", fault);
          }
          return records;
        });
  }

  RecordsPtr x, y;
  Index d = 1;
  bool full = false;

 private:
  /// Returns what is wrong with the Gaussian, or null.
  const char* write(const Gaussian& gaussian, bool precisions, double* out) const {
    check_shape(gaussian, d);
    if (!gaussian.mean.allFinite()) return "a mean that is not finite";
    out = write_packed(gaussian.mean, out);
    if (full) {
      const Eigen::MatrixXd covariance = full_covariance(gaussian);
      if (!is_covariance(covariance))
        return "a covariance that is not symmetric and positive definite";
      const Eigen::LLT<Eigen::MatrixXd> factor(covariance);
      out = write_packed(covariance, out);
      if (precisions) out = write_packed(factor.solve(Eigen::MatrixXd::Identity(d, d)), out);
      *out = log_determinant_of(factor);
    } else {
      if (!(gaussian.covariance.allFinite() && gaussian.covariance.minCoeff() > 0))
        return "a variance that is not positive and finite";
      out = write_packed(gaussian.covariance, out);
      if (precisions) out = write_packed(gaussian.covariance.cwiseInverse(), out);
      *out = gaussian.covariance.array().log().sum();
    }
    return nullptr;
  }
};

/// A member of an exponential family.
struct Member {
  Family family;
  std::vector<double> natural = {};
  std::vector<double> mean = {};
  Index trials = 1;

  void add(double natural_parameter, double mean_parameter) {
    natural.push_back(natural_parameter);
    mean.push_back(mean_parameter);
  }
};

inline Member member_of(const Bernoulli& model) {
  Member member{Family::bernoulli};
  for (const double p : model.p) {
    if (!(p >= 0 && p <= 1)) fail("each p must be between 0 and 1, got ", p);
    member.add(std::log(p), p);
  }
  for (const double p : model.p) member.add(std::log1p(-p), 1 - p);
  return member;
}

inline Member member_of(const Poisson& model) {
  Member member{Family::poisson};
  for (const double rate : model.rate) {
    require_nonnegative("each rate", rate);
    member.add(std::log(rate), rate);
  }
  return member;
}

inline Member member_of(const Geometric& model) {
  Member member{Family::geometric};
  for (const double p : model.p) {
    if (!(p > 0 && p <= 1)) fail("each p must be above 0 and at most 1, got ", p);
    member.add(std::log1p(-p), (1 - p) / p);
  }
  return member;
}

inline Member member_of(const Gamma& model) {
  if (model.shape.size() != model.rate.size()) fail("there must be one rate for each shape");
  Member member{Family::gamma};
  for (std::size_t k = 0; k < model.shape.size(); ++k) {
    require_positive("each shape", model.shape[k]);
    require_positive("each rate", model.rate[k]);
    member.add(model.shape[k] - 1,
               Eigen::numext::digamma(model.shape[k]) - std::log(model.rate[k]));
  }
  for (std::size_t k = 0; k < model.shape.size(); ++k)
    member.add(-model.rate[k], model.shape[k] / model.rate[k]);
  return member;
}

inline Member member_of(const Multinomial& model) {
  if (model.trials < 1) fail("trials must be at least 1, got ", model.trials);
  const double total = std::accumulate(model.p.begin(), model.p.end(), 0.0);
  require_positive("the sum of p", total);
  Member member{Family::multinomial, {}, {}, model.trials};
  for (const double p : model.p) {
    require_nonnegative("each p", p);
    member.add(std::log(p / total), p / total);
  }
  return member;
}

inline Member member_of(const Dirichlet& model) {
  const auto& all = model.concentration;
  for (const double alpha : all) require_positive("each concentration", alpha);
  const double of_total = Eigen::numext::digamma(std::accumulate(all.begin(), all.end(), 0.0));
  Member member{Family::dirichlet};
  for (const double alpha : all) member.add(alpha - 1, Eigen::numext::digamma(alpha) - of_total);
  return member;
}

struct FamilyRecords {
  template <class Model>
  FamilyRecords(const std::vector<Model>& left, const std::vector<Model>& right,
                const char* noun = "sample") {
    if (!left.empty() || !right.empty()) first = member_of((left.empty() ? right : left).front());
    const auto count = static_cast<Index>(first.natural.size());
    check_dimension(count);
    std::tie(x, y) =
        records_of_both(left, right, [&](const std::vector<Model>& side, const char* name) {
          RowMatrix records(side.size(), 2 * count + 1);
          for (Index i = 0; i < records.rows(); ++i) {
            const Member member = member_of(side[i]);
            if (member.natural.size() != first.natural.size() || member.trials != first.trials) {
              fail(noun, " ", i, " of ", name,
                   " differs from the first in dimension or trials; fit all alike");
            }
            std::copy_n(member.natural.data(), count, &records(i, 0));
            std::copy_n(member.mean.data(), count, &records(i, count));
            records(i, 2 * count) = cumulant(first.family, member.natural.data(), count);
          }
          return records;
        });
  }

  RecordsPtr x, y;
  /// Any will do if there are no samples.
  Member first{Family::poisson, {0}, {1}};
};

}  // namespace genkern::detail
