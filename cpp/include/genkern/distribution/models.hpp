// Fitted distributions. A std::vector of one of these types is a set of samples.
#pragma once

#include <Eigen/Core>
#include <algorithm>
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
    const detail::CenteredPoints centered = detail::centered_points(rows);
    Gaussian fitted{centered.mean.transpose(),
                    centered.scatter() / static_cast<double>(rows.rows())};
    fitted.covariance.diagonal().array() += ridge;
    return fitted;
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

inline Eigen::MatrixXd full_covariance(const Gaussian& gaussian) {
  if (is_full(gaussian)) return gaussian.covariance;
  return gaussian.covariance.col(0).asDiagonal();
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
    const auto count = static_cast<Index>(components.size());
    const RowMatrix shares = detail::mixture_shares(weights, components.size());
    const Index d = components[0].mean.size();
    const bool full = std::any_of(components.begin(), components.end(), detail::is_full);
    RowMatrix means(count, d);
    RowMatrix variances(count, full ? d * d : d);
    for (Index k = 0; k < count; ++k) {
      const Gaussian& part = components[k];
      detail::check_shape(part, d);
      means.row(k) = part.mean;
      variances.row(k) = (full ? detail::full_covariance(part) : part.covariance).reshaped();
    }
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
