// Divergences between the softmaxes of rows of logits. The usual engines compare the probabilities,
// and a value so small that their rounding matters is computed again from differences of logits.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/data/rows.hpp"
#include "genkern/engine/bounds.hpp"
#include "genkern/engine/pair_function.hpp"
#include "genkern/engine/refined.hpp"

namespace genkern::detail {

using RowEngine = PairsPtr (*)(const RowsPtr&, const RowsPtr&, const Request&);

/// Writes the logits of a row, with masked ones up to `padded`.
inline void read_logits(const Rows& rows, Index i, Index padded, double* out) {
  rows.matrix().visit_row(
      i, [&](const auto* values, Index count) { std::copy_n(values, count, out); });
  std::fill(out + rows.bins(), out + padded, -infinity);
}

/// Writes the probabilities of a row, and their logarithms unless `logs` is null. A probability
/// below `least` but not 0 becomes `instead`.
template <class T>
void read_softmax(const Rows& rows, Index i, T* weights, T* logs, double least, double instead,
                  Worker& worker) {
  const Index padded = round_up(rows.bins(), lanes<double>);
  const auto logits = worker.scratch<double>(2 * padded);
  double* const powers = logits.data() + padded;
  read_logits(rows, i, padded, logits.data());
  const double top = rows.largest_logit(i);
  CompensatedSum<Doubles> sum;
  for (Index b = 0; b < padded; b += lanes<double>) {
    store(powers + b, exp(load(&logits[b]) - top));
    sum.add(load(powers + b));
  }
  const double share = 1 / sum.total();
  const double log_share = std::log(share);
  for (Index b = 0; b < rows.bins(); ++b) {
    const double p = powers[b] * share;
    weights[b] = static_cast<T>(p >= least ? p : powers[b] > 0 ? instead : 0);
  }
  constexpr auto lowest = static_cast<double>(Limits<T>::lowest());
  for (Index b = 0; logs && b < rows.bins(); ++b) {
    const double log_p = (logits[b] - top) + log_share;
    logs[b] = static_cast<T>(logits[b] > -infinity && log_p < lowest ? lowest : log_p);
  }
  worker.spend(4 * padded);
}

template <class T>
RowsPtr softmax_as(const Rows& rows, const Execution& execution) {
  const auto values = std::make_shared<Buffer<T>>(rows.size() * rows.bins());
  for_each_sample(rows.size(), 4 * values->size(), execution, [&](Index i, Worker& worker) {
    // Subnormal numbers would slow the engines down, and cannot be felt in a value that is kept.
    read_softmax<T>(rows, i, values->data() + i * rows.bins(), nullptr,
                    is_float32<T> ? 1e-30 : 1e-280, 0, worker);
  });
  const Matrix matrix{rows.size(), rows.bins(), is_float32<T>, values->data(),
                      nullptr,     nullptr,     values};
  return std::make_shared<Rows>(matrix, Domain::histogram, 0, "the softmax", execution,
                                rows.kept());
}

inline RowsPtr softmax_of(const Rows& rows, bool float32, const Execution& execution) {
  return *rows.prepared<RowsPtr>(float32, [&] {
    return float32 ? softmax_as<float>(rows, execution) : softmax_as<double>(rows, execution);
  });
}

/// What one bin adds to a divergence, from the root of the larger probability and log(p / q).
using LogitTerm = Doubles (*)(Doubles root, Doubles log_ratio);

/// 1 - min(p, q) / max(p, q)
GENKERN_INLINE Doubles shortfall(Doubles log_ratio) { return -expm1(-abs(log_ratio)); }

/// a - b and what its rounding lost, which is 0 unless both are finite.
GENKERN_INLINE std::pair<Doubles, Doubles> exact_difference(Doubles a, Doubles b) {
  CompensatedSum<Doubles> sum{a, {}};
  sum.add(-b);
  return {sum.high, abs(sum.low) < infinity ? sum.low : Doubles{}};
}

/// No probability is ever subtracted from another.
inline double sum_in_logs(LogitTerm term, const Rows& x, Index i, const Rows& y, Index j,
                          Worker& worker) {
  const Index padded = round_up(x.bins(), lanes<double>);
  const auto memory = worker.scratch<double>(3 * padded);
  double* const first = memory.data();
  double* const second = first + padded;
  double* const gaps = second + padded;
  read_logits(x, i, padded, first);
  read_logits(y, j, padded, second);
  const auto x_top = splat<Doubles>(x.largest_logit(i));
  const auto y_top = splat<Doubles>(y.largest_logit(j));
  const auto shift = exact_difference(x_top, y_top);
  Doubles x_sum{}, y_sum{}, excess{};
  for (Index b = 0; b < padded; b += lanes<double>) {
    const Doubles u = load(first + b);
    const Doubles v = load(second + b);
    const auto raw = exact_difference(u, v);
    const Doubles gap = maximum(u, v) > -infinity
                            ? (raw.first - shift.first) + (raw.second - shift.second)
                            : Doubles{};
    const Doubles p = exp((u - x_top) * 0.5);
    const Doubles q = exp((v - y_top) * 0.5);
    x_sum += p * p;
    y_sum += q * q;
    excess += (gap > 0 ? p * p : -q * q) * shortfall(gap);
    store(first + b, p);
    store(second + b, q);
    store(gaps + b, gap);
  }
  const double x_total = sum_lanes(x_sum);
  const double y_total = sum_lanes(y_sum);
  const double rise = sum_lanes(excess) / y_total;
  const double log_totals = std::abs(rise) < 0.5 ? std::log1p(rise) : std::log(x_total / y_total);
  const double x_scale = 1 / std::sqrt(x_total);
  const double y_scale = 1 / std::sqrt(y_total);
  Doubles sum{};
  for (Index b = 0; b < padded; b += lanes<double>) {
    const Doubles log_ratio = load(gaps + b) - log_totals;
    sum += term(log_ratio > 0 ? load(first + b) * x_scale : load(second + b) * y_scale, log_ratio);
  }
  worker.spend(16 * padded);
  return sum_lanes(sum);
}

inline PairsPtr pairs_in_logs(LogitTerm term, const RowsPtr& x, const RowsPtr& y,
                              const Request& request) {
  check_comparable(*x, *y, true);
  return pair_function(x->size(), y->size(), 16 * static_cast<double>(x->bins()), request,
                       [term, x, y](Index i, Index j, Worker& worker) {
                         return sum_in_logs(term, *x, i, *y, j, worker);
                       });
}

/// How a divergence feels a relative error e in the probabilities.
enum class Sensitivity {
  quadratic,  // by about e sqrt(value)
  linear,     // by e
  roots,      // by e sqrt(bins)
};

inline PairsPtr on_logits(RowEngine engine, LogitTerm term, Sensitivity sensitivity,
                          const RowsPtr& x, const RowsPtr& y, const Request& request) {
  PairsPtr careful = pairs_in_logs(term, x, y, request);
  if (request.matched) return careful;
  const bool float32 = x->float32() && y->float32();
  const RowsPtr p = softmax_of(*x, float32, request.execution);
  const PairsPtr plain =
      engine(p, x == y ? p : softmax_of(*y, float32, request.execution), request);
  double least = float32 ? 1e-5 : 1e-6;
  if (sensitivity == Sensitivity::roots) least *= static_cast<double>(x->bins());
  if (sensitivity != Sensitivity::quadratic) least = std::sqrt(least);
  const PairsPtr fast = transform(
      plain, [least](Doubles v) { return v >= least ? v : splat<Doubles>(not_a_number); });
  return rising_with(std::make_shared<Refined>(fast, std::move(careful), x == y), plain,
                     [least](double v) { return (std::max)(v, least); });
}

}  // namespace genkern::detail
