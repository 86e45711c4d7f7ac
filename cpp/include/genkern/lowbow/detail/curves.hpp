// Documents as curves in the simplex: locally weighted bags of words (Lebanon 2006).
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"

namespace genkern::detail {

class Curves {
 public:
  /// Document i is tokens[offsets[i]], ..., tokens[offsets[i + 1] - 1], each below `words`.
  Curves(std::vector<Index> tokens, std::vector<Index> offsets, Index words, double sigma,
         const Execution& execution)
      : slots_(std::move(tokens)), offsets_(std::move(offsets)), sigma_(sigma) {
    if (!(sigma >= 1e-12 && sigma <= 1e12)) {
      fail("sigma must be between 1e-12 and 1e12, got ", sigma);
    }
    if (offsets_.empty() || words < 0) fail("the documents are corrupt; rebuild them");
    check_offsets(offsets_.data(), size(), count_of(slots_), "a set of documents");
    std::vector<std::vector<Index>> distinct(size());
    for_each_sample(size(), 40 * count_of(slots_), execution, [&](Index i, Worker& worker) {
      std::vector<std::pair<Index, Index>> sorted;
      sorted.reserve(offsets_[i + 1] - offsets_[i]);
      for (Index k = offsets_[i]; k < offsets_[i + 1]; ++k) sorted.emplace_back(slots_[k], k);
      std::sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.first < b.first; });
      for (const auto& [word, k] : sorted) {
        if (word < 0 || word >= words) {
          fail("document ", i, " has token ", word, "; number the words from 0 to ", words - 1);
        }
        if (distinct[i].empty() || distinct[i].back() != word) distinct[i].push_back(word);
        slots_[k] = count_of(distinct[i]) - 1;
      }
      worker.spend(count_of(sorted));
    });
    pattern_.cols = words;
    for (const std::vector<Index>& row : distinct) {
      for (const Index word : row) pattern_.add(word, 0);
      pattern_.end_row();
    }
  }

  Index size() const { return count_of(offsets_) - 1; }

  /// Every document's point (order 0) or tangent (order 1) at one location.
  Compressed at(double location, int order, const Execution& execution) const {
    check_location(location);
    if (order < 0 || order > 1) fail("the order must be 0 or 1");
    Compressed rows = pattern_;
    for_each_sample(size(), 30 * count_of(slots_), execution, [&](Index i, Worker& worker) {
      const Range row = rows.entries(i);
      const auto jet = worker.scratch<double>(3 * row.size());
      derivatives(i, location, order > 0, jet.data(), worker);
      std::copy_n(jet.data() + order * row.size(), row.size(), rows.values.data() + row.begin);
    });
    return rows;
  }

  /// The speed and the geodesic curvature of document i, in the Fisher metric.
  std::pair<double, double> motion(Index i, double location, double smoothing,
                                   Worker& worker) const {
    check_location(location);
    const Index n = pattern_.entries(i).size();
    const auto jet = worker.scratch<double>(3 * n);
    derivatives(i, location, true, jet.data(), worker);
    const double scale = 1 / (1 + smoothing * static_cast<double>(pattern_.cols));
    double* const root = jet.data();
    double* const u1 = root + n;
    double* const u2 = u1 + n;
    double squared = 0;
    double along = 0;
    for (Index w = 0; w < n; ++w) {
      const double p = root[w] + smoothing;
      const double rate = p > 0 ? u1[w] / p : 0;
      root[w] = std::sqrt(p * scale);
      u1[w] = root[w] * rate;
      u2[w] = p > 0 ? root[w] * (u2[w] / p - rate * rate / 2) : 0;
      squared += u1[w] * u1[w];
      along += u1[w] * u2[w];
    }
    if (!(squared > 1e-200)) return {std::sqrt(squared), 0};
    // What is left of the acceleration, without its parts along the path and the sphere's radius.
    double bend = static_cast<double>(pattern_.cols - n) * smoothing * scale / 4;
    for (Index w = 0; w < n; ++w) {
      const double part = (u2[w] - along / squared * u1[w]) / squared + root[w] / 2;
      bend += part * part;
    }
    return {std::sqrt(squared), std::sqrt(bend)};
  }

 private:
  /// The normal distribution function, as a constant and a rest that keeps its digits.
  struct Cumulative {
    explicit Cumulative(double z)
        : whole(std::abs(z) < 1 ? 0 : std::copysign(1.0, z)),
          rest(whole == 0 ? std::erf(z / std::sqrt(2.0))
                          : -whole * std::erfc(std::abs(z) / std::sqrt(2.0))) {}
    double whole;
    double rest;
  };

  static void check_location(double location) {
    if (!(location >= 0 && location <= 1)) {
      fail("a location on the curve must be between 0 and 1, got ", location);
    }
  }

  /// Writes the point over the document's own words, then with `moving` two derivatives.
  void derivatives(Index i, double location, bool moving, double* jet, Worker& worker) const {
    const Index n = pattern_.entries(i).size();
    std::fill_n(jet, 3 * n, 0.0);
    const Index length = offsets_[i + 1] - offsets_[i];
    if (length == 0) return;
    const auto size = static_cast<double>(length);
    // Beyond this many deviations, a weight would be subnormal.
    constexpr double reach = 37;
    const auto first = static_cast<Index>((std::max)(0.0, (location - reach * sigma_) * size - 1));
    const auto last = static_cast<Index>((std::min)(size, (location + reach * sigma_) * size + 1));
    const auto z_at = [&](Index k) {
      return std::clamp((static_cast<double>(k) / size - location) / sigma_, -reach, reach);
    };
    const auto slope = [&](double z) { return -std::sqrt(2 / pi) * std::exp(-z * z / 2) / sigma_; };
    double z = z_at(first);
    Cumulative before(z);
    double slope_before = moving ? slope(z) : 0;
    for (Index k = first; k < last; ++k) {
      const Index w = slots_[offsets_[i] + k];
      const double next = z_at(k + 1);
      const Cumulative after(next);
      jet[w] += (std::max)(0.0, (after.whole - before.whole) + (after.rest - before.rest));
      if (moving) {
        const double slope_after = slope(next);
        jet[n + w] += slope_after - slope_before;
        jet[2 * n + w] += (next * slope_after - z * slope_before) / sigma_;
        slope_before = slope_after;
      }
      z = next;
      before = after;
      worker.spend(4);
    }
    double total[3] = {};
    for (Index w = 0; w < n; ++w) {
      for (int d = 0; d < 3; ++d) total[d] += jet[d * n + w];
    }
    for (Index w = 0; w < n; ++w) {
      jet[w] /= total[0];
      if (!moving) continue;
      jet[n + w] = (jet[n + w] - jet[w] * total[1]) / total[0];
      jet[2 * n + w] = (jet[2 * n + w] - 2 * jet[n + w] * total[1] - jet[w] * total[2]) / total[0];
    }
    worker.spend(n);
  }

  std::vector<Index> slots_;  // of each token, among its document's distinct words
  std::vector<Index> offsets_;
  double sigma_;
  Compressed pattern_;
};

}  // namespace genkern::detail
