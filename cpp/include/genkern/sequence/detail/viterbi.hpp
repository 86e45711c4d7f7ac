// The most probable path of states.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "genkern/sequence/emissions.hpp"

namespace genkern::detail {

class Viterbi {
 public:
  explicit Viterbi(const MarkovChain& chain)
      : log_start_(chain.start.unaryExpr(&logarithm)),
        log_arrivals_(chain.transition.transpose().unaryExpr(&logarithm)) {
    for (Index s = 0; s < chain.states(); ++s) sources_.push_back(chain.forward.nonzero_rows(s, 1));
  }

  /// Writes the path, and returns the logarithm of its joint probability with the sequence. Of
  /// equally good states the lowest is taken.
  double run(const Emitted& emitted, Index* path, Worker& worker) const {
    const Index states = log_start_.cols();
    if (emitted.length == 0) return 0;
    const auto origins = worker.scratch<std::int32_t>(emitted.length * states);
    std::vector<double> best(log_start_.data(), log_start_.data() + states), next(states);
    CompensatedSum<double> total;
    for (Index t = 0; t < emitted.length; ++t) {
      for (Index s = 0; s < states; ++s) {
        const auto [value, origin] = t == 0 ? std::pair(best[s], s) : arrival(best, s);
        next[s] = value + emitted.logs(t)[s];
        origins[t * states + s] = static_cast<std::int32_t>(origin);
      }
      // Measured from the best state, the values keep their digits in a long sequence.
      const double top = *std::max_element(next.begin(), next.end());
      if (top == -infinity) return top;
      for (Index s = 0; s < states; ++s) best[s] = next[s] - top;
      total.add(top);
      worker.spend(states * states);
    }
    Index state = std::max_element(best.begin(), best.end()) - best.begin();
    for (Index t = emitted.length - 1; t >= 0; --t)
      path[t] = std::exchange(state, origins[t * states + state]);
    return total.total() + emitted.offset();
  }

 private:
  static double logarithm(double p) { return std::log(p); }

  std::pair<double, Index> arrival(const std::vector<double>& best, Index state) const {
    std::pair<double, Index> found{-infinity, 0};
    for (Index from = sources_[state].begin; from < sources_[state].end; ++from) {
      const double value = best[from] + log_arrivals_(state, from);
      if (value > found.first) found = {value, from};
    }
    return found;
  }

  RowMatrix log_start_;
  RowMatrix log_arrivals_;
  std::vector<Range> sources_;
};

}  // namespace genkern::detail
