#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "genkern/transport/detail/cost.hpp"
#include "genkern/transport/transport.hpp"

namespace genkern {
namespace detail {

/// The nonzero bins of each row, once in each order.
struct OrderedBins {
  struct Pile {
    Index bin;
    double mass;
  };

  OrderedBins(const Rows& rows, const std::vector<std::vector<Index>>& ranks,
              const Execution& execution)
      : counts(nonzeros_of(rows, execution)),
        masses(rows.masses()),
        piles(ranks.size() * counts.values.size()) {
    for_each_sample(rows.size(), 20 * count_of(piles), execution, [&](Index i, Worker& worker) {
      const Range row = counts.entries(i);
      Pile* next = piles.data() + count_of(ranks) * row.begin;
      for (const std::vector<Index>& rank : ranks) {
        for (Index k = row.begin; k < row.end; ++k) *next++ = {counts.columns[k], counts.values[k]};
        std::sort(next - row.size(), next,
                  [&](Pile a, Pile b) { return rank[a.bin] < rank[b.bin]; });
        worker.spend(row.size());
      }
      if (rows.domain() == Domain::histogram) masses[i] = row.size() > 0;
    });
  }

  /// The cost of the table that is filled greedily from its top left corner.
  static double corner_cost(const Pile* p, Index m, const Pile* q, Index n, const Cost& cost) {
    double total = 0;
    double supply = 0;
    double demand = 0;
    for (Index a = -1, b = -1; m > 0 && n > 0;) {
      if (supply == 0) {
        if (++a == m) break;
        supply = p[a].mass;
      }
      if (demand == 0) {
        if (++b == n) break;
        demand = q[b].mass;
      }
      const double moved = (std::min)(supply, demand);
      total += moved * cost(p[a].bin, q[b].bin);
      supply -= moved;
      demand -= moved;
    }
    return total;
  }

  Compressed counts;
  std::vector<double> masses;
  std::vector<Pile> piles;
};

inline PairsPtr log_north_west(const RowsPtr& x, const RowsPtr& y, const Request& request,
                               const Eigen::MatrixXd& matrix, double t,
                               const std::vector<std::vector<Index>>& orders, bool normalize) {
  const Index bins = x->bins();
  const Cost cost(matrix, t, bins);
  if (orders.empty()) fail("orders is empty; give at least one order of the bins");
  std::vector<std::vector<Index>> ranks;
  for (const std::vector<Index>& order : orders) {
    std::vector<Index>& rank = ranks.emplace_back(order.size(), -1);
    for (Index k = 0; k < count_of(order); ++k) {
      if (order[k] >= 0 && order[k] < count_of(order)) rank[order[k]] = k;
    }
    if (count_of(order) != bins || std::count(rank.begin(), rank.end(), -1) > 0) {
      fail("order ", ranks.size() - 1, " must list each of the ", bins, " columns once");
    }
  }
  const Index count = count_of(orders);
  const bool float32 = x->matrix().float32 || y->matrix().float32;
  const auto logs = [&](const RowsPtr& p, const RowsPtr& q, const Request& part) {
    const auto sides = prepare_both(
        *p, *q, p == q, [&](const Rows& rows) { return OrderedBins(rows, ranks, part.execution); });
    const auto cycles = static_cast<double>(count * count * (20 * p->nonzeros() / (p->size() + 1)));
    return pair_function(p->size(), q->size(), cycles, part, [=](Index i, Index j, Worker& worker) {
      const OrderedBins& r = *sides.first;
      const OrderedBins& c = *sides.second;
      if (!same_mass(r.masses[i], c.masses[j], float32)) return -infinity;
      const Range u = r.counts.entries(i);
      const Range v = c.counts.entries(j);
      double least = (std::numeric_limits<double>::max)();
      double sum = 0;  // of exp(least - cost)
      for (Index k = 0; k < count * count; ++k) {
        const double value = OrderedBins::corner_cost(
            r.piles.data() + count * u.begin + k / count * u.size(), u.size(),
            c.piles.data() + count * v.begin + k % count * v.size(), v.size(), cost);
        const double ratio = std::exp(-std::abs(value - least));
        sum = value < least ? sum * ratio + 1 : sum + ratio;
        least = (std::min)(least, value);
        worker.spend(u.size() + v.size() + 1);
      }
      return std::log(sum) - least;
    });
  };
  return table_logs(x, y, request, normalize, logs);
}

}  // namespace detail

/// The sum of exp(-t <F, cost>) over the north-west corner tables F of every ordered pair of
/// `orders` (Cuturi 2012). Positive definite if the cost is negative definite.
struct NorthWestKernel {
  /// Each lists all the bins.
  std::vector<std::vector<Index>> orders;
  /// Symmetric; by default |a - b| between bins a and b.
  Eigen::MatrixXd cost = {};
  double t = 1;
  bool unit_mass = true;
  bool normalize = true;

  Guarantee guarantee() const { return detail::table_guarantee(cost, t, false); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::exp_of(
        detail::on_rows(detail::log_north_west, x, y, detail::domain_for(unit_mass), request, cost,
                        t, orders, normalize),
        1);
  }
};

}  // namespace genkern
