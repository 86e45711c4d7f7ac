// Sparse rules for the Kullback-Leibler divergence, in which unshared bins do not drop out.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/engine/sparse.hpp"
#include "genkern/histogram/detail/kullback_leibler_term.hpp"

namespace genkern::detail {

/// Without smoothing nearly every pair is infinite, which counting the shared bins reveals.
template <Direction direction>
struct SupportRule {
  static constexpr int planes = 1;
  static constexpr double cycles = 0.3;
  struct Side {
    SparseRows<1> rows;
  };

  Side side(const Rows& rows, const Execution& execution) const {
    const auto prepare = [&](Index i, Doubles v) { return Bin<Doubles, 1>{v / rows.divisor(i)}; };
    return {{rows, prepare, execution}};
  }

  GENKERN_INLINE Doubles cross(const Bin<Doubles, 1>&, const Bin<Doubles, 1>&) const {
    return splat<Doubles>(1);
  }

  double estimate(const Side& x, Index i, const Side& y, Index j, double shared) const {
    const auto covers = [&](Range row) { return static_cast<double>(row.size()) == shared; };
    const bool finite = covers(x.rows.entries(i)) &&
                        (direction != Direction::symmetric || covers(y.rows.entries(j)));
    return finite ? not_a_number : infinity;
  }

  double reconsider(const Side&, Index, const Side&, Index, double) const { return not_a_number; }

  double exact(const Side& x, Index i, const Side& y, Index j, Worker& worker) const {
    const Range p = x.rows.entries(i);
    const Range q = y.rows.entries(j);
    if (direction != Direction::symmetric && 64 * p.size() < q.size()) {
      worker.spend(64 * p.size());
      const double value = by_search(x.rows, p, y.rows, q);
      if (!std::isnan(value)) return value;
    }
    return merged_sum(KullbackLeiblerTerm<direction>{}, SparseRow<1>{x.rows, i},
                      SparseRow<1>{y.rows, j}, 0, worker);
  }

  /// The directed sum without a walk through a much longer q, or NaN if it cancels.
  static double by_search(const SparseRows<1>& x, Range p, const SparseRows<1>& y, Range q) {
    const Index* found = y.bins() + q.begin;
    const Index* const end = y.bins() + q.end;
    CompensatedSum<double> sum;
    double magnitude = 0;
    for (Index k = p.begin; k < p.end; ++k) {
      found = std::lower_bound(found, end, x.bins()[k]);
      if (found == end || *found != x.bins()[k]) return x.plane(0)[k] > 0 ? infinity : not_a_number;
      const double own = std::log(x.plane(0)[k]);
      const double other = std::log(y.plane(0)[found - y.bins()]);
      sum.add(x.plane(0)[k] * (own - other));
      magnitude += x.plane(0)[k] * (std::abs(own) + std::abs(other) + 1);
    }
    const double value = sum.high + sum.low;
    return std::abs(value) >= trust_threshold<double>(magnitude, 500) ? value : not_a_number;
  }
};

/// A smoothed row is a constant background b plus a sparse excess e, and its logarithm is log b
/// plus a sparse lift l. With primes for q,
///   KL(p, q) = sum(p l) - b sum(l') - sum(e l') + log(b / b').
template <Direction direction>
struct SmoothedRule {
  static constexpr int planes = 3;  // p, e, l
  static constexpr double cycles = 0.3;
  using Planes = Bin<Doubles, 3>;
  Index bins = 0;

  struct Summary {
    double background, own, lift, roundings;
    double log_share;  // -log(bins * b) on histograms; on measures all rows have the same b
  };
  struct Side {
    SparseRows<3> rows;
    Buffer<Summary> summaries;
  };

  Side side(const Rows& rows, const Execution& execution) const {
    const double smoothing = rows.smoothing();
    const auto prepare = [&](Index i, Doubles v) {
      const Doubles lift =
          v > 1e15 * smoothing ? log(v) - std::log(smoothing) : log1p(v / smoothing);
      return Planes{(v + smoothing) / rows.divisor(i), v / rows.divisor(i), lift};
    };
    Side side{{rows, prepare, execution}, Buffer<Summary>(rows.size())};
    for_each_sample(rows.size(), rows.nonzeros(), execution, [&](Index i, Worker& worker) {
      const double background = smoothing / rows.divisor(i);
      const double excess = side.rows.sum(i, [](const Planes& p) { return p[1]; }, worker);
      const double log_share = std::log1p(excess / (background * static_cast<double>(bins)));
      side.summaries[i] = {background,
                           side.rows.sum(
                               i, [](const Planes& p) { return p[0] * p[2]; }, worker),
                           side.rows.sum(
                               i, [](const Planes& p) { return p[2]; }, worker),
                           8 + static_cast<double>(rows.nonzeros(i)) / 4,
                           rows.domain() == Domain::histogram ? log_share : 0};
    });
    return side;
  }

  GENKERN_INLINE Doubles cross(const Planes& p, const Planes& q) const {
    return direction == Direction::symmetric ? p[1] * q[2] + q[1] * p[2] : p[1] * q[2];
  }

  double estimate(const Side& x, Index i, const Side& y, Index j, double shared) const {
    return split(x.summaries[i], y.summaries[j], shared, x.summaries[i].roundings);
  }

  /// Two rows share no more bins than the shorter one has.
  double reconsider(const Side& x, Index i, const Side& y, Index j, double shared) const {
    return split(x.summaries[i], y.summaries[j], shared, y.summaries[j].roundings);
  }

  static GENKERN_INLINE double split(const Summary& p, const Summary& q, double shared,
                                     double roundings) {
    double own = p.own;
    double other = p.background * q.lift + shared;
    double backgrounds = 0;
    if (direction == Direction::symmetric) {
      own += q.own;
      other += q.background * p.lift;
    } else {
      backgrounds = q.log_share - p.log_share;
    }
    const double value = own - other + backgrounds;
    const double magnitude = own + other + p.log_share + q.log_share;
    const bool trusted = std::abs(value) >= trust_threshold<double>(magnitude, roundings);
    return trusted ? value : not_a_number;
  }

  double exact(const Side& x, Index i, const Side& y, Index j, Worker& worker) const {
    return merged_sum(KullbackLeiblerTerm<direction>{},
                      SparseRow<3>{x.rows, i, x.summaries[i].background},
                      SparseRow<3>{y.rows, j, y.summaries[j].background}, bins, worker);
  }
};

}  // namespace genkern::detail
