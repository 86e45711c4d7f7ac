// What a hidden Markov model asks of its emissions.
#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "genkern/execution.hpp"
#include "genkern/sequence/detail/markov_chain.hpp"

namespace genkern::detail {

/// Scaled quantities are kept above this or dropped to 0, so that their products stay normal.
inline constexpr double negligible = 1e-140;

/// A row for each observation: its likelihood in each state, over the largest of them.
class EmissionTable {
 public:
  EmissionTable(Index rows, Index states)
      : states_(states),
        stride_(round_up(states, strip_size)),
        logs_(rows * stride_),
        scaled_(rows * stride_),
        offsets_(rows) {}

  /// The caller writes log-likelihoods to `logs(row)`, and then calls this.
  void finish(Index row) {
    double* const values = logs(row);
    std::fill(values + states_, values + stride_, -infinity);
    const double largest = offsets_[row] = *std::max_element(values, values + states_);
    for (Index s = 0; s < stride_; s += lanes<double>) {
      const Doubles relative = load(values + s) - (largest > -infinity ? largest : 0);
      store(values + s, relative);
      store(&scaled_[row * stride_ + s],
            relative > -infinity ? maximum(exp(relative), splat<Doubles>(negligible)) : Doubles{});
    }
  }

  double* logs(Index row) { return &logs_[row * stride_]; }
  const double* logs(Index row) const { return &logs_[row * stride_]; }
  const double* scaled(Index row) const { return &scaled_[row * stride_]; }
  double offset(Index row) const { return offsets_[row]; }

 private:
  Index states_;
  Index stride_;
  Buffer<double> logs_;
  Buffer<double> scaled_;
  Buffer<double> offsets_;
};

/// One sequence as rows of a table: the rows of its symbols, or else rows 0, 1, 2, ...
struct Emitted {
  std::shared_ptr<const EmissionTable> table;
  const Symbol* symbols = nullptr;
  Index length = 0;

  Index row(Index t) const { return symbols ? symbols[t] : t; }
  const double* logs(Index t) const { return table->logs(row(t)); }
  const double* scaled(Index t) const { return table->scaled(row(t)); }

  /// The logarithm of all that the scaling took out.
  double offset() const {
    CompensatedSum<double> sum;
    for (Index t = 0; t < length; ++t) sum.add(table->offset(row(t)));
    return std::isfinite(sum.high) ? sum.total() : sum.high;
  }
};

/// The standard distributions differ between libraries, so these two are spelt out.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(2 * pi * uniform());
  }

  Index choose(const RowMatrix& distributions, Index row) {
    double left = uniform();
    Index chosen = 0;
    for (Index k = 0; k < distributions.cols() && left >= 0; ++k) {
      if (distributions(row, k) > 0) chosen = k;
      left -= distributions(row, k);
    }
    return chosen;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace genkern::detail

namespace genkern {

/// What Baum-Welch adds to the expected counts, and keeps the variances above.
struct Regularization {
  double pseudocount = 0;
  /// One for each dimension of a Gaussian.
  std::vector<double> variance_floors = {};
};

namespace detail {

class Emissions {
 public:
  using Ptr = std::shared_ptr<const Emissions>;

  virtual ~Emissions() = default;
  virtual Index states() const = 0;
  /// Numbers in one observation.
  virtual Index width() const = 0;
  virtual Index parameter_count() const = 0;
  virtual std::vector<RowMatrix> parameters() const = 0;
  virtual void check(const Sequences& sequences) const = 0;
  virtual Emitted emitted(const Sequences& sequences, Index i, Worker& worker) const = 0;
  virtual void sample(Index state, Random& random, double* out) const = 0;

  /// Sufficient statistics, which add up over time and over sequences.
  virtual RowMatrix zero_statistics() const = 0;
  /// `posteriors` has a padded row for each of the steps.
  virtual void add_statistics(const Sequences& sequences, Index i, Range steps,
                              const double* posteriors, RowMatrix& statistics,
                              Worker& worker) const = 0;
  virtual void write_scores(const RowMatrix& statistics, double* out) const = 0;
  virtual Ptr maximize(const RowMatrix& statistics, const Regularization& regularization) const = 0;
};

}  // namespace detail
}  // namespace genkern
