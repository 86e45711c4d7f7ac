#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/data/compressed.hpp"
#include "genkern/data/point_sets.hpp"
#include "genkern/streaming/product.hpp"

namespace genkern {

/// Sets of samples of any type, laid end to end.
template <class Members>
struct MemberSets {
  Members members;
  /// Set i has the members offsets[i], ..., offsets[i + 1] - 1.
  std::vector<Index> offsets;
  /// One for each member; equal if empty.
  std::vector<double> weights = {};
};

template <class Members, class... Rest>
MemberSets(Members, std::vector<Index>, Rest...) -> MemberSets<Members>;

namespace detail {

/// Weights that sum to 1 in each set.
struct SetShares {
  std::vector<Index> offsets;
  std::vector<double> shares;

  Index size() const { return count_of(offsets) - 1; }
  Range members(Range sets) const { return {offsets[sets.begin], offsets[sets.end]}; }
};

using SetSharesPtr = std::shared_ptr<const SetShares>;

inline SetSharesPtr set_shares(const std::vector<Index>& offsets,
                               const std::vector<double>& weights, const std::string& name) {
  if (offsets.empty()) fail(name, " has no offsets");
  const Index total = weights.empty() ? offsets.back() : count_of(weights);
  check_offsets(offsets.data(), count_of(offsets) - 1, total, name.c_str());
  SetShares sets{offsets, weights.empty() ? std::vector<double>(total, 1.0) : weights};
  for (Index i = 0; i < sets.size(); ++i) {
    CompensatedSum<double> mass;
    for (Index k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (!(sets.shares[k] >= 0 && sets.shares[k] <= 1e100))
        fail("sample ", i, " of ", name, " has the weight ", sets.shares[k], "; use 0 to 1e100");
      mass.add(sets.shares[k]);
    }
    if (mass.total() == 0)
      fail("sample ", i, " of ", name, " is empty, so it has no mean; drop it");
    for (Index k = offsets[i]; k < offsets[i + 1]; ++k) sets.shares[k] /= mass.total();
  }
  return std::make_shared<SetShares>(std::move(sets));
}

/// The weighted mean of each block of a matrix between members, a tile at a time.
class SetMeans final : public Pairs {
 public:
  SetMeans(PairsPtr members, SetSharesPtr x, SetSharesPtr y, const Request& request)
      : Pairs(result_shape(x->size(), y->size(), request), choose_tile(*x, *y, request)),
        members_(std::move(members)),
        x_(std::move(x)),
        y_(std::move(y)),
        matched_(request.matched) {
    if (members_->shape().rows != x_->offsets.back() ||
        members_->shape().cols != y_->offsets.back())
      fail("the sets do not cover their members");
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (!matched_) return compute_block(rows, cols, out, worker);
    for (Index i = rows.begin; i < rows.end; ++i)
      compute_block({i, i + 1}, {i, i + 1}, out++, worker);
  }

 private:
  static Shape choose_tile(const SetShares& x, const SetShares& y, const Request& request) {
    const auto sets_of = [](const SetShares& side, Index members) {
      const Index wanted = members * side.size() / std::max<Index>(1, side.offsets.back());
      return std::clamp<Index>(wanted, 1, std::max<Index>(1, side.size() / 4));
    };
    return {std::min<Index>(sets_of(x, 1000), 48), request.matched ? 1 : sets_of(y, 1000)};
  }

  /// Each row of sets sums its members' rows in order, so the base's tiles change no bit.
  void compute_block(Range rows, Range cols, double* out, Worker& worker) const {
    const Range down = x_->members(rows), across = y_->members(cols);
    const Shape step = members_->tile();
    const Index height = (std::min)(step.rows, down.size());
    const Index width = (std::min)(step.cols, across.size());
    const auto sums = worker.scratch<double>(rows.size() * across.size());
    const auto values = worker.scratch<double>(height * width);
    std::fill_n(sums.data(), rows.size() * across.size(), 0.0);
    for (Index left = across.begin; left < across.end; left += width) {
      const Range part{left, (std::min)(left + width, across.end)};
      for (Index top = down.begin, set = rows.begin; top < down.end; top += height) {
        const Index bottom = (std::min)(top + height, down.end);
        members_->compute({top, bottom}, part, values.data(), worker);
        for (Index i = top; i < bottom; ++i) {
          while (i >= x_->offsets[set + 1]) ++set;
          if (x_->shares[i] == 0) continue;
          add_row(&values[(i - top) * part.size()], x_->shares[i],
                  &sums[(set - rows.begin) * across.size() + (left - across.begin)], part.size());
        }
        worker.spend((bottom - top) * part.size());
      }
    }
    for (Index r = 0; r < rows.size(); ++r) {
      for (Index j = cols.begin; j < cols.end; ++j) {
        const Range own = y_->members({j, j + 1});
        *out++ = dot(&sums[r * across.size() + (own.begin - across.begin)], &y_->shares[own.begin],
                     own.size());
      }
    }
  }

