// Sums over all the integer tables whose margins are two histograms (Cuturi 2007, 2012).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "genkern/algebra/defined_by.hpp"
#include "genkern/engine/pair_function.hpp"
#include "genkern/transport/detail/cost.hpp"

namespace genkern {
namespace detail {

/// One double for each state is 256 MB a thread.
inline constexpr double most_table_states = 1 << 25;

struct Margins {
  Margins(const Rows& rows, const char* name, const Execution& execution)
      : counts(nonzeros_of(rows, execution)), masses(rows.masses()) {
    for (Index i = 0; i < counts.size(); ++i) {
      double product = 1;
      for (Index k = counts.entries(i).begin; k < counts.entries(i).end; ++k) {
        if (counts.values[k] != std::floor(counts.values[k])) {
          fail(name, " has ", counts.values[k], " at row ", i, ", column ", counts.columns[k],
               ", but tables need whole counts; round it, or use NorthWestKernel");
        }
        product *= counts.values[k] + 1;
      }
      states.push_back(product);
    }
  }

  Compressed counts;
  std::vector<double> masses;
  /// The number of histograms that fit inside each row.
  std::vector<double> states;
};

/// Both sums by dynamic programming over the histograms u that fit inside the column margin.
/// Every term is positive, so unlike Ryser's formula nothing cancels.
class TableSum {
 public:
  TableSum(const Margins& r, Index i, const Margins& c, Index j, const Cost& cost, Worker& worker)
      : worker_(worker), mass_(r.masses[i]), size_(static_cast<Index>(c.states[j])) {
    const Range rows = r.counts.entries(i);
    const Range cols = c.counts.entries(j);
    rows_.assign(r.counts.values.begin() + rows.begin, r.counts.values.begin() + rows.end);
    for (Index b = cols.begin; b < cols.end; ++b) {
      cols_.push_back(static_cast<Index>(c.counts.values[b]));
    }
    for (Index a = rows.begin; a < rows.end; ++a) {
      for (Index b = cols.begin; b < cols.end; ++b) {
        weights_.push_back(-cost(r.counts.columns[a], c.counts.columns[b]));
      }
    }
    const auto [least, most] = std::minmax_element(weights_.begin(), weights_.end());
    shift_ = *most;
    const double growth = static_cast<double>(rows.size()) * std::log(c.states[j]) +
                          mass_ * std::log(static_cast<double>(cols.size()));
    logs_ = mass_ * (*most - *least) > 600 || growth > 600;  // else doubles have the range
    for (double& weight : weights_) weight = logs_ ? weight - shift_ : std::exp(weight - shift_);
  }

  double log_generating_function() const {
    const auto sums = worker_.scratch<double>(size_);
    start(sums.data());
    double placed = 0;
    const double* weight = weights_.data();
    for (const double row : rows_) {
      Index stride = 1;
      for (const Index col : cols_) {
        const Index block = stride * (col + 1);
        for (Index base = 0; base < size_; base += block) {
          for (Index u = base + stride; u < base + block; ++u) {
            add(sums[u], *weight, sums[u - stride]);
            worker_.spend(1);
          }
        }
        stride = block;
        ++weight;
      }
      placed += row;
      for_each_state([&](Index u, Index total, const Index*) {
        if (static_cast<double>(total) != placed) sums[u] = zero();
      });
    }
    return finish(sums[size_ - 1]);
  }

  /// The points that the rows list go to columns one by one.
  double log_permanent() const {
    const auto sums = worker_.scratch<double>(size_);
    const auto owners = worker_.scratch<std::int32_t>(static_cast<Index>(mass_));
    std::int32_t* next = owners.data();
    for (std::int32_t a = 0; a < count_of(rows_); ++a) {
      next = std::fill_n(next, static_cast<Index>(rows_[a]), a);
    }
    start(sums.data());
    for_each_state([&](Index u, Index total, const Index* digits) {
      for (Index b = 0, stride = 1; b < count_of(cols_); stride *= cols_[b++] + 1) {
        if (digits[b] == 0) continue;
        add(sums[u], weights_[owners[total - 1] * count_of(cols_) + b], sums[u - stride]);
      }
    });
    double orderings = 0;
    for (const Index col : cols_) {
      for (Index k = 2; k <= col; ++k) orderings += std::log(static_cast<double>(k));
    }
    return finish(sums[size_ - 1]) + orderings;
  }

 private:
  double zero() const { return logs_ ? -infinity : 0; }
  double finish(double sum) const { return (logs_ ? sum : std::log(sum)) + mass_ * shift_; }

  void start(double* sums) const {
    std::fill_n(sums, size_, zero());
    sums[0] = logs_ ? 0 : 1;
  }

  void add(double& sum, double weight, double other) const {
    if (!logs_) {
      sum += weight * other;
    } else if (const double term = weight + other; term > -infinity) {
      sum = (std::max)(sum, term) + std::log1p(std::exp(-std::abs(sum - term)));
    }
  }

