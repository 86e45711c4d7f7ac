#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "genkern/definiteness.hpp"
#include "genkern/engine/pair_function.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern {
namespace detail {

/// Expected frequencies of states, or of pairs of them: a block for each letter, or pair of
/// letters, that a sequence has.
struct MarginalizedCounts {
  struct Sample {
    std::vector<Index> keys;
    std::vector<double> blocks;
  };
  Index block_size;
  std::vector<Sample> samples;
};

using MarginalizedCountsPtr = std::shared_ptr<const MarginalizedCounts>;
using Blocks = std::map<Index, std::vector<double>>;

/// Moves the blocks of ambiguity codes to their letters, by each letter's posterior in each state.
inline Blocks resolve_codes(const Blocks& by_code, const CategoricalEmissions& emissions,
                            Index stride, bool second_order) {
  const Alphabet& alphabet = emissions.alphabet();
  Blocks by_letter;
  for (const auto& [key, block] : by_code) {
    const auto from = static_cast<Symbol>(key / alphabet.codes());
    const auto to = static_cast<Symbol>(key % alphabet.codes());
    for (Index k = 0; k < alphabet.count(from) * alphabet.count(to); ++k) {
      const Symbol a = alphabet.member(from, k / alphabet.count(to));
      const Symbol b = alphabet.member(to, k % alphabet.count(to));
      std::vector<double>& target = by_letter[a * alphabet.codes() + b];
      target.resize(block.size());
      for (Index i = 0; i < (second_order ? emissions.states() : 1); ++i) {
        const double first = a == from ? 1 : emissions.share(from, a, i);
        for (Index j = 0; j < emissions.states(); ++j) {
          target[i * stride + j] +=
              block[i * stride + j] * first * (b == to ? 1 : emissions.share(to, b, j));
        }
      }
    }
  }
  return by_letter;
}

inline MarginalizedCountsPtr marginalized_counts(const HiddenMarkovModel::Ptr& model,
                                                 const SequencesPtr& sequences, int order,
                                                 const Request& request) {
  const auto* const emissions = dynamic_cast<const CategoricalEmissions*>(&model->emissions());
  if (!emissions) fail("the marginalized count kernel needs a model that emits symbols");
  if (order != 1 && order != 2) fail("order must be 1 or 2, got ", order);
  const Index stride = model->chain().stride();
  const auto counts = std::make_shared<MarginalizedCounts>();
  counts->block_size = order == 1 ? stride : model->states() * stride;
  counts->samples.resize(sequences->size());
  model->smooth_possible(
      *sequences, request.execution,
      [&](Index, Index i, double, Smoother& smoother, Worker& worker) {
        const Symbol* const x = sequences->symbols(i);
        const Index windows = sequences->length(i) + 1 - order;
        Blocks by_code;
        for (Index t = 0; t < windows; ++t) {
          std::vector<double>& block =
              by_code[order == 1 ? x[t] : x[t] * emissions->alphabet().codes() + x[t + 1]];
          block.resize(counts->block_size);
          if (order == 2) smoother.add_transitions({t, t + 1}, block.data(), worker);
          for (Index s = 0; order == 1 && s < stride; ++s) block[s] += smoother.posterior(t)[s];
        }
        MarginalizedCounts::Sample& sample = counts->samples[i];
        const Blocks by_letter = resolve_codes(by_code, *emissions, stride, order == 2);
        sample.blocks.reserve(by_letter.size() * counts->block_size);
        for (const auto& [key, block] : by_letter) {
          sample.keys.push_back(key);
          for (const double count : block)
            sample.blocks.push_back(count / static_cast<double>(windows));
        }
      });
  return counts;
}

inline PairsPtr marginalized_count_products(const MarginalizedCountsPtr& x,
                                            const MarginalizedCountsPtr& y,
                                            const Request& request) {
  const Index size = x->block_size;
  if (y->block_size != size) fail("X and Y were prepared for different models");
  const auto count = [](const auto& list) { return static_cast<Index>(list.size()); };
  return pair_function(count(x->samples), count(y->samples), 20.0 * static_cast<double>(size),
                       request, [=](Index i, Index j, Worker& worker) {
                         const auto& left = x->samples[i];
                         const auto& right = y->samples[j];
                         Doubles sums[2] = {};
                         for (Index a = 0, b = 0; a < count(left.keys) && b < count(right.keys);) {
                           const Index gap = left.keys[a] - right.keys[b];
                           for (Index k = 0; gap == 0 && k < size; k += strip_size) {
                             for (int half = 0; half < 2; ++half) {
                               const Index at = k + half * lanes<double>;
                               sums[half] += load(&left.blocks[a * size + at]) *
                                             load(&right.blocks[b * size + at]);
                             }
                           }
                           a += gap <= 0;
                           b += gap >= 0;
                         }
                         worker.spend(count(left.blocks));
                         return sum_lanes(sums[0] + sums[1]);
                       });
}

}  // namespace detail

/// The inner product of expected (letter, state) frequencies, or at order 2 of their adjacent pairs
/// (Tsuda, Kin and Asai 2002). Positive definite.
struct MarginalizedCountKernel {
  HiddenMarkovModel::Ptr model;
  int order = 1;

  Guarantee guarantee() const { return detail::positive_valued; }

  PairsPtr pairs(const SequencesPtr& x, const SequencesPtr& y, const Request& request) const {
    detail::require_present(model, x, y);
    const auto left = detail::marginalized_counts(model, x, order, request);
    const auto right = x == y ? left : detail::marginalized_counts(model, y, order, request);
    return detail::marginalized_count_products(left, right, request);
  }
};

}  // namespace genkern
