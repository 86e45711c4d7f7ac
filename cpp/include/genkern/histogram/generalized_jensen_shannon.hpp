#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/data/eigen.hpp"
#include "genkern/detail/key_table.hpp"
#include "genkern/histogram/detail/kullback_leibler_term.hpp"

namespace genkern {
namespace detail {

/// Rescales weights to sum to 1.
inline std::vector<double> as_shares(std::vector<double> weights, Index count) {
  if (static_cast<Index>(weights.size()) != count) {
    fail("weights has ", weights.size(), " entries for ", count, " rows; give one for each");
  }
  CompensatedSum<double> sum;
  for (const double weight : weights) {
    require_nonnegative("each weight", weight);
    sum.add(weight);
  }
  require_positive("the sum of the weights", sum.total());
  for (double& weight : weights) weight /= sum.total();
  return weights;
}

/// The weighted mean of KL(row, mean row), whose terms cannot cancel as entropies would.
inline double generalized_jensen_shannon(const Rows& rows, const std::vector<double>& weights,
                                         const Execution& execution) {
  const std::vector<double> shares = as_shares(weights, rows.size());
  const auto active = std::count_if(shares.begin(), shares.end(), [](double w) { return w > 0; });
  struct Column {
    CompensatedSum<double> mean;
    CompensatedSum<double> absent;  // the weight of the rows in which this bin is empty
    double low = infinity;
    double high = 0;
    Index present = 0;
  };
  CompensatedSum<double> all;
  for (const double share : shares) all.add(share);
  CompensatedSum<double> total;
  parallel_for(1, execution, [&](Index, Worker& worker) {
    KeyTable table;
    std::vector<Column> columns;
    const auto for_each_entry = [&](const auto& visit) {
      for (Index i = 0; i < rows.size(); ++i) {
        const double share = shares[static_cast<std::size_t>(i)];
        if (share == 0) continue;
        rows.for_each_nonzero(i, worker, [&](Index bin, double value) {
          const auto number = static_cast<std::size_t>(table.insert(bin));
          if (number == columns.size()) columns.push_back({{}, all});
          visit(columns[number], share, value / rows.divisor(i));
        });
      }
    };
    for_each_entry([](Column& column, double share, double p) {
      column.mean.add(share * p);
      column.absent.add(-share);
      column.low = (std::min)(column.low, p);
      column.high = (std::max)(column.high, p);
      ++column.present;
    });
    for (Column& column : columns) {
      const bool everywhere = column.present == active;
      // Clamping makes the mean of equal values exact.
      const double mean = std::clamp(column.mean.total(), everywhere ? column.low : 0, column.high);
      column.mean = {(std::max)(mean, std::numeric_limits<double>::denorm_min()), 0};
      if (!everywhere) total.add((std::max)(0.0, column.absent.total()) * mean);
    }
    for_each_entry([&](const Column& column, double share, double p) {
      const Bin<Doubles, 1> row{splat<Doubles>(p)};
      const Bin<Doubles, 1> mean{splat<Doubles>(column.mean.high)};
      total.add(share *
                lane(KullbackLeiblerTerm<Direction::directed_histograms>{}.exact(row, mean), 0));
    });
  });
  return total.total();
}

}  // namespace detail

/// h(sum of w f) - sum of w h(f) over the rows f, with the weights rescaled to sum to 1.
template <class Samples>
double generalized_jensen_shannon(const Samples& samples, const std::vector<double>& weights,
                                  bool unit_mass = true, const Execution& execution = {}) {
  const detail::Rows rows(detail::as_matrix(samples), detail::domain_for(unit_mass), 0, "X",
                          execution);
  return detail::generalized_jensen_shannon(rows, weights, execution);
}

}  // namespace genkern