  static void add_row(const double* from, double share, double* to, Index count) {
    Index k = 0;
    for (; k + lanes<double> <= count; k += lanes<double>)
      store(to + k, multiply_add(splat<Doubles>(share), load(from + k), load(to + k)));
    for (; k < count; ++k) to[k] = multiply_add(share, from[k], to[k]);
  }

  PairsPtr members_;
  SetSharesPtr x_;
  SetSharesPtr y_;
  bool matched_;
};

inline PairsPtr set_means(const PairsPtr& members, const SetSharesPtr& x, const SetSharesPtr& y,
                          const Request& request) {
  return std::make_shared<SetMeans>(members, x, y, request);
}

/// The squared distance between mean embeddings, from the mean squared distances between and within
/// the sets. Those are small where the kernel is nearly constant, and so lose fewer digits than its
/// values would. What is within their rounding of 0 is 0, so that equal sets give 0 in any order.
inline PairsPtr set_distances(const PairsPtr& between, const std::vector<double>& x_within,
                              const std::vector<double>& y_within, const Request& request) {
  return combine(between, outer_sum(x_within, y_within, request), [](Doubles mean, Doubles both) {
    const Doubles distance = mean - 0.5 * both;
    return abs(distance) < 1e-13 * abs(both) ? Doubles{} : distance;
  });
}

inline Guarantee set_mean_guarantee(Guarantee base) {
  const Definiteness kept = base.divisible() ? Definiteness::positive : base.definiteness;
  return {kept, base.symmetric, base.nonnegative, Diagonal::unknown, base.unbounded};
}

template <class Members>
const MemberSets<Members>& as_sets(const MemberSets<Members>& sets, const char*) {
  return sets;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary
}

/// From a container of matrices with a row for each point.
template <class Matrices>
MemberSets<RowMatrix> as_sets(const Matrices& matrices, const char* name) {
  const SequencesPtr points = as_frames(matrices, name);
  const Index d = points->size() > 0 ? points->dimension() : 0;
  MemberSets<RowMatrix> sets{
      Eigen::Map<const RowMatrix>(points->frame(0, 0), points->total_length(), d), {}};
  for (Index i = 0; i <= points->size(); ++i) sets.offsets.push_back(points->offset(i));
  return sets;
}

/// The means of a kernel or a divergence between the members of two lists of sets.
template <class Function, class X, class Y>
PairsPtr means_between(const Function& function, const X& x, const Y& y, const Request& request) {
  const auto& left = as_sets(x, "X");
  const auto shares = set_shares(left.offsets, left.weights, "X");
  const Request all{request.execution, false};
  if (same_object(x, y))
    return set_means(function.pairs(left.members, left.members, all), shares, shares, request);
  const auto& right = as_sets(y, "Y");
  return set_means(function.pairs(left.members, right.members, all), shares,
                   set_shares(right.offsets, right.weights, "Y"), request);
}

}  // namespace detail

/// The mean of `base` between the members of two sets (Smola, Gretton, Song and Schoelkopf 2007).
/// Positive definite if `base` is. Samples are `MemberSets`, or a container of matrices of points.
template <class Base>
struct MeanEmbeddingKernel {
  Base base;
  bool normalize = false;

  Guarantee guarantee() const {
    const Guarantee mean = detail::set_mean_guarantee(base.guarantee());
    return normalize ? detail::closure::normalized(mean) : mean;
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    PairsPtr means = detail::means_between(base, x, y, request);
    if (!normalize) return means;
    return detail::normalized_of(means, within(base, x, request), within(base, y, request),
                                 request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    if (normalize) return detail::distances_from_values(*this, x, y, request);
    const auto apart = squared_distance(base);
    return detail::set_distances(detail::means_between(apart, x, y, request),
                                 within(apart, x, request), within(apart, y, request), request);
  }

 private:
  template <class Function, class X>
  static std::vector<double> within(const Function& function, const X& x, const Request& request) {
    return detail::values_of(detail::means_between(function, x, x, {request.execution, true}),
                             request);
  }
};

template <class Base, class... Parameters>
MeanEmbeddingKernel(Base, Parameters...) -> MeanEmbeddingKernel<Base>;

}  // namespace genkern