  /// Calls visit(number, mass, bins) on every u in order.
  template <class Visit>
  void for_each_state(const Visit& visit) const {
    std::vector<Index> digits(cols_.size());
    for (Index u = 0, total = 0; u < size_; ++u) {
      visit(u, total, digits.data());
      for (std::size_t b = 0; b < cols_.size(); ++b) {
        ++total;
        if (++digits[b] <= cols_[b]) break;
        total -= std::exchange(digits[b], 0);
      }
      worker_.spend(1);
    }
  }

  Worker& worker_;
  double mass_;
  Index size_;
  std::vector<double> rows_;
  std::vector<Index> cols_;
  std::vector<double> weights_;
  double shift_ = 0;
  bool logs_ = false;
};

/// The steps of all the pairs of equal mass. Refuses the job if they are too many.
inline double estimate_steps(const Margins& x, const Margins& y, const Request& request,
                             bool permanent, double most) {
  double steps = 0;
  const auto add = [&](Index i, Index j) {
    const bool inside_x = x.states[i] < y.states[j];
    const double states = inside_x ? x.states[i] : y.states[j];
    const auto a = static_cast<double>(x.counts.entries(i).size());
    const auto b = static_cast<double>(y.counts.entries(j).size());
    if (states > most_table_states) {
      fail("rows ", i, " and ", j, " need ", states, " states, past the limit of ",
           most_table_states, "; use NorthWestKernel, whose cost is linear");
    }
    steps += states * (permanent ? (inside_x ? a : b) : a * b);
    if (steps > most) {
      fail("these histograms need more than max_steps=", most, " steps (rows ", i, " and ", j,
           " have ", states, " states); use NorthWestKernel, whose cost is linear, or raise ",
           "max_steps");
    }
  };
  std::map<double, std::vector<Index>> by_mass;
  for (Index j = 0; j < y.counts.size(); ++j) by_mass[y.masses[j]].push_back(j);
  run_serially(request.execution, [&](Worker& worker) {
    for (Index i = 0; i < x.counts.size(); ++i) {
      if (request.matched) {
        if (x.masses[i] == y.masses[i]) add(i, i);
        continue;
      }
      const std::vector<Index>& partners = by_mass[x.masses[i]];
      for (const Index j : partners) {
        if (&x != &y || i <= j) add(i, j);
      }
      worker.spend(count_of(partners));
    }
  });
  return steps;
}

inline PairsPtr log_table_sum(const RowsPtr& x, const RowsPtr& y, const Request& request,
                              const Eigen::MatrixXd& matrix, double t, bool permanent,
                              bool normalize, double max_steps) {
  if (x->domain() != Domain::measure || x->smoothing() != 0) fail("tables take plain counts");
  if (!(max_steps >= 0)) fail("max_steps must be nonnegative, got ", max_steps);
  const Cost cost(matrix, t, x->bins());
  const auto logs = [&](const RowsPtr& p, const RowsPtr& q, const Request& part) {
    const Shape shape = result_shape(p->size(), q->size(), part);
    const auto sides = prepare_both(*p, *q, p == q, [&](const Rows& rows) {
      return Margins(rows, &rows == x.get() ? "X" : "Y", part.execution);
    });
    const double steps = estimate_steps(*sides.first, *sides.second, part, permanent, max_steps);
    const double cycles = 500 + 8 * steps / static_cast<double>(shape.rows * shape.cols + 1);
    return pair_function(p->size(), q->size(), cycles, part, [=](Index i, Index j, Worker& worker) {
      const Margins& r = *sides.first;
      const Margins& c = *sides.second;
      if (r.masses[i] != c.masses[j]) return -infinity;
      if (r.masses[i] == 0) return 0.0;
      const TableSum sum = r.states[i] < c.states[j] ? TableSum(c, j, r, i, cost, worker)
                                                     : TableSum(r, i, c, j, cost, worker);
      return permanent ? sum.log_permanent() : sum.log_generating_function();
    });
  };
  return table_logs(x, y, request, normalize, logs);
}

template <bool Permanent>
struct TableKernel {
  /// Symmetric; by default |a - b| between bins a and b.
  Eigen::MatrixXd cost = {};
  double t = 1;
  bool normalize = true;
  /// A call that would take more is refused.
  double max_steps = 1e10;

  Guarantee guarantee() const { return table_guarantee(cost, t, true); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return exp_of(on_rows(log_table_sum, x, y, Domain::measure, request, cost, t, Permanent,
                          normalize, max_steps),
                  1);
  }
};

}  // namespace detail

/// The sum of exp(-t <F, cost>) over the integer tables F whose margins are the two rows.
using GeneratingFunctionKernel = detail::TableKernel<false>;

/// The permanent of exp(-t cost) between the points that the two rows count.
using PermanentKernel = detail::TableKernel<true>;

/// The number of integer tables whose margins are the two rows. Positive definite.
struct TableVolumeKernel {
  bool normalize = true;
  double max_steps = 1e10;

  auto expression() const { return GeneratingFunctionKernel{{}, 0, normalize, max_steps}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

}  // namespace genkern
