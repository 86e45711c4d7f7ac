// Fitted distributions. A std::vector of one of these types is a set of samples.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <utility>
#include <vector>

#include "genkern/data/point_sets.hpp"
#include "genkern/distribution/detail/mixture_scores.hpp"

namespace genkern {

struct Gaussian {
  Eigen::VectorXd mean;
  /// A symmetric matrix, or one column of variances.
  Eigen::MatrixXd covariance;

  /// By maximum likelihood from a row for each point, with `ridge` added to the variances.
  template <class Points>
  static Gaussian fit(const Points& points, double ridge = 0) {
    detail::require_nonnegative("ridge", ridge);
    const RowMatrix rows = detail::as_points(points);
    if (rows.rows() == 0) detail::fail("a Gaussian cannot be fitted to no points");
    if (!rows.allFinite()) detail::fail("a Gaussian cannot be fitted to NaN or infinite values");
    const auto set = detail::centered_points({rows.data(), rows.rows(), rows.cols()}, nullptr);
    return {set.mean, set.covariance(ridge)};
  }
};

/// These four have independent coordinates, one for each parameter.
struct Bernoulli {
  std::vector<double> p;
};
struct Poisson {
  std::vector<double> rate;
};
/// The number of failures before the first success, which has probability p.
struct Geometric {
  std::vector<double> p;
};
struct Gamma {
  std::vector<double> shape;
  std::vector<double> rate;
};

/// `p` is rescaled to sum to 1.
struct Multinomial {
  std::vector<double> p;
  Index trials = 1;
};
struct Dirichlet {
  std::vector<double> concentration;
};

namespace detail {

inline bool is_full(const Gaussian& gaussian) { return gaussian.covariance.cols() > 1; }

inline void check_shape(const Gaussian& gaussian, Index d) {
  const Eigen::MatrixXd& covariance = gaussian.covariance;
  if (gaussian.mean.size() != d || covariance.rows() != d ||
      (covariance.cols() != 1 && covariance.cols() != d)) {
    fail("a Gaussian has a mean of ", gaussian.mean.size(), " entries and a ", covariance.rows(),
         " x ", covariance.cols(), " covariance, among Gaussians of dimension ", d);
  }
}

/// A row of means and one of variances for each, which errors call a `noun` of `name`.
inline std::pair<RowMatrix, RowMatrix> stacked(const std::vector<Gaussian>& gaussians, Index d,
                                               bool full, const char* noun, const char* name) {
  RowMatrix means(gaussians.size(), d);
  RowMatrix variances = RowMatrix::Zero(means.rows(), full ? d * d : d);
  for (Index i = 0; i < means.rows(); ++i) {
    const auto& [mean, covariance] = gaussians[i];
    check_shape(gaussians[i], d);
    if (!mean.allFinite()) fail(noun, " ", i, " of ", name, " has a mean that is not finite");
    if (!is_covariance(covariance)) {
      fail(noun, " ", i, " of ", name, " has a covariance that is not symmetric and positive ",
           "definite, to the precision of its entries; add a ridge to its diagonal");
    }
    std::copy_n(mean.data(), d, &means(i, 0));
    const Index stride = full && !is_full(gaussians[i]) ? d + 1 : 1;
    for (Index k = 0; k < covariance.size(); ++k) variances(i, k * stride) = covariance(k);
  }
  return {std::move(means), std::move(variances)};
}

/// The weights as one row, checked to be a distribution over the components.
inline RowMatrix mixture_shares(const std::vector<double>& weights, std::size_t components) {
  if (components == 0) fail("a mixture has no components");
  const auto count = static_cast<Index>(weights.size());
  if (weights.size() != components)
    fail("a mixture has ", count, " weights for ", components, " components");
  return as_distributions(Eigen::Map<const RowMatrix>(weights.data(), 1, count), "weights");
}

}  // namespace detail

struct GaussianMixture {
  std::vector<double> weights;
  std::vector<Gaussian> components;

  /// A row for each set of points: the gradient of its log-likelihood in the weights' logits, the
  /// means, and the standard deviations or, if a covariance is full, their lower triangles.
  RowMatrix fisher_scores(const Sequences& sets, const Execution& execution = {}) const {
    const RowMatrix shares = detail::mixture_shares(weights, components.size());
    const Index d = components[0].mean.size();
    const bool full = std::any_of(components.begin(), components.end(), detail::is_full);
    const auto [means, variances] =
        detail::stacked(components, d, full, "component", "the mixture");
    const RowMatrix scores =
        detail::mixture_scores(shares, {means, variances, full}, sets, {}, true, execution);
    return scores.rightCols(scores.cols() - 1);
  }

  template <class Sets>
  RowMatrix fisher_scores(const Sets& sets, const Execution& execution = {}) const {
    return fisher_scores(*make_sequences(sets), execution);
  }
};

}  // namespace genkern
