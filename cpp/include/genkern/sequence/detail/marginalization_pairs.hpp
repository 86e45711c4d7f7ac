// The forward recursion on the product of two sequences' emissions, for many pairs at once.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "genkern/engine/pair_function.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern::detail {

/// Sequences with their emission likelihoods under one model.
struct EmittedSet {
  HiddenMarkovModel::Ptr model;
  SequencesPtr sequences;
  std::vector<Emitted> emitted;
  std::vector<double> offsets;
  /// Whether no scaled emission is so small that a product of two could underflow.
  std::vector<char> moderate;
};

using EmittedSetPtr = std::shared_ptr<const EmittedSet>;

/// With `for_normalizing`, what normalisation would cancel is left out, since a far outlier makes
/// it large enough to round the rest away.
inline EmittedSetPtr emit(const HiddenMarkovModel::Ptr& model, const SequencesPtr& sequences,
                          bool for_normalizing, const Request& request) {
  model->emissions().check(*sequences);
  const auto n = static_cast<std::size_t>(sequences->size());
  const auto set = std::make_shared<EmittedSet>(EmittedSet{
      model, sequences, std::vector<Emitted>(n), std::vector<double>(n), std::vector<char>(n, 1)});
  const Index work = sequences->total_length() * model->states() * model->emissions().width();
  for_each_sample(sequences->size(), work, request.execution, [&](Index i, Worker& worker) {
    const Emitted& emitted = set->emitted[i] = model->emissions().emitted(*sequences, i, worker);
    const double offset = emitted.offset();
    set->offsets[i] = for_normalizing && offset > -infinity ? 0 : offset;
    const auto tiny = [](double value) { return value > 0 && value < 1e-80; };
    for (Index t = 0; t < emitted.length; ++t) {
      if (std::any_of(emitted.scaled(t), emitted.scaled(t) + model->states(), tiny))
        set->moderate[i] = 0;
    }
  });
  return set;
}

/// One pair, by the smoother, which copes with any underflow.
inline double log_marginalization_of_pair(const EmittedSet& left, Index i, const EmittedSet& right,
                                          Index j, Worker& worker) {
  const MarkovChain& chain = left.model->chain();
  const Emitted& x = left.emitted[i];
  const Emitted& y = right.emitted[j];
  const Index length = (std::max)(x.length, y.length);
  const auto table = std::make_shared<EmissionTable>(length, chain.states());
  for (Index t = 0; t < length; ++t) {
    for (Index s = 0; s < chain.states(); ++s) {
      table->logs(t)[s] = (t < x.length ? x.logs(t)[s] : 0) + (t < y.length ? y.logs(t)[s] : 0);
    }
    table->finish(t);
    worker.spend(chain.states());
  }
  return Smoother(chain).run({table, nullptr, length}, worker) +
         (left.offsets[i] + right.offsets[j]);
}

/// Lanes run across a group of columns, so that a step is a small matrix product. A sequence that
/// has ended emits 1, which leaves the total as it is.
class MarginalizationPairs final : public Pairs {
  static constexpr int packs = 3;
  static constexpr int block = lanes<double> > 1 ? 4 : 2;  // states held in registers at once
  static constexpr Index group = packs * lanes<double>;
  static constexpr Index chunk = 12;  // steps whose columns' emissions stay in L1

  /// How one row's lanes stand between chunks.
  struct Progress {
    Doubles scale[packs];     // a power of two that the next step applies
    Doubles exponent[packs];  // minus the logarithm to base 2 of all the scales so far
    Doubles fraction[packs];  // the total, scaled
    Doubles least[packs];     // the smallest value that could not be neglected
  };

