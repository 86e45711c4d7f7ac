// The forward-backward recursions for one sequence at a time.
#pragma once

#include <algorithm>
#include <cmath>

#include "genkern/sequence/emissions.hpp"

namespace genkern::detail {

/// Scaling loses a state whose probability underflows, and with structural zeros that state may be
/// the only way on. The backward values bound what was lost; if it could matter, the sequence is
/// done again in logarithms.
class Smoother {
 public:
  explicit Smoother(const MarkovChain& chain) : chain_(chain), stride_(chain.stride()) {}

  /// Returns the log-likelihood. The rest may be read only if that is finite.
  double run(const Emitted& emitted, Worker& worker) {
    length_ = emitted.length;
    if (length_ == 0) return 0;
    if (scales_.size() < length_) {
      scales_ = Buffer<double>(length_);
      values_ = Buffer<double>(3 * length_ * stride_);
    }
    const double offset = emitted.offset();
    if (offset == -infinity) return offset;
    in_logs_ = !(scaled_forward(emitted, worker) && scaled_backward(emitted, worker));
    if (in_logs_) {
      if (!log_forward(emitted, worker)) return -infinity;
      log_backward(worker);
    }
    return offset + sum_of_log_scales();
  }

  const double* posterior(Index t) const { return values_.data() + (2 * length_ + t) * stride_; }

  /// Adds the expected transitions from t to t + 1, for t in `steps`, to rows of padded length.
  void add_transitions(Range steps, double* counts, Worker& worker) {
    const Index states = chain_.states();
    for (Index t = steps.begin; !in_logs_ && t < steps.end; t += 128) {
      const Index count = std::min<Index>(128, steps.end - t);
      chain_.forward.add_outer(forward(t), ahead(t + 1), count, counts);
      worker.spend(count * stride_);
    }
    for (Index t = steps.begin; in_logs_ && t < steps.end; ++t) {
      for (Index i = 0; i < states; ++i) {
        const double all = log_sum(log_transition_.row(i).data(), 1, ahead(t + 1));
        for (Index j = 0; j < states && posterior(t)[i] > 0; ++j) {
          counts[i * stride_ + j] +=
              posterior(t)[i] * std::exp(log_transition_(i, j) + ahead(t + 1)[j] - all);
        }
      }
      worker.spend(20 * states * states);
    }
  }

 private:
  double* forward(Index t) { return values_.data() + t * stride_; }
  /// Emission times backward value, over the scale.
  double* ahead(Index t) { return values_.data() + (length_ + t) * stride_; }
  double* backward(Index t) { return values_.data() + (2 * length_ + t) * stride_; }

  bool scaled_forward(const Emitted& emitted, Worker& worker) {
    std::fill_n(forward(0), stride_, 0.0);
    std::copy_n(chain_.start.data(), chain_.states(), forward(0));
    for (Index t = 0; t < length_; ++t) {
      double* const row = forward(t);
      if (t > 0) chain_.forward.multiply(forward(t - 1), row);
      const double* const emission = emitted.scaled(t);
      Doubles sum{};
      for (Index s = 0; s < stride_; s += lanes<double>) sum += load(row + s) * load(emission + s);
      const double scale = scales_[t] = sum_lanes(sum);
      if (!(scale > 1e-100)) return false;
      const double inverse = 1 / scale;
      for (Index s = 0; s < stride_; s += lanes<double>) {
        const Doubles value = load(row + s) * load(emission + s) * inverse;
        store(row + s, value < negligible ? Doubles{} : value);
      }
      worker.spend(stride_);
    }
    return true;
  }

