// The sparse features whose inner products are the k-mer kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"
#include "genkern/detail/key_table.hpp"
#include "genkern/sequence/detail/kmer_shape.hpp"

namespace genkern::detail {

/// Counts the features of one string. With both strands, a feature and its reverse complement are
/// one, under the smaller number.
class FeatureCounter {
 public:
  using Features = std::vector<std::pair<Index, double>>;

  FeatureCounter(const KmerShape& shape, Worker& worker)
      : shape_(shape), bits_(shape.digit_bits()), gap_((Index{1} << bits_) - 1), worker_(worker) {}

  /// In rising order.
  Features count(const Symbol* symbols, Index length) {
    Tally found = windows(symbols, length);
    if (shape_.gaps + shape_.mismatches > 0) {
      const std::vector<Word> distinct = std::exchange(found, {}).words;
      if (!distinct.empty()) spread(distinct, 0, shape_.gaps + shape_.mismatches, found);
    }
    Features features;
    features.reserve(found.words.size());
    for (const Word& word : found.words) {
      // One that is its own reverse complement is met on both strands, and so counts twice.
      const bool palindrome = shape_.both_strands && word.forward == word.reverse;
      features.emplace_back(number(word), palindrome ? word.count * std::sqrt(2.0) : word.count);
    }
    std::sort(features.begin(), features.end(), [&](const auto& a, const auto& b) {
      worker_.spend(1);
      return a.first < b.first;
    });
    return features;
  }

 private:
  struct Word {
    Index forward;
    Index reverse;
    double count;
  };

  struct Tally {
    KeyTable places;
    std::vector<Word> words;
  };

  Index number(const Word& word) const {
    return shape_.both_strands ? (std::min)(word.forward, word.reverse) : word.forward;
  }

  void add(const Word& word, Tally& tally) {
    const Index place = tally.places.insert(number(word));
    if (place == count_of(tally.words)) {
      tally.words.push_back(word);
    } else {
      tally.words[place].count += word.count;
    }
    worker_.spend(4);
  }

  Tally windows(const Symbol* symbols, Index length) {
    const Index top = bits_ * (shape_.length - 1);
    Tally tally;
    Word word{0, 0, 1};
    for (Index t = 0, run = 0; t < length; ++t) {
      const Index letter = symbols[t];
      run = letter < shape_.letters ? run + 1 : 0;
      if (run == 0) continue;
      word.forward = (word.forward & ((Index{1} << top) - 1)) << bits_ | letter;
      if (shape_.both_strands) word.reverse = word.reverse >> bits_ | (3 - letter) << top;
      if (run >= shape_.length) add(word, tally);
    }
    return tally;
  }

  /// Makes up to `left` more changes, at the places from `first` on. All the words take one change
  /// together, so that their features lie close to each other in the cache.
  void spread(const std::vector<Word>& words, Index first, Index left, Tally& tally) {
    if (shape_.gaps == 0 || left == 0) {
      for (const Word& word : words) add(word, tally);
    }
    if (left == 0) return;
    std::vector<Word> changed(words.size());
    const Index last = shape_.gaps > 0 ? shape_.length - left : shape_.length - 1;
    for (Index place = first; place <= last; ++place) {
      for (Index step = 1; step < (shape_.gaps > 0 ? 2 : shape_.letters); ++step) {
        for (std::size_t k = 0; k < words.size(); ++k) changed[k] = change(words[k], place, step);
        spread(changed, place + 1, left - 1, tally);
      }
    }
  }

  /// Puts a gap at the place, or the letter that comes `step` after the present one.
  Word change(Word word, Index place, Index step) const {
    const auto put = [&](Index& digits, Index at, Index digit) {
      digits = (digits & ~(gap_ << bits_ * at)) | digit << bits_ * at;
    };
    Index letter = (word.forward >> bits_ * place & gap_) + step;
    if (letter >= shape_.letters) letter -= shape_.letters;
    put(word.forward, place, shape_.gaps > 0 ? gap_ : letter);
    if (shape_.both_strands)
      put(word.reverse, shape_.length - 1 - place, shape_.gaps > 0 ? gap_ : 3 - letter);
    return word;
  }

  KmerShape shape_;
  Index bits_;
  Index gap_;
  Worker& worker_;
};

/// A row for each string, and a column for each number that a feature may have.
inline Compressed kmer_features(const Sequences& strings, const KmerShape& shape,
                                const Execution& execution) {
  if (!shape.has_features()) {
    fail("a word of ", shape.length, " out of ", shape.letters,
         " letters does not fit in 62 bits; ", "lower length to ", 62 / shape.digit_bits(),
         ", or use KmerKernel, which has no such limit");
  }
  std::vector<FeatureCounter::Features> rows(strings.size());
  const Index work = 32 * strings.total_length() * (1 + 8 * (shape.gaps + shape.mismatches));
  for_each_sample(strings.size(), work, execution, [&](Index i, Worker& worker) {
    rows[i] = FeatureCounter(shape, worker).count(strings.symbols(i), strings.length(i));
  });
  Compressed matrix;
  matrix.cols = Index{1} << (shape.digit_bits() * shape.length);
  std::size_t total = 0;
  for (const auto& row : rows) total += row.size();
  matrix.columns.reserve(total);
  matrix.values.reserve(total);
  for (auto& row : rows) {
    for (const auto& [feature, count] : std::exchange(row, {})) matrix.add(feature, count);
    matrix.end_row();
  }
  return matrix;
}

}  // namespace genkern::detail
