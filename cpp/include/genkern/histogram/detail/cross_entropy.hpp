// The Kullback-Leibler divergence between dense histograms, as an entropy and a matrix product.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/engine/dense.hpp"
#include "genkern/engine/refined.hpp"

namespace genkern::detail {

/// A smaller probability is left out of the product, which subnormal numbers would slow down.
template <class T>
inline constexpr T least_weight = static_cast<T>(is_float32<T> ? 1e-30 : 1e-290);

/// Writes the probabilities of a row and their logarithms, minus infinity in empty bins. Both have
/// room for whole packs.
template <class T>
using ReadLogs = void (*)(const Rows&, Index row, T* weights, T* logs, Worker&);

template <class T>
class LogRows {
 public:
  struct Parts {
    bool weights;
    bool logs;
  };

  struct Summary {
    double own;                       // the sum of p log p
    double threshold;                 // a smaller divergence from this row is not trusted
    double left_out;                  // no less than the probabilities that are not in the product
    double deepest;                   // the largest finite -log p
    std::vector<std::uint64_t> gaps;  // a bit for each empty bin; nothing if there is none
  };

  LogRows(const Rows& rows, ReadLogs<T> read, Parts parts, const Execution& execution)
      : bins_(rows.bins()),
        stride_(round_up(bins_ + 1, lanes<T>)),
        weights_(parts.weights ? rows.size() * stride_ : 0),
        logs_(parts.logs ? rows.size() * stride_ : 0),
        summaries_(static_cast<std::size_t>(rows.size())) {
    for_each_sample(rows.size(), 2 * rows.size() * bins_, execution, [&](Index i, Worker& worker) {
      const auto unwanted = worker.scratch<T>(stride_);
      T* const p = parts.weights ? &weights_[i * stride_] : unwanted.data();
      T* const logs = parts.logs ? &logs_[i * stride_] : unwanted.data();
      read(rows, i, p, logs, worker);
      std::fill(p + bins_, p + stride_, T{});
      std::fill(logs + bins_, logs + stride_, T{});
      summaries_[static_cast<std::size_t>(i)] = finish(p, logs);
      worker.spend(bins_);
    });
  }

  Operand<T> weights(Range rows) const {
    return {&weights_[rows.begin * stride_], stride_, rows.size()};
  }
  Operand<T> logs(Range rows) const { return {&logs_[rows.begin * stride_], stride_, rows.size()}; }
  const Summary& summary(Index i) const { return summaries_[static_cast<std::size_t>(i)]; }

 private:
  /// Clears empty bins and negligible weights, and sums the row up.
  Summary finish(T* p, T* logs) const {
    using V = Pack<T>;
    constexpr T none = -Limits<T>::infinity();
    constexpr Index run = 8 * lanes<T>;
    Summary row{};
    CompensatedSum<double> own;
    V deepest{};
    for (Index first = 0; first < stride_; first += run) {
      const Index last = (std::min)(first + run, stride_);
      V own_run{};
      V least = splat<V>(1);
      for (Index b = first; b < last; b += lanes<T>)
        least = minimum(least, b + lanes<T> > bins_ ? V{} : load(p + b));
      for (Index b = first; any(least < least_weight<T>) && b < (std::min)(last, bins_); ++b) {
        if (!(p[b] < least_weight<T>)) continue;
        if (p[b] > 0) row.left_out += static_cast<double>(least_weight<T>);
        p[b] = 0;
        if (logs[b] != none) continue;
        logs[b] = 0;
        row.gaps.resize(static_cast<std::size_t>(ceil_div(bins_, 64)));
        row.gaps[static_cast<std::size_t>(b / 64)] |= std::uint64_t{1} << b % 64;
      }
      for (Index b = first; b < last; b += lanes<T>) {
        own_run += load(p + b) * load(logs + b);
        deepest = minimum(deepest, load(logs + b));
      }
      own.add(static_cast<double>(sum_lanes(own_run)));
    }
    row.own = own.total();
    row.threshold = trust_threshold<T>(1 + std::abs(row.own), 16 + product_roundings<T>(bins_));
    row.deepest = -static_cast<double>(least_lane(deepest));
    return row;
  }

  Index bins_;
  Index stride_;
  Buffer<T> weights_;
  Buffer<T> logs_;
  std::vector<Summary> summaries_;
};

/// NaN where the difference cancels.
template <class T>
class CrossEntropyPairs final : public Pairs {
  using Side = LogRows<T>;
  using Summary = typename Side::Summary;

