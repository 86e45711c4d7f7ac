#pragma once

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/engine/refined.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern {
namespace detail {

/// The logarithms of each row, less any constant: their mean for a dense or a full row, and that of
/// the pseudocount for another, which so stays sparse.
struct LogRatios {
  LogRatios(const Rows& given, double pseudocount, const Execution& execution)
      : counts(nonzeros_of(given, execution)), sums(given.size()), squares(given.size()) {
    const Index bins = given.bins();
    const bool dense = !given.matrix().sparse();
    const double empty = pseudocount > 0 ? std::log(pseudocount) : 0;
    Compressed sparse;
    sparse.cols = bins;
    Buffer<double> whole(dense ? given.size() * bins : 0);
    run_serially(execution, [&](Worker& worker) {
      for (Index i = 0; i < given.size(); ++i) {
        const Range entries = counts.entries(i);
        if (pseudocount == 0 && entries.size() < bins)
          fail("row ", i, " has an empty bin, which has no logarithm; give a positive pseudocount");
        const auto logs = worker.scratch<double>(entries.size());
        CompensatedSum<double> total;
        for (Index k = 0; k < entries.size(); ++k) {
          const double count = counts.values[entries.begin + k];
          logs[k] = count < pseudocount ? std::log1p(count / pseudocount)
                                        : std::log(count + pseudocount) - empty;
          total.add(logs[k]);
        }
        const bool centred = dense || entries.size() == bins;
        const double mean = centred && bins > 0 ? total.total() / static_cast<double>(bins) : 0;
        if (dense) std::fill_n(whole.data() + i * bins, bins, -mean);
        CompensatedSum<double> square;
        for (Index k = 0; k < entries.size(); ++k) {
          const Index bin = counts.columns[entries.begin + k];
          dense ? void(whole[i * bins + bin] += logs[k]) : sparse.add(bin, logs[k] - mean);
          square.add((logs[k] - mean) * (logs[k] - mean));
        }
        sparse.end_row();
        sums[i] = centred ? 0 : total.total();
        squares[i] = square.total() + static_cast<double>(bins - entries.size()) * mean * mean;
        worker.spend(16 * entries.size());
      }
    });
    Matrix matrix = dense ? dense_matrix(std::move(whole), given.size(), bins)
                          : sparse_matrix(std::move(sparse));
    rows =
        std::make_shared<Rows>(std::move(matrix), Domain::vector, 0, "X", execution, given.kept());
  }

  Compressed counts;
  std::vector<double> sums;
  std::vector<double> squares;
  RowsPtr rows;
};

/// From the ratio in each bin, so that nothing cancels.
inline double careful_aitchison(const Compressed& x, Range p, const Compressed& y, Range q,
                                double pseudocount, Worker& worker) {
  const auto gaps = worker.scratch<double>(p.size() + q.size());
  Index count = 0;
  double sum = 0, squares = 0;
  while (p.size() + q.size() > 0) {
    const Index u = p.size() > 0 ? x.columns[p.begin] : x.cols;
    const Index v = q.size() > 0 ? y.columns[q.begin] : x.cols;
    const double a = u <= v ? x.values[p.begin++] : 0, b = v <= u ? y.values[q.begin++] : 0;
    const double change = (a - b) / (b + pseudocount);
    sum += gaps[count++] = std::abs(change) < 0.5
                               ? std::log1p(change)
                               : std::log(a + pseudocount) - std::log(b + pseudocount);
    worker.spend(16);
  }
  if (count == 0) return 0;
  const double mean = sum / static_cast<double>(x.cols);
  for (Index k = 0; k < count; ++k) squares += (gaps[k] - mean) * (gaps[k] - mean);
  return squares + static_cast<double>(x.cols - count) * mean * mean;
}

inline PairsPtr aitchison(const RowsPtr& x, const RowsPtr& y, const Request& request,
                          double pseudocount) {
  require_nonnegative("pseudocount", pseudocount);
  check_comparable(*x, *y);
  const auto prepare = [&](const Rows& rows) {
    return rows.prepared<LogRatios>(
        pseudocount, [&] { return LogRatios(rows, pseudocount, request.execution); });
  };
  const auto left = prepare(*x);
  const auto right = x == y ? left : prepare(*y);
  const double bins = static_cast<double>(std::max<Index>(1, x->bins()));
  const PairsPtr means = outer(left->sums, right->sums, request,
                               [=](Doubles a, Doubles b) { return (a - b) * (a - b) / bins; });
  const PairsPtr cross = combine(power_product(left->rows, right->rows, request, 1), means,
                                 [](Doubles product, Doubles mean) { return 2 * product + mean; });
  const PairsPtr fast = combine(
      cross, outer_sum(left->squares, right->squares, request), [](Doubles less, Doubles all) {
        return all - less > 1e-3 * all + 1e-6 ? all - less : splat<Doubles>(not_a_number);
      });
  const auto careful = [left, right, pseudocount](Index i, Index j, Worker& worker) {
    const Compressed &p = left->counts, &q = right->counts;
    return careful_aitchison(p, p.entries(i), q, q.entries(j), pseudocount, worker);
  };
  return std::make_shared<Refined>(fast, pair_function(x->size(), y->size(), 1e7, request, careful),
                                   x == y && !request.matched);
}

}  // namespace detail

/// The squared distance between centred log-ratios: log(p + pseudocount) less its mean over the
/// bins (Aitchison 1982). Negative definite.
struct Aitchison {
  double pseudocount = 1;

  Guarantee guarantee() const { return detail::feeling_unused_bins(detail::hilbertian); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::aitchison, x, y, detail::Domain::measure, request, pseudocount);
  }
};

}  // namespace genkern
