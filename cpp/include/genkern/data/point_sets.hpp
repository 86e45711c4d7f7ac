// Containers of matrices as sets of points, or as series.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "genkern/data/covariance.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/data/sequences.hpp"

namespace genkern {
namespace detail {

/// An Eigen matrix or a container of containers, with a row for each point or step.
template <class Points>
RowMatrix as_points(const Points& points) {
  if constexpr (std::is_base_of_v<Eigen::DenseBase<Points>, Points>) {
    return points.template cast<double>();
  } else {
    return as_dense(points);
  }
}

inline SequencesPtr as_frames(const SequencesPtr& samples, const char* name,
                              Missing = Missing::error) {
  require_present(samples);
  if (samples->dimension() == 0) fail(name, " holds symbols, not points");
  if (samples->has_gaps()) fail(name, " has missing values, which only an HMM can skip");
  return samples;
}

template <class Sets>
SequencesPtr as_frames(const Sets& sets, const char* name, Missing missing = Missing::error) {
  std::vector<RowMatrix> copies;
  copies.reserve(std::size(sets));
  std::vector<Index> offsets{0};
  Index d = std::empty(sets) ? 1 : 0;
  for (const auto& set : sets) {
    const RowMatrix& points = copies.emplace_back(as_points(set));
    if (d == 0) d = points.cols();
    // An empty container does not know its columns.
    if (points.cols() != d && points.rows() + points.cols() > 0) {
      fail("sample ", copies.size() - 1, " of ", name, " has ", points.cols(),
           " columns, but earlier ones have ", d);
    }
    if (points.rows() > 0 && d == 0) fail(name, " has frames without columns");
    offsets.push_back(offsets.back() + points.rows());
  }
  return std::make_shared<Sequences>(
      std::move(offsets), d, name,
      [&](Index i, double* out) { std::copy_n(copies[i].data(), copies[i].size(), out); }, missing);
}

/// Both arguments; one object if they are one object.
template <class X, class Y>
std::pair<SequencesPtr, SequencesPtr> frames_of_both(const X& x, const Y& y,
                                                     Missing missing = Missing::error) {
  const SequencesPtr first = as_frames(x, "X", missing);
  return {first, same_object(x, y) ? first : as_frames(y, "Y", missing)};
}

/// That of both arguments; one without samples fits any.
inline Index shared_dimension(const Sequences& x, const Sequences& y) {
  if (x.size() > 0 && y.size() > 0 && x.dimension() != y.dimension()) {
    fail("X has points of dimension ", x.dimension(), " and Y of dimension ", y.dimension());
  }
  return (x.size() > 0 ? x : y).dimension();
}

struct CenteredPoints {
  double mass;
  Eigen::VectorXd mean;
  /// A column for each point, times the root of its weight.
  Eigen::MatrixXd offsets;

  Eigen::MatrixXd scatter() const {
    Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(mean.size(), mean.size());
    add_products(sum, offsets);
    return sum.selfadjointView<Eigen::Lower>();
  }

  Eigen::MatrixXd covariance(double ridge) const {
    Eigen::MatrixXd matrix = scatter() / mass;
    matrix.diagonal().array() += ridge;
    return matrix;
  }
};

/// `weights` is null, or has one for each point. An empty set has a mean of 0.
inline CenteredPoints centered_points(Eigen::Map<const RowMatrix> points, const double* weights) {
  const Index n = points.rows();
  const auto weight = [&](Index t) { return weights ? weights[t] : 1; };
  CenteredPoints set{0, Eigen::VectorXd::Zero(points.cols()), points.transpose()};
  if (n == 0) return set;
  // Measured from one of its points, a set far from the origin loses no digits to its mean.
  const Index heaviest = weights ? std::max_element(weights, weights + n) - weights : 0;
  const Eigen::VectorXd origin = set.offsets.col(heaviest);
  for (Index t = 0; t < n; ++t) {
    set.mass += weight(t);
    set.mean += weight(t) * (set.offsets.col(t) -= origin);
  }
  if (set.mass > 0) set.mean /= set.mass;
  for (Index t = 0; t < n; ++t)
    set.offsets.col(t) = (set.offsets.col(t) - set.mean) * std::sqrt(weight(t));
  if (set.mass > 0) set.mean += origin;
  return set;
}

}  // namespace detail

/// Each element is an Eigen matrix or a container of containers, with a row for each frame.
template <class Matrices>
SequencesPtr make_sequences(const Matrices& sequences) {
  return detail::as_frames(sequences, "X");
}

/// The same, where NaN pads a series or, for a hidden Markov model, marks what was not seen.
template <class Matrices>
SequencesPtr make_sequences(const Matrices& sequences, Missing missing) {
  return detail::as_frames(sequences, "X", missing);
}

}  // namespace genkern
