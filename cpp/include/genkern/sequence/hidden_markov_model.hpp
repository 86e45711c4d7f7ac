#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/detail/parallel.hpp"
#include "genkern/sequence/detail/categorical_emissions.hpp"
#include "genkern/sequence/detail/smoother.hpp"
#include "genkern/sequence/detail/viterbi.hpp"

namespace genkern {

/// An immutable model; see `categorical_hmm` and `gaussian_hmm`.
class HiddenMarkovModel {
 public:
  using Ptr = std::shared_ptr<const HiddenMarkovModel>;

  HiddenMarkovModel(const RowMatrix& start, const RowMatrix& transition,
                    detail::Emissions::Ptr emissions)
      : chain_(start, transition), emissions_(std::move(emissions)) {
    if (emissions_->states() != chain_.states()) {
      detail::fail("start has ", chain_.states(), " states, but the emissions have ",
                   emissions_->states());
    }
  }

  const detail::MarkovChain& chain() const { return chain_; }
  const detail::Emissions& emissions() const { return *emissions_; }
  Index states() const { return chain_.states(); }
  Index parameter_count() const {
    return states() * (1 + states()) + emissions_->parameter_count();
  }

  /// Calls visit(batch, i, log_likelihood, smoother, worker) on every sequence. The batches do not
  /// depend on the threads, so neither do sums over them.
  template <class Visit>
  void smooth(const Sequences& sequences, const Execution& execution, const Visit& visit) const {
    emissions_->check(sequences);
    const Index size = detail::ceil_div(sequences.size(), batches(sequences));
    detail::parallel_for(batches(sequences), execution, [&](Index batch, Worker& worker) {
      detail::Smoother smoother(chain_);
      const Range range = detail::piece(batch, size, sequences.size());
      for (Index i = range.begin; i < range.end; ++i) {
        const double log_likelihood =
            smoother.run(emissions_->emitted(sequences, i, worker), worker);
        visit(batch, i, log_likelihood, smoother, worker);
        worker.poll();
      }
    });
  }

  /// The same, where posteriors are needed; it refuses the first impossible sequence.
  template <class Visit>
  void smooth_possible(const Sequences& sequences, const Execution& execution,
                       const Visit& visit) const {
    std::vector<char> impossible(sequences.size());
    smooth(sequences, execution,
           [&](Index batch, Index i, double value, auto& smoother, Worker& worker) {
             impossible[i] = value == -detail::infinity;
             if (!impossible[i]) visit(batch, i, value, smoother, worker);
           });
    refuse_impossible(sequences, impossible, "posterior");
  }

  std::vector<double> log_likelihoods(const Sequences& sequences,
                                      const Execution& execution = {}) const {
    std::vector<double> values(sequences.size());
    smooth(sequences, execution,
           [&](Index, Index i, double value, auto&, Worker&) { values[i] = value; });
    return values;
  }

  /// A row for each position of each sequence.
  RowMatrix posteriors(const Sequences& sequences, const Execution& execution = {}) const {
    RowMatrix values(sequences.total_length(), states());
    smooth_possible(sequences, execution, [&](Index, Index i, double, auto& smoother, Worker&) {
      for (Index t = 0; t < sequences.length(i); ++t) {
        std::copy_n(smoother.posterior(t), states(), &values(sequences.offset(i) + t, 0));
      }
    });
    return values;
  }

  /// The most probable states (Viterbi 1967) of all the sequences, end to end, and for each
  /// sequence the logarithm of its joint probability with them.
  std::pair<std::vector<Index>, std::vector<double>> decode(const Sequences& sequences,
                                                            const Execution& execution = {}) const {
    emissions_->check(sequences);
    const detail::Viterbi viterbi(chain_);
    std::vector<Index> paths(sequences.total_length());
    std::vector<double> values(sequences.size());
    std::vector<char> impossible(sequences.size());
    const Index work = sequences.total_length() * states() * states();
    detail::for_each_sample(sequences.size(), work, execution, [&](Index i, Worker& worker) {
      values[i] = viterbi.run(emissions_->emitted(sequences, i, worker),
                              paths.data() + sequences.offset(i), worker);
      impossible[i] = values[i] == -detail::infinity;
    });
    refuse_impossible(sequences, impossible, "path");
    return {std::move(paths), std::move(values)};
  }

  /// Gradients of the log-likelihood: start logits, transition logits by row, then the emissions.
  RowMatrix fisher_scores(const Sequences& sequences, const Execution& execution = {}) const {
    RowMatrix scores(sequences.size(), parameter_count());
    smooth_possible(
        sequences, execution, [&](Index, Index i, double, auto& smoother, Worker& worker) {
          Counts counts = zero_counts();
          add_counts(sequences, i, smoother, counts, worker);
          double* out = detail::write_logit_scores(chain_.start, counts.start, &scores(i, 0));
          out = detail::write_logit_scores(chain_.transition, counts.transition.leftCols(states()),
                                           out);
          emissions_->write_scores(counts.emission, out);
        });
    return scores;
  }