 public:
  CrossEntropyPairs(const RowsPtr& x, const RowsPtr& y, ReadLogs<T> read, bool symmetric,
                    const Execution& execution)
      : Pairs({x->size(), y->size()},
              product_tile({x->size(), y->size()}, x->bins(), symmetric && x == y)),
        bins_(round_up(x->bins(), lanes<T>)),
        symmetric_(symmetric) {
    const auto prepare = [&](const Rows& rows, typename Side::Parts parts) {
      return rows.prepared<Side>(parts, [&] { return Side(rows, read, parts, execution); });
    };
    x_ = prepare(*x, {true, symmetric || x == y});
    y_ = x == y ? x_ : prepare(*y, {symmetric, true});
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    const Index count = rows.size() * cols.size();
    multiply(x_->weights(rows), y_->logs(cols), bins_, out, worker);
    if (symmetric_) {
      const auto back = worker.scratch<double>(count);
      multiply(x_->logs(rows), y_->weights(cols), bins_, back.data(), worker);
      for (Index k = 0; k < count; ++k) out[k] += back[k];
    }
    const Index width = cols.size();
    const auto others = worker.scratch<double>(4 * width);
    double* const own = others.data();
    double* const threshold = own + width;
    double* const left_out = threshold + width;
    double* const deepest = left_out + width;
    bool gaps = false;
    for (Index j = 0; j < width; ++j) {
      const Summary& q = y_->summary(cols.begin + j);
      own[j] = symmetric_ ? q.own : 0;
      threshold[j] = symmetric_ ? q.threshold : 0;
      left_out[j] = symmetric_ ? q.left_out : 0;
      deepest[j] = q.deepest;
      gaps = gaps || !q.gaps.empty();
    }
    for (Index i = rows.begin; i < rows.end; ++i, out += width) {
      const Summary& p = x_->summary(i);
      apply(
          [&p](Doubles cross, Doubles q_own, Doubles q_threshold, Doubles q_left_out,
               Doubles q_deepest) {
            const Doubles value = (p.own + q_own) - cross;
            const Doubles lost = maximum(p.left_out * q_deepest, q_left_out * p.deepest);
            const Doubles least = (p.threshold + q_threshold) + lost * (is_float32<T> ? 1e4 : 1e11);
            return ((value >= least) & (value < infinity)) ? value : splat<Doubles>(not_a_number);
          },
          width, out, own, threshold, left_out, deepest);
      for (Index j = 0; (gaps || (symmetric_ && !p.gaps.empty())) && j < width; ++j) {
        const Summary& q = y_->summary(cols.begin + j);
        if (has_more(q.gaps, p.gaps) || (symmetric_ && has_more(p.gaps, q.gaps))) out[j] = infinity;
      }
    }
  }

 private:
  /// Whether `a` has a bit that `b` lacks.
  static bool has_more(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b) {
    if (a.empty() || b.empty()) return !a.empty();
    for (std::size_t first = 0; first < a.size(); first += 16) {
      std::uint64_t more = 0;
      for (std::size_t k = first; k < (std::min)(first + 16, a.size()); ++k) more |= a[k] & ~b[k];
      if (more != 0) return true;
    }
    return false;
  }

  std::shared_ptr<const Side> x_;
  std::shared_ptr<const Side> y_;
  Index bins_;
  bool symmetric_;
};

/// `careful` computes the same values without cancellation.
inline PairsPtr by_cross_entropy(const RowsPtr& x, const RowsPtr& y, ReadLogs<float> narrow,
                                 ReadLogs<double> wide, bool symmetric, PairsPtr careful,
                                 const Request& request) {
  PairsPtr fast;
  if (x->float32() && y->float32()) {
    fast = std::make_shared<CrossEntropyPairs<float>>(x, y, narrow, symmetric, request.execution);
  } else {
    fast = std::make_shared<CrossEntropyPairs<double>>(x, y, wide, symmetric, request.execution);
  }
  return std::make_shared<Refined>(std::move(fast), std::move(careful), x == y);
}

template <class T>
void read_histogram_logs(const Rows& rows, Index i, T* weights, T* logs, Worker&) {
  const Index padded = round_up(rows.bins(), lanes<T>);
  rows.read(i, {0, padded}, weights);
  for (Index b = 0; b < padded; b += lanes<T>) store(logs + b, log(load(weights + b)));
}

}  // namespace genkern::detail