  /// Leaves the posteriors in place of the backward values.
  bool scaled_backward(const Emitted& emitted, Worker& worker) {
    std::fill_n(backward(length_ - 1), stride_, 1.0);
    for (Index t = length_ - 1; t >= 0; --t) {
      double* const row = backward(t);
      const double* const emission = emitted.scaled(t);
      const double inverse = 1 / scales_[t];
      Doubles largest{};
      for (Index s = 0; s < stride_; s += lanes<double>) {
        const Doubles value = load(row + s);
        const Doubles bound = (value + negligible) * inverse;
        largest = maximum(largest, bound);
        store(ahead(t) + s, bound * load(emission + s));
        store(row + s, value * load(forward(t) + s));
      }
      if (any(largest > 1e-20 / negligible)) return false;
      if (t > 0) chain_.backward.multiply(ahead(t), backward(t - 1));
      worker.spend(stride_);
    }
    return true;
  }

  double sum_of_log_scales() const {
    CompensatedSum<Doubles> sum;
    for (Index t = 0; t < length_; t += lanes<double>) {
      const Doubles scales = load_first<double>(scales_.data() + t, length_ - t);
      sum.add(in_logs_ ? scales : scales > 0 ? log(scales) : Doubles{});
    }
    return sum.total();
  }

  /// The logarithm of the sum over states s of exp(a[s * step] + b[s]).
  double log_sum(const double* a, Index step, const double* b) const {
    double largest = -infinity;
    for (Index s = 0; s < chain_.states(); ++s) largest = (std::max)(largest, a[s * step] + b[s]);
    double sum = 0;
    for (Index s = 0; s < chain_.states(); ++s) {
      const double term = a[s * step] + b[s];
      if (term > largest - 50) sum += std::exp(term - largest);
    }
    return largest + std::log((std::max)(sum, 1.0));
  }

  /// Subtracts the logarithm of the total from a row, and returns it.
  double log_normalize(double* row) const {
    const double largest = *std::max_element(row, row + chain_.states());
    if (largest == -infinity) return largest;
    for (Index s = 0; s < chain_.states(); ++s) row[s] -= largest;
    const double zero = 0;
    const double total = log_sum(&zero, 0, row);
    for (Index s = 0; s < chain_.states(); ++s) row[s] -= total;
    return largest + total;
  }

  bool log_forward(const Emitted& emitted, Worker& worker) {
    const Index states = chain_.states();
    const auto logarithm = [](double p) { return std::log(p); };
    if (log_transition_.size() == 0) log_transition_ = chain_.transition.unaryExpr(logarithm);
    for (Index t = 0; t < length_; ++t) {
      double* const row = forward(t);
      double* const emission = ahead(t);
      for (Index s = 0; s < states; ++s) {
        row[s] = t == 0 ? logarithm(chain_.start(0, s))
                        : log_sum(&log_transition_(0, s), states, forward(t - 1));
        emission[s] = row[s] > -infinity ? emitted.logs(t)[s] : -infinity;
      }
      // Rescaled among reachable states alone, so that an outlier does not absorb the rest.
      scales_[t] = log_normalize(emission);
      if (scales_[t] == -infinity) return false;
      for (Index s = 0; s < states; ++s) row[s] += emission[s];
      scales_[t] += log_normalize(row);
      worker.spend(20 * states * states);
    }
    return true;
  }

  void log_backward(Worker& worker) {
    const Index states = chain_.states();
    for (Index t = length_ - 1; t >= 0; --t) {
      double* const row = backward(t);
      for (Index s = 0; s < states; ++s) {
        row[s] = t + 1 == length_ ? 0 : log_sum(log_transition_.row(s).data(), 1, ahead(t + 1));
        ahead(t)[s] += row[s];
        row[s] += forward(t)[s];
      }
      log_normalize(ahead(t));
      log_normalize(row);
      for (Index s = 0; s < stride_; ++s) row[s] = s < states ? std::exp(row[s]) : 0;
      worker.spend(20 * states * states);
    }
  }

  const MarkovChain& chain_;
  Index stride_;
  Index length_ = 0;
  bool in_logs_ = false;
  Buffer<double> values_;
  Buffer<double> scales_;
  RowMatrix log_transition_;
};

}  // namespace genkern::detail
