// For recursions over two sequences, in which each vector lane works on a pair of its own.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "genkern/data/sequences.hpp"
#include "genkern/detail/simd.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// One sample for each lane.
using LaneSamples = std::array<Index, lanes<double>>;

/// A pair of samples, and the place for its value.
struct PairTask {
  Index x;
  Index y;
  double* out;
};

inline double mean_length(const Sequences& samples) {
  return static_cast<double>(samples.total_length()) /
         static_cast<double>(std::max<Index>(1, samples.size()));
}

inline Index longest(const Sequences& samples, const LaneSamples& chosen) {
  Index most = 0;
  for (const Index i : chosen) most = (std::max)(most, samples.length(i));
  return most;
}

/// A group of lanes takes as long as its longest sample, so similar ones go together.
inline std::vector<Index> by_falling_length(const Sequences& samples, Range range) {
  std::vector<Index> order(range.size());
  std::iota(order.begin(), order.end(), range.begin);
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return samples.length(a) > samples.length(b); });
  return order;
}

/// Wide, so that it has many samples of similar length, but small enough to share out.
inline Shape lane_tile(Shape shape, double cycles, Index width = lanes<double>) {
  const auto real = [](Index count) { return static_cast<double>(count); };
  const double share = (std::max)(real(shape.rows) * real(shape.cols) / 32, 1e6 / (cycles + 1));
  const double wanted = std::clamp((std::min)(share, 4e8 / (cycles + 1)), 1.0, 8192.0);
  const Index area = round_up(static_cast<Index>(wanted), width);
  const Index cols = std::clamp<Index>(shape.cols, 1, std::min<Index>(area, 512));
  return {std::clamp<Index>(area / cols, 1, std::max<Index>(1, shape.rows)), cols};
}

/// Calls `solve(x, y)` on the tasks, a pack at a time. It returns a value for each lane.
template <class Solve>
void solve_in_lanes(const std::vector<PairTask>& tasks, const Solve& solve) {
  for (std::size_t first = 0; first < tasks.size(); first += lanes<double>) {
    const std::size_t count = std::min<std::size_t>(lanes<double>, tasks.size() - first);
    LaneSamples x, y;
    for (std::size_t l = 0; l < x.size(); ++l) {
      const PairTask& task = tasks[first + (l < count ? l : 0)];
      x[l] = task.x;
      y[l] = task.y;
    }
    const auto values = solve(x, y);
    for (std::size_t l = 0; l < count; ++l) *tasks[first + l].out = values[l];
  }
}

}  // namespace genkern::detail