 public:
  MarginalizationPairs(EmittedSetPtr x, EmittedSetPtr y)
      : Pairs({x->sequences->size(), y->sequences->size()}, choose_tile(*y)),
        x_(std::move(x)),
        y_(std::move(y)),
        chain_(x_->model->chain()),
        states_(round_up(chain_.states(), block)),
        ones_(chain_.stride(), 1.0) {
    for (Index s = 0; s < states_; s += block)
      bands_.push_back(chain_.forward.nonzero_rows(s, block));
    const auto transition = chain_.transition.array();
    mixing_ = (transition >= 1e-20).all();
    moderate_ = (transition == 0 || transition >= 1e-40).all() &&
                (chain_.start.array() == 0 || chain_.start.array() >= 1e-100).all();
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    // Columns of like length share a group.
    std::vector<Index> order(cols.size());
    std::iota(order.begin(), order.end(), cols.begin);
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
      return y_->emitted[a].length < y_->emitted[b].length;
    });
    const auto progress = worker.scratch<Progress>(rows.size());
    for (Index first = 0; first < cols.size(); first += group) {
      const Index count = (std::min)(group, cols.size() - first);
      run_group(rows, &order[first], count, progress.data(), worker);
      for (Index i = rows.begin; i < rows.end; ++i) {
        for (Index k = 0; k < count; ++k) {
          const Index j = order[first + k];
          out[(i - rows.begin) * cols.size() + j - cols.begin] =
              finish(progress[i - rows.begin], k, i, j, worker);
        }
      }
    }
  }

 private:
  static Shape choose_tile(const EmittedSet& y) {
    const Index length = y.sequences->total_length() / std::max<Index>(1, y.sequences->size());
    return length > 20000 ? Shape{2, group} : Shape{24, 10 * group};
  }

  void run_group(Range rows, const Index* columns, Index count, Progress* progress,
                 Worker& worker) const {
    const Index size = states_ * group;
    const auto panel = worker.scratch<double>(chunk * size);
    const auto forward = worker.scratch<double>((rows.size() + 1) * size);
    double* const spare = forward.data() + rows.size() * size;
    const Index longest_column = y_->emitted[columns[count - 1]].length;
    Index longest = std::max<Index>(1, longest_column);
    for (Index i = rows.begin; i < rows.end; ++i)
      longest = (std::max)(longest, x_->emitted[i].length);
    for (Index start = 0; start < longest; start += chunk) {
      for (Index k = 0; k < group; ++k) {
        const Emitted& column = y_->emitted[columns[(std::min)(k, count - 1)]];
        for (Index t = 0; t < chunk; ++t) {
          const double* const emission = at(column, start + t);
          for (Index s = 0; s < states_; ++s) panel[t * size + s * group + k] = emission[s];
        }
      }
      for (Index i = 0; i < rows.size(); ++i) {
        const Emitted& row = x_->emitted[rows.begin + i];
        const Index end =
            (std::min)(start + chunk, (std::max)({row.length, longest_column, Index{1}}));
        double* from = forward.data() + i * size;
        double* to = spare;  // a whole chunk is an even number of swaps
        for (Index t = start; t < end; ++t, std::swap(from, to)) {
          step(t == 0, from, at(row, t), panel.data() + (t - start) * size, to, progress[i]);
        }
        worker.spend(chunk * size);
      }
    }
  }

  const double* at(const Emitted& sequence, Index t) const {
    return t < sequence.length ? sequence.scaled(t) : ones_.data();
  }

  GENKERN_INLINE void step(bool first, const double* from, const double* x_emission,
                           const double* y_emission, double* to, Progress& progress) const {
    for (int p = 0; first && p < packs; ++p) {
      progress.scale[p] = progress.least[p] = splat<Doubles>(1);
      progress.exponent[p] = Doubles{};
    }
    for (Index s = 0; s < states_; s += block) {
      Doubles sums[block][packs] = {};
      const Range band = first ? Range{} : bands_[s / block];
      for (Index r = band.begin; r < band.end; ++r) {
        const double* const transition = chain_.forward.row(r) + s;
        GENKERN_UNROLL
        for (int k = 0; k < block * packs; ++k) {
          sums[k / packs][k % packs] +=
              transition[k / packs] * load(from + r * group + k % packs * lanes<double>);
        }
      }
      GENKERN_UNROLL
      for (int k = 0; k < block * packs; ++k) {
        const Index place = (s + k / packs) * group + k % packs * lanes<double>;
        const Doubles weight = progress.scale[k % packs] * x_emission[s + k / packs];
        store(to + place, sums[k / packs][k % packs] * (weight * load(y_emission + place)));
      }
    }
    for (Index k = 0; first && k < chain_.states() * group; ++k) {
      to[k] = chain_.start(0, k / group) * x_emission[k / group] * y_emission[k];
    }
    rescale(to, progress);
  }

  /// A chain that mixes forgets a lost state, so only the total matters. Else every state does.
  GENKERN_INLINE void rescale(const double* values, Progress& progress) const {
    Doubles totals[packs] = {};
    for (Index s = 0; s < states_; ++s) {
      GENKERN_UNROLL
      for (int p = 0; p < packs; ++p) totals[p] += load(values + s * group + p * lanes<double>);
    }
    GENKERN_UNROLL
    for (int p = 0; p < packs; ++p) {
      Doubles least = minimum(progress.least[p], totals[p]);
      for (Index s = 0; !mixing_ && s < states_; ++s) {
        const Doubles value = load(values + s * group + p * lanes<double>);
        least = value > 0 ? minimum(least, value) : least;
      }
      progress.least[p] = least;
      const auto power = bits(maximum(totals[p], splat<Doubles>(1e-300))) & bits(infinity);
      progress.scale[p] = bit_cast<Doubles>(2 * bits(1.0) - power);
      progress.exponent[p] += bit_cast<Doubles>((power >> 52) | bits(0x1p52)) - (0x1p52 + 1023);
      progress.fraction[p] = totals[p] * progress.scale[p];
    }
  }

  double finish(const Progress& progress, Index k, Index i, Index j, Worker& worker) const {
    const auto of = [&](const Doubles* values) {
      return lane(values[k / lanes<double>], static_cast<int>(k % lanes<double>));
    };
    const bool safe = mixing_ || (moderate_ && x_->moderate[i] && y_->moderate[j]);
    if (!(safe && of(progress.least) >= 1e-100)) {
      return log_marginalization_of_pair(*x_, i, *y_, j, worker);
    }
    return std::log(of(progress.fraction)) + of(progress.exponent) * ln2 +
           (x_->offsets[i] + y_->offsets[j]);
  }

  EmittedSetPtr x_;
  EmittedSetPtr y_;
  const MarkovChain& chain_;
  Index states_;
  std::vector<double> ones_;
  std::vector<Range> bands_;
  bool mixing_ = false;
  bool moderate_ = false;
};

inline PairsPtr log_marginalization(const EmittedSetPtr& x, const EmittedSetPtr& y,
                                    const Request& request) {
  if (x->model->states() != y->model->states()) fail("X and Y were prepared for different models");
  if (!request.matched) return std::make_shared<MarginalizationPairs>(x, y);
  return pair_function(x->sequences->size(), y->sequences->size(), 1e5, request,
                       [x, y](Index i, Index j, Worker& worker) {
                         return log_marginalization_of_pair(*x, i, *y, j, worker);
                       });
}

}  // namespace genkern::detail
