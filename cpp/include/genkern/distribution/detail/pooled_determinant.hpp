// log det(I + D K D) for the Gram matrix K of two pooled sets, with a scale for each point in D.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/detail/parallel.hpp"
#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/distribution/detail/groups.hpp"

namespace genkern::detail {

inline constexpr Index largest_pooled_set = 2000;

struct ScaledSets {
  Groups groups;
  std::vector<double> scales;
  /// For each set, the lower triangle of its own I + D K D.
  std::vector<std::vector<double>> own;
};

using ScaledSetsPtr = std::shared_ptr<const ScaledSets>;

/// `points` is the kernel between all the points.
inline ScaledSetsPtr scaled_sets(const PairsPtr& points, const std::vector<Index>& offsets,
                                 const std::vector<double>& scales, const Request& request) {
  const Groups groups(offsets, static_cast<Index>(scales.size()));
  grouped_shape(*points, groups, groups, request);
  for (Index i = 0; i < groups.size(); ++i) {
    const Index n = groups.parts(i).size();
    if (n < 1 || n > largest_pooled_set) {
      fail("sample ", i, " has ", n, " points, but a kernelised form takes 1 to ",
           largest_pooled_set, "; subsample it");
    }
  }
  const auto sets = std::make_shared<ScaledSets>(
      ScaledSets{groups, scales, std::vector<std::vector<double>>(groups.size())});
  for_each_sample(
      groups.size(), 500 * groups.parts(), request.execution, [&](Index i, Worker& worker) {
        const Range range = groups.parts(i);
        const auto block = worker.scratch<double>(range.size() * range.size());
        points->compute(range, range, block.data(), worker);
        for (Index a = 0; a < range.size(); ++a) {
          for (Index b = 0; b <= a; ++b) {
            sets->own[i].push_back((a == b) + scales[range.begin + a] * scales[range.begin + b] *
                                                  block[a * range.size() + b]);
          }
        }
      });
  return sets;
}

/// With `centered`, K is centred under weights proportional to the squared scales. For the unit
/// vector u along the scales, that multiplies the determinant by u' (I + D K D)^-1 u.
class PooledDeterminant final : public Pairs {
 public:
  PooledDeterminant(Shape shape, PairsPtr points, ScaledSetsPtr x, ScaledSetsPtr y, bool centered,
                    bool matched)
      : Pairs(shape, choose_tile(shape, x->groups.mean_size() + y->groups.mean_size())),
        points_(std::move(points)),
        x_(std::move(x)),
        y_(std::move(y)),
        centered_(centered),
        matched_(matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Range partners = matched_ ? Range{i, i + 1} : cols;
      for (Index j = partners.begin; j < partners.end; j += lanes<double>) {
        const Range group{j, std::min<Index>(j + lanes<double>, partners.end)};
        const Doubles values = compute_group(i, group, worker);
        for (int l = 0; l < group.size(); ++l) *out++ = lane(values, l);
      }
    }
  }

 private:
  static Shape choose_tile(Shape shape, double points) {
    const Shape tile = tile_for(shape, points * points * (points / 20 + 3));
    return {tile.rows, round_up(tile.cols, lanes<double>)};
  }

  /// One set against a set in each lane. Smaller ones are padded with rows of the identity.
  Doubles compute_group(Index i, Range group, Worker& worker) const {
    const Range left = x_->groups.parts(i);
    const Range right = y_->groups.parts(group);
    const Index m = left.size();
    Index n = m;
    for (Index j = group.begin; j < group.end; ++j)
      n = (std::max)(n, m + y_->groups.parts(j).size());
    const auto cross = worker.scratch<double>(m * right.size());
    points_->compute(left, right, cross.data(), worker);
    const auto memory = worker.scratch<Doubles>(Cholesky::scratch(n + 1));
    const Cholesky matrix(memory.data(), n + centered_);
    const double* const x_scales = x_->scales.data() + left.begin;
    for (Index k = 0; k < triangle(m); ++k) memory[k] = splat<Doubles>(x_->own[i][k]);
    for (Index b = 0; b < n - m; ++b)
      fill_row(b, group, cross.data(), x_scales, m, matrix.row(m + b));
    Doubles norm{};
    for (Index k = 0; centered_ && k < n; ++k) {
      matrix.row(n)[k] = k < m ? splat<Doubles>(x_scales[k]) : scales_at(k - m, group);
      norm += matrix.row(n)[k] * matrix.row(n)[k];
    }
    if (centered_) matrix.row(n)[n] = Doubles{};
    matrix.factorize(worker);
    return matrix.log_determinant({0, n}) +
           (centered_ ? log(matrix.border_form() / norm) : Doubles{});
  }

  Doubles scales_at(Index b, Range group) const {
    return by_lane([&](int l) {
      const Range set = y_->groups.parts((std::min)(group.begin + l, group.end - 1));
      return b < set.size() ? y_->scales[set.begin + b] : 0;
    });
  }

  void fill_row(Index b, Range group, const double* cross, const double* x_scales, Index m,
                Doubles* row) const {
    const Range right = y_->groups.parts(group);
    const double* column[lanes<double>];
    const double* own[lanes<double>];
    for (int l = 0; l < lanes<double>; ++l) {
      const Index j = (std::min)(group.begin + l, group.end - 1);
      const Range set = y_->groups.parts(j);
      column[l] = cross + (set.begin - right.begin) + (std::min)(b, set.size() - 1);
      own[l] = b < set.size() ? y_->own[j].data() + triangle(b) : nullptr;
    }
    const Doubles scales = scales_at(b, group);
    for (Index a = 0; a < m; ++a)
      row[a] = scales * x_scales[a] * by_lane([&](int l) { return column[l][a * right.size()]; });
    for (Index c = 0; c <= b; ++c)
      row[m + c] = by_lane([&](int l) { return own[l] ? own[l][c] : c == b; });
  }

  PairsPtr points_;
  ScaledSetsPtr x_;
  ScaledSetsPtr y_;
  bool centered_;
  bool matched_;
};

inline PairsPtr pooled_log_determinant(const PairsPtr& points, const ScaledSetsPtr& x,
                                       const ScaledSetsPtr& y, const Request& request,
                                       bool centered) {
  return std::make_shared<PooledDeterminant>(grouped_shape(*points, x->groups, y->groups, request),
                                             points, x, y, centered, request.matched);
}

}  // namespace genkern::detail
