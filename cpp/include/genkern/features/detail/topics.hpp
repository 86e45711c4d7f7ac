// Histograms as mixtures of topics (Hall and Hofmann 2000). Only nonzero counts are visited.
#pragma once

#include <algorithm>
#include <cmath>

#include "genkern/data/matrix.hpp"
#include "genkern/detail/parallel.hpp"

namespace genkern::detail {

/// `topics` has a row of `k` probabilities for each bin; `counts` is sparse and in double.
struct Topics {
  const Matrix& counts;
  const double* topics;
  Index k;

  /// Calls visit(entry, count, probability, the bin's row) under the mixture `weights`.
  template <class Visit>
  void for_each_count(Index i, const double* weights, Worker& worker, const Visit& visit) const {
    const Range row = counts.entries(i);
    for (Index e = row.begin; e < row.end; ++e) {
      const double* const bin = topics + counts.columns[e] * k;
      double p = 0;
      for (Index c = 0; c < k; ++c) p += weights[c] * bin[c];
      visit(e, static_cast<const double*>(counts.values)[e], p, bin);
    }
    worker.spend(row.size() * k + 1);
  }

  /// The probability of each stored count's bin.
  void probabilities(const double* weights, double* out, const Execution& execution) const {
    for_each_sample(counts.rows, counts.stored() * k, execution, [&](Index i, Worker& worker) {
      for_each_count(i, weights + i * k, worker,
                     [&](Index e, double, double p, const double*) { out[e] = p; });
    });
  }

  /// Each row's most likely weights by EM, until none moves by `tolerance`.
  void fold_in(double* out, Index steps, double tolerance, const Execution& execution) const {
    require_nonnegative("tolerance", tolerance);
    for_each_sample(counts.rows, 50 * counts.stored() * k, execution, [&](Index i, Worker& worker) {
      double* const weights = out + i * k;
      const auto next = worker.scratch<double>(k);
      std::fill_n(weights, k, 1 / static_cast<double>(k));
      for (Index step = 0; step < steps; ++step) {
        std::fill_n(next.data(), k, 0.0);
        for_each_count(i, weights, worker, [&](Index, double count, double p, const double* bin) {
          if (!(p > 1e-300)) return;  // no topic has this word
          const double inverse = 1 / p;
          for (Index c = 0; c < k; ++c) next[c] += count * (weights[c] * bin[c] * inverse);
        });
        double total = 0;
        double change = 0;
        for (Index c = 0; c < k; ++c) total += next[c];
        for (Index c = 0; total > 0 && c < k; ++c) {
          change = (std::max)(change, std::abs(next[c] / total - weights[c]));
          weights[c] = next[c] > 1e-100 * total ? next[c] / total : 0;
        }
        if (change <= tolerance) break;
      }
    });
  }
};

}  // namespace genkern::detail
