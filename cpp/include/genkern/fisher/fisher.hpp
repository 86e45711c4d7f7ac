#pragma once

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <limits>
#include <memory>

#include "genkern/algebra/inputs.hpp"
#include "genkern/data/point_sets.hpp"
#include "genkern/vector/euclidean.hpp"

namespace genkern {
namespace detail {

/// Inverse deviations. A variance far below the rest is rounding, and gets 0.
inline Eigen::VectorXd unit_scales(const Eigen::ArrayXd& variances) {
  return (variances > 1e-28 * variances.maxCoeff()).select(variances.sqrt().inverse(), 0);
}

/// A matrix W for which `scores * W` has unit information. Singular directions are left out.
inline Eigen::MatrixXd whitener_of(const Eigen::MatrixXd& information) {
  const Eigen::ArrayXd variances = information.diagonal();
  // With a unit diagonal, what counts as singular does not depend on the parameters' units.
  const Eigen::VectorXd scales = unit_scales(variances);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scales.asDiagonal() * information *
                                                              scales.asDiagonal());
  const Eigen::ArrayXd values = solver.eigenvalues();
  const double rounding = 100 * static_cast<double>(values.size()) * values.abs().maxCoeff() *
                          std::numeric_limits<double>::epsilon();
  if (!information.isApprox(information.transpose(), 1e-8) || !(variances >= 0).all() ||
      !(values >= -rounding).all()) {
    fail("information must be symmetric and positive semidefinite");
  }
  const Eigen::VectorXd gains = (values > rounding).select(values.sqrt().inverse(), 0);
  return scales.asDiagonal() * solver.eigenvectors() * gains.asDiagonal();
}

template <class T>
const T* address_of(const T& value) {
  return &value;
}

template <class T>
const T* address_of(const std::shared_ptr<T>& shared) {
  require_present(shared);
  return shared.get();
}

}  // namespace detail

/// s(x)' G^-1 s(y), with s the gradient of a model's log-likelihood. Positive definite (Jaakkola
/// and Haussler 1998). The model is an HMM, a `GaussianMixture`, or anything whose
/// `fisher_scores(samples, execution)` returns a row for each sample.
template <class Model>
struct FisherKernel {
  Model model;
  /// G, or its diagonal as one column. Empty means the identity.
  Eigen::MatrixXd information = {};

  Guarantee guarantee() const { return detail::positive_definite; }

  /// The whitened scores, whose inner products are the kernel.
  template <class X>
  RowMatrix vectors(const X& x, const Execution& execution = {}) const {
    using namespace detail;
    RowMatrix scores = address_of(model)->fisher_scores(*address_of(x), execution);
    if (information.size() == 0) return scores;
    const Index count = scores.cols();
    if (information.rows() != count || (information.cols() != 1 && information.cols() != count)) {
      fail("information is ", information.rows(), " x ", information.cols(), ", but the model has ",
           count, " parameters");
    }
    if (!information.allFinite()) fail("information must be finite");
    if (information.cols() > 1) return scores * whitener_of(information);
    const Eigen::ArrayXd variances = information;
    if (!(variances >= 0).all()) fail("information must be positive semidefinite");
    const Eigen::VectorXd scales = unit_scales(variances);
    return scores * scales.asDiagonal();
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto map = [&](const auto& samples) { return vectors(samples, request.execution); };
    return Mapped{LinearKernel{}, map}.pairs(x, y, request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    const auto map = [&](const auto& samples) { return vectors(samples, request.execution); };
    return Mapped{SquaredEuclidean{}, map}.pairs(x, y, request);
  }
};

template <class Model, class... Parameters>
FisherKernel(Model, Parameters...) -> FisherKernel<Model>;

}  // namespace genkern