  /// One step of Baum-Welch: the next model, and the log-likelihood under this one.
  std::pair<Ptr, double> baum_welch_step(const Sequences& sequences,
                                         const Regularization& regularization,
                                         const Execution& execution = {}) const {
    detail::require_nonnegative("pseudocount", regularization.pseudocount);
    std::vector<Counts> parts(batches(sequences), zero_counts());
    smooth_possible(sequences, execution,
                    [&](Index batch, Index i, double value, auto& smoother, Worker& worker) {
                      add_counts(sequences, i, smoother, parts[batch], worker);
                      parts[batch].log_likelihood += value;
                    });
    Counts all = zero_counts();
    for (const Counts& part : parts) {
      all.start += part.start;
      all.transition += part.transition;
      all.emission += part.emission;
      all.log_likelihood += part.log_likelihood;
    }
    const double pseudocount = regularization.pseudocount;
    return {
        std::make_shared<HiddenMarkovModel>(
            detail::reestimate(chain_.start, all.start, pseudocount),
            detail::reestimate(chain_.transition, all.transition.leftCols(states()), pseudocount),
            emissions_->maximize(all.emission, regularization)),
        all.log_likelihood};
  }

  /// A row for each position of each sequence; a symbol is one number.
  RowMatrix sample(const std::vector<Index>& lengths, std::uint64_t seed,
                   const Execution& execution = {}) const {
    Index total = 0;
    for (const Index length : lengths) {
      if (length < 0 || length > (Index{1} << 40) - total)
        detail::fail("cannot sample the length ", length);
      total += length;
    }
    RowMatrix values(total, emissions_->width());
    detail::parallel_for(1, execution, [&](Index, Worker& worker) {
      detail::Random random(seed);
      Index row = 0;
      for (const Index length : lengths) {
        for (Index t = 0, state = 0; t < length; ++t) {
          state = t == 0 ? random.choose(chain_.start, 0) : random.choose(chain_.transition, state);
          emissions_->sample(state, random, &values(row++, 0));
          worker.spend(states());
        }
      }
    });
    return values;
  }

 private:
  struct Counts {
    RowMatrix start, transition, emission;
    double log_likelihood;
  };

  static void refuse_impossible(const Sequences& sequences, const std::vector<char>& impossible,
                                const char* wanted) {
    const auto first = std::find(impossible.begin(), impossible.end(), 1);
    if (first == impossible.end()) return;
    detail::fail("sequence ", first - impossible.begin(), " of ", sequences.name(),
                 " has probability zero under the model, so it has no ", wanted,
                 "; drop it, or fit the model with a pseudocount");
  }

  Index batches(const Sequences& sequences) const {
    const Index worth =
        (std::min)(sequences.size(), sequences.total_length() * chain_.stride() / 8000);
    // Baum-Welch holds a set of counts for each batch, so a large model takes fewer.
    const Index most = std::clamp<Index>((Index{1} << 21) / parameter_count(), 8, 128);
    return std::clamp<Index>(worth, 1, most);
  }

  Counts zero_counts() const {
    return {RowMatrix::Zero(1, states()), RowMatrix::Zero(states(), chain_.stride()),
            emissions_->zero_statistics(), 0};
  }

  void add_counts(const Sequences& sequences, Index i, detail::Smoother& smoother, Counts& counts,
                  Worker& worker) const {
    const Index length = sequences.length(i);
    if (length == 0) return;
    counts.start += Eigen::Map<const RowMatrix>(smoother.posterior(0), 1, states());
    smoother.add_transitions({0, length - 1}, counts.transition.data(), worker);
    for (Index k = 0; k * 64 < length; ++k) {
      const Range steps = detail::piece(k, 64, length);
      emissions_->add_statistics(sequences, i, steps, smoother.posterior(steps.begin),
                                 counts.emission, worker);
    }
  }

  detail::MarkovChain chain_;
  detail::Emissions::Ptr emissions_;
};

/// `start` is one row; `emission` has a row for each state and a column for each letter.
inline HiddenMarkovModel::Ptr categorical_hmm(
    const RowMatrix& start, const RowMatrix& transition, const RowMatrix& emission,
    const std::vector<std::vector<Symbol>>& ambiguous = {}) {
  return std::make_shared<HiddenMarkovModel>(
      start, transition, std::make_shared<detail::CategoricalEmissions>(emission, ambiguous));
}

}  // namespace genkern
