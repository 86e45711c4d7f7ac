// Sets of points as records of their moments. `weights` is empty, or has one for each point.
#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/data/point_sets.hpp"
#include "genkern/detail/parallel.hpp"
#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/engine/records.hpp"

namespace genkern::detail {

/// Writes a lower triangle row after row, or a column as it is, and returns the end.
inline double* write_packed(const Eigen::MatrixXd& matrix, double* out) {
  for (Index a = 0; a < matrix.rows(); ++a) {
    for (Index b = 0; b <= std::min<Index>(a, matrix.cols() - 1); ++b) *out++ = matrix(a, b);
  }
  return out;
}

/// `write(i, out)` fills record i, and all together take `work` simple steps.
template <class Write>
RecordsPtr write_records(Index count, Index width, Index work, const Request& request,
                         const Write& write) {
  const auto records = std::make_shared<RowMatrix>(count, width);
  for_each_sample(count, work, request.execution,
                  [&](Index i, Worker&) { write(i, &(*records)(i, 0)); });
  return records;
}

/// `make(samples, name)` for both arguments; one object if they are one object.
template <class Samples, class Make>
auto for_both(const Samples& x, const Samples& y, const Make& make) {
  const auto first = make(x, "X");
  return std::pair(first, is_same_set(x, y) ? first : make(y, "Y"));
}

inline void check_frames(const Sequences& sets, Index d) {
  check_dimension(d);
  if (sets.size() > 0 && sets.dimension() != d) fail("the points must have ", d, " columns");
}

/// `write(i, centered points, out)` fills the record of set i.
template <class Write>
RecordsPtr set_records(const Sequences& sets, const Eigen::VectorXd& weights, Index width,
                       const Request& request, const Write& write) {
  if (weights.size() > 0 && weights.size() != sets.total_length())
    fail("there must be one weight for each point");
  const Index work = (sets.total_length() + 8 * sets.size()) * width / 4;
  return write_records(sets.size(), width, work, request, [&](Index i, double* out) {
    const double* const own = weights.size() > 0 ? weights.data() + sets.offset(i) : nullptr;
    write(i, centered_points(sets.frames(i), own), out);
  });
}

/// For `log_generalized_variance`: the mean, half of the covariance plus eta, and a spare number.
inline RecordsPtr variance_records(const SequencesPtr& sets, const Eigen::VectorXd& weights,
                                   Index d, double eta, const std::string& name,
                                   const Request& request) {
  check_frames(*sets, d);
  require_nonnegative("eta", eta);
  const auto write = [&](Index i, const CenteredPoints& set, double* out) {
    if (set.mass == 0) fail("sample ", i, " of ", name, " is empty; drop it");
    const Eigen::MatrixXd covariance = set.covariance(eta);
    if (is_singular(covariance, false))
      fail("sample ", i, " of ", name, " has a singular covariance; raise eta");
    *write_packed(covariance / 2, std::copy_n(set.mean.data(), d, out)) = 0;
  };
  return set_records(*sets, weights, d + triangle(d) + 1, request, write);
}

/// For the evidence under a normal prior: the count, the mean less the prior's, and the scatter
/// plus half of `scale`, or without one the sum of squares. A `tempering` above 0 replaces every
/// count.
inline RecordsPtr evidence_records(const SequencesPtr& sets, const Eigen::VectorXd& weights,
                                   Index d, const std::vector<double>& mean,
                                   const Eigen::MatrixXd& scale, double tempering,
                                   const Request& request) {
  check_frames(*sets, d);
  if (mean.size() != 1 && static_cast<Index>(mean.size()) != d)
    fail("the prior's mean has ", mean.size(), " entries, but the data has ", d, " columns");
  for (const double entry : mean) {
    if (!std::isfinite(entry)) fail("the prior's mean must be finite, got ", entry);
  }
  const bool full = scale.size() > 0;
  if (full && (scale.rows() != d || scale.cols() != d)) fail("scale must be ", d, " x ", d);
  const auto write = [&](Index, const CenteredPoints& set, double* out) {
    const double power = tempering > 0 && set.mass > 0 ? tempering / set.mass : 1;
    *out++ = power * set.mass;
    for (Index k = 0; k < d; ++k) *out++ = set.mean(k) - mean[mean.size() == 1 ? 0 : k];
    if (full) {
      write_packed(power * set.scatter() + scale / 2, out);
    } else {
      *out = power * set.offsets.squaredNorm();
    }
  };
  return set_records(*sets, weights, 1 + d + (full ? triangle(d) : 1), request, write);
}

}  // namespace genkern::detail
