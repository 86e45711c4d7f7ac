#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "genkern/detail/parallel.hpp"
#include "genkern/distribution/detail/mixture_products.hpp"
#include "genkern/sequence/detail/gaussian_emissions.hpp"

namespace genkern::detail {

/// For each set of points: its log-likelihood under a mixture, and with `scores` then the gradient
/// in the weights' logits and in the components' parameters. `counts` is empty or weights each
/// point.
inline RowMatrix mixture_scores(const RowMatrix& weights, const GaussianEmissions& components,
                                const Sequences& sets, const std::vector<double>& counts,
                                bool scores, const Execution& execution) {
  components.check(sets);
  if (!counts.empty() && static_cast<Index>(counts.size()) != sets.total_length())
    fail("there must be one weight for each point");
  const Index k = components.states();
  if (weights.rows() != 1 || weights.cols() != k)
    fail("there must be one weight for each component");
  const Index stride = round_up(k, strip_size);
  std::vector<double> log_weights(stride, -infinity);
  for (Index s = 0; s < k; ++s) log_weights[s] = std::log(weights(0, s));
  RowMatrix result =
      RowMatrix::Zero(sets.size(), 1 + (scores ? k + components.parameter_count() : 0));
  std::optional<MixtureProducts> products;
  if (const auto parts = components.parameters();
      k >= 8 && components.width() >= 4 && parts[1].cols() == components.width()) {
    if (!products.emplace(weights, parts[0], parts[1]).accurate()) products.reset();
  }
  for_each_sample(
      sets.size(), sets.total_length() * k * components.width(), execution,
      [&](Index i, Worker& worker) {
        constexpr Index chunk = 32;  // its points and shares stay in L1
        const auto shares = worker.scratch<double>(chunk * stride);
        RowMatrix statistics = components.zero_statistics();
        const bool by_products = products && sets.length(i) >= 16;
        for (Index c = 0; by_products && c * machine::product_run < sets.length(i); ++c) {
          const Range points = piece(c, machine::product_run, sets.length(i));
          const double* const own =
              counts.empty() ? nullptr : &counts[sets.offset(i) + points.begin];
          result(i, 0) += products->add(sets.frame(i, points.begin), own, points.size(),
                                        scores ? &statistics : nullptr, worker);
        }
        for (Index c = 0; !by_products && c * chunk < sets.length(i); ++c) {
          const Range points = piece(c, chunk, sets.length(i));
          components.write_logs(sets, i, points, shares.data(), worker);
          for (Index t = 0; t < points.size(); ++t) {
            double* const row = &shares[t * stride];
            std::fill(row + k, row + stride, 0.0);
            auto top = splat<Doubles>(-infinity);
            for (Index s = 0; s < stride; s += lanes<double>) {
              store(row + s, load(row + s) + load(&log_weights[s]));
              top = maximum(top, load(row + s));
            }
            const double largest = -least_lane(-top);
            Doubles sum{};
            for (Index s = 0; s < stride; s += lanes<double>) {
              const Doubles relative = load(row + s) - largest;
              const Doubles share = relative > -300 ? exp(relative) : Doubles{};
              store(row + s, share);
              sum += share;
            }
            const double count = counts.empty() ? 1 : counts[sets.offset(i) + points.begin + t];
            if (count > 0) result(i, 0) += count * (largest + std::log(sum_lanes(sum)));
            const double scale = count > 0 ? count / sum_lanes(sum) : 0;
            for (Index s = 0; s < stride; s += lanes<double>) store(row + s, load(row + s) * scale);
          }
          if (scores) components.add_statistics(sets, i, points, shares.data(), statistics, worker);
        }
        if (!scores) return;
        const RowMatrix visits = statistics.col(0).transpose();
        components.write_scores(statistics, write_logit_scores(weights, visits, &result(i, 1)));
      });
  return result;
}

}  // namespace genkern::detail
