#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "genkern/sequence/emissions.hpp"

namespace genkern::detail {

/// An ambiguity code has the summed probability of its letters.
class CategoricalEmissions final : public Emissions {
 public:
  CategoricalEmissions(const RowMatrix& emission, std::vector<std::vector<Symbol>> ambiguous)
      : emission_(as_distributions(emission, "emission")),
        alphabet_(alphabet_of(emission, std::move(ambiguous))),
        of_code_(RowMatrix::Zero(alphabet_.codes(), emission.rows())) {
    const auto table = std::make_shared<EmissionTable>(alphabet_.codes(), states());
    for (Symbol code = 0; code < alphabet_.codes(); ++code) {
      for (Index s = 0; s < states(); ++s) {
        for (Index k = 0; k < alphabet_.count(code); ++k)
          of_code_(code, s) += emission_(s, alphabet_.member(code, k));
        table->logs(code)[s] = std::log(of_code_(code, s));
      }
      table->finish(code);
    }
    table_ = table;
  }

  Index states() const override { return emission_.rows(); }
  Index width() const override { return 1; }
  Index parameter_count() const override { return emission_.size(); }
  std::vector<RowMatrix> parameters() const override { return {emission_}; }
  const Alphabet& alphabet() const { return alphabet_; }

  /// The probability that `code`, seen in `state`, was `letter`, one of its members.
  double share(Symbol code, Symbol letter, Index state) const {
    return of_code_(code, state) > 0 ? emission_(state, letter) / of_code_(code, state) : 0;
  }

  void check(const Sequences& sequences) const override {
    const Alphabet& theirs = sequences.alphabet();
    if (theirs.letters != alphabet_.letters || theirs.ambiguous != alphabet_.ambiguous) {
      fail(sequences.name(), " is not written in the model's alphabet");
    }
  }

  Emitted emitted(const Sequences& sequences, Index i, Worker&) const override {
    return {table_, sequences.symbols(i), sequences.length(i)};
  }

  void sample(Index state, Random& random, double* out) const override {
    *out = static_cast<double>(random.choose(emission_, state));
  }

  RowMatrix zero_statistics() const override {
    return RowMatrix::Zero(alphabet_.codes(), states());
  }

  void add_statistics(const Sequences& sequences, Index i, Range steps, const double* posteriors,
                      RowMatrix& statistics, Worker& worker) const override {
    for (Index t = steps.begin; t < steps.end; ++t, posteriors += round_up(states(), strip_size)) {
      statistics.row(sequences.symbols(i)[t]) +=
          Eigen::Map<const Eigen::RowVectorXd>(posteriors, states());
    }
    worker.spend(steps.size() * states());
  }

  void write_scores(const RowMatrix& statistics, double* out) const override {
    write_logit_scores(emission_, letter_counts(statistics), out);
  }

  Ptr maximize(const RowMatrix& statistics, const Regularization& regularization) const override {
    const RowMatrix next =
        reestimate(emission_, letter_counts(statistics), regularization.pseudocount);
    return std::make_shared<CategoricalEmissions>(next, alphabet_.ambiguous);
  }

 private:
  static Alphabet alphabet_of(const RowMatrix& emission,
                              std::vector<std::vector<Symbol>> ambiguous) {
    if (emission.rows() == 0) fail("emission has no rows");
    if (emission.cols() > (Index{1} << 30)) fail("emission has more than 2^30 letters");
    const Alphabet alphabet{static_cast<Symbol>(emission.cols()), std::move(ambiguous)};
    return make_sequences({}, alphabet)->alphabet();  // which checks it
  }

  RowMatrix letter_counts(const RowMatrix& statistics) const {
    RowMatrix counts = statistics.topRows(alphabet_.letters).transpose();
    for (Symbol code = alphabet_.letters; code < alphabet_.codes(); ++code) {
      for (const Symbol letter : alphabet_.ambiguous[code - alphabet_.letters]) {
        for (Index s = 0; s < states(); ++s)
          counts(s, letter) += statistics(code, s) * share(code, letter, s);
      }
    }
    return counts;
  }

  RowMatrix emission_;
  Alphabet alphabet_;
  RowMatrix of_code_;
  std::shared_ptr<const EmissionTable> table_;
};

}  // namespace genkern::detail
