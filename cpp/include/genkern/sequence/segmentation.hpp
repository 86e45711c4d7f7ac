#pragma once

#include <algorithm>
#include <cmath>
#include <queue>
#include <vector>

#include "genkern/data/sequences.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/detail/parallel.hpp"

namespace genkern {

struct Cut {
  /// The first position of the right-hand part.
  Index position = 0;
  /// Jensen-Shannon between the two parts, weighted by their lengths.
  double divergence = 0;
  Range segment;

  double gain() const { return divergence * static_cast<double>(segment.size()); }
};

namespace detail {

/// Length times entropy of each prefix (step 1) or suffix (step -1), by its length.
inline std::vector<double> running_entropies(const Alphabet& alphabet, const Symbol* first,
                                             Index length, Index step, std::vector<double>& counts,
                                             Worker& worker) {
  const auto spread = [](double count) { return count > 0 ? count * std::log(count) : 0; };
  std::vector<double> entropies{0};
  CompensatedSum<double> sum;
  for (Index t = 0; t < length; ++t) {
    const Symbol code = first[t * step];
    for (Index k = 0; k < alphabet.count(code); ++k) {
      double& count = counts[alphabet.member(code, k)];
      sum.add(-spread(count));
      count += 1 / static_cast<double>(alphabet.count(code));
      sum.add(spread(count));
    }
    entropies.push_back(spread(static_cast<double>(t + 1)) - sum.total());
    worker.spend(20 * alphabet.count(code));
  }
  // Only the letters seen are cleared, as a short segment must not pay for a large alphabet.
  for (Index t = 0; t < length; ++t) {
    const Symbol code = first[t * step];
    for (Index k = 0; k < alphabet.count(code); ++k) counts[alphabet.member(code, k)] = 0;
  }
  return entropies;
}

}  // namespace detail

/// Cuts the first sequence greedily where Jensen-Shannon is largest (Grosse et al. 2002), while the
/// best cut gains more than `min_gain` nats. Cuts come in the order of their positions.
inline std::vector<Cut> jensen_shannon_segmentation(const Sequences& sequences, Index max_cuts,
                                                    Index min_length, double min_gain,
                                                    const Execution& execution = {}) {
  if (sequences.size() != 1 || sequences.dimension() != 0)
    detail::fail("give one sequence of symbols");
  if (min_length < 1) detail::fail("min_length must be at least 1, got ", min_length);
  std::vector<Cut> cuts;
  detail::parallel_for(1, execution, [&](Index, Worker& worker) {
    const auto worse = [](const Cut& a, const Cut& b) {
      return a.gain() < b.gain() || (a.gain() == b.gain() && a.position > b.position);
    };
    std::priority_queue<Cut, std::vector<Cut>, decltype(worse)> candidates(worse);
    std::vector<double> counts(sequences.alphabet().letters);
    const auto consider = [&](Range segment) {
      const Index n = segment.size();
      if (n / 2 < min_length) return;
      const Symbol* const x = sequences.symbols(0);
      const auto left =
          detail::running_entropies(sequences.alphabet(), x + segment.begin, n, 1, counts, worker);
      const auto right = detail::running_entropies(sequences.alphabet(), x + segment.end - 1, n, -1,
                                                   counts, worker);
      Index best = min_length;
      for (Index k = best; k <= n - min_length; ++k) {
        if (left[k] + right[n - k] < left[best] + right[n - best]) best = k;
      }
      const double gain = (std::max)(0.0, left[n] - left[best] - right[n - best]);
      if (gain > min_gain)
        candidates.push({segment.begin + best, gain / static_cast<double>(n), segment});
    };
    consider({0, sequences.length(0)});
    while (!candidates.empty() && static_cast<Index>(cuts.size()) < max_cuts) {
      const Cut cut = cuts.emplace_back(candidates.top());
      candidates.pop();
      consider({cut.segment.begin, cut.position});
      consider({cut.position, cut.segment.end});
    }
  });
  std::sort(cuts.begin(), cuts.end(),
            [](const Cut& a, const Cut& b) { return a.position < b.position; });
  return cuts;
}

}  // namespace genkern
