// A diagonal Gaussian mixture as two matrix products with the points and their squares. Expanding
// the squares cancels, so it serves only mixtures whose components are near their common centre.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/data/sequences.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/engine/matrix_product.hpp"

namespace genkern::detail {

class MixtureProducts {
 public:
  MixtureProducts(const RowMatrix& weights, const RowMatrix& means, const RowMatrix& variances)
      : k_(means.rows()),
        d_(means.cols()),
        width_(round_up(2 * d_, lanes<double>)),
        centre_(means.colwise().mean()),
        means_(means),
        slopes_(RowMatrix::Zero(k_, width_)) {
    for (Index s = 0; s < k_; ++s) {
      double distance = 0;
      double log_factor = std::log(weights(0, s));
      for (Index a = 0; a < d_; ++a) {
        const double mean = means_(s, a) -= centre_(0, a);
        slopes_(s, a) = mean / variances(s, a);
        slopes_(s, d_ + a) = -0.5 / variances(s, a);
        distance += mean * slopes_(s, a);
        log_factor -= std::log(2 * pi * variances(s, a)) / 2;
        accurate_ = accurate_ && variances(s, a) > 1e-200 && variances(s, a) < 1e200;
      }
      // A log density then errs by about 1e-12 at most.
      accurate_ = accurate_ && distance < 2000;
      constants_.push_back(log_factor - distance / 2);
    }
  }

  bool accurate() const { return accurate_; }

  /// The log-likelihood of `size` points. Unless `statistics` is null, it adds to them as
  /// `GaussianEmissions` does. `counts` is null or weights each point.
  double add(const double* points, const double* counts, Index size, RowMatrix* statistics,
             Worker& worker) const {
    const Index padded = round_up(size, lanes<double>);
    const auto features = worker.scratch<double>(padded * width_);
    const auto shares = worker.scratch<double>(k_ * padded);
    std::fill_n(features.data(), padded * width_, 0.0);
    for (Index t = 0; t < size; ++t) {
      double* const row = &features[t * width_];
      for (Index a = 0; a < d_; ++a) row[a] = points[t * d_ + a] - centre_(0, a);
      for (Index a = 0; a < d_; ++a) row[d_ + a] = row[a] * row[a];
    }
    multiply<double>({slopes_.data(), width_, k_}, {features.data(), width_, padded}, width_,
                     shares.data(), worker);
    Doubles total{};
    for (Index t = 0; t < size; t += lanes<double>) {
      const Doubles weight = by_lane([&](int l) {
        return t + l >= size ? 0 : counts ? counts[t + l] : 1;
      });
      total += to_shares(&shares[t], padded, weight);
    }
    if (statistics) add_moments(features.data(), shares.data(), padded, *statistics, worker);
    return sum_lanes(total);
  }

 private:
  /// For a pack of points, from a column of products. Gives their weighted log-likelihoods.
  Doubles to_shares(double* column, Index stride, Doubles weight) const {
    auto top = splat<Doubles>(-infinity);
    for (Index s = 0; s < k_; ++s) top = maximum(load(column + s * stride) + constants_[s], top);
    Doubles sum{};
    for (Index s = 0; s < k_; ++s) {
      const Doubles relative = (load(column + s * stride) + constants_[s]) - top;
      const Doubles share = relative > -300 ? exp(relative) : Doubles{};
      store(column + s * stride, share);
      sum += share;
    }
    const Doubles scale = weight > 0 ? weight / sum : Doubles{};
    for (Index s = 0; s < k_; ++s) store(column + s * stride, load(column + s * stride) * scale);
    return weight > 0 ? weight * (top + log(sum)) : Doubles{};
  }

  void add_moments(const double* features, const double* shares, Index size, RowMatrix& statistics,
                   Worker& worker) const {
    constexpr int side = lanes<double>;
    const auto by_feature = worker.scratch<double>(width_ * size);
    const auto moments = worker.scratch<double>(k_ * width_);
    for (Index t = 0; t < size; t += side) {
      for (Index a = 0; a < width_; a += side) {
        Doubles square[side];
        GENKERN_UNROLL
        for (int l = 0; l < side; ++l) square[l] = load(features + (t + l) * width_ + a);
        transpose<double>(square);
        GENKERN_UNROLL
        for (int l = 0; l < side; ++l) store(&by_feature[(a + l) * size + t], square[l]);
      }
    }
    multiply<double>({shares, size, k_}, {by_feature.data(), size, width_}, size, moments.data(),
                     worker);
    for (Index s = 0; s < k_; ++s) {
      Doubles sum{};
      for (Index t = 0; t < size; t += side) sum += load(shares + s * size + t);
      const double visits = sum_lanes(sum);
      const double* const raw = &moments[s * width_];
      const double* const mean = &means_(s, 0);
      double* const row = &statistics(s, 0);
      row[0] += visits;
      for (Index a = 0; a < d_; ++a) {
        const double first = raw[a] - visits * mean[a];
        row[1 + a] += first;
        row[1 + d_ + a] += raw[d_ + a] - mean[a] * (raw[a] + first);
      }
    }
  }

  Index k_;
  Index d_;
  Index width_;
  RowMatrix centre_;
  RowMatrix means_;  // less the centre
  RowMatrix slopes_;
  std::vector<double> constants_;
  bool accurate_ = true;
};

}  // namespace genkern::detail
