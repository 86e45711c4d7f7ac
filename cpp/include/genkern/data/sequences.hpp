#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "genkern/data/matrix.hpp"
#include "genkern/detail/buffer.hpp"

namespace genkern {

using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Symbol = std::int32_t;

/// The letters 0, ..., letters - 1, then one code for each set of letters in `ambiguous`.
struct Alphabet {
  Symbol letters = 0;
  std::vector<std::vector<Symbol>> ambiguous = {};
  /// The character of each letter, if they have one.
  std::string characters = {};

  Index codes() const { return letters + static_cast<Index>(ambiguous.size()); }
  Index count(Symbol code) const {
    return code < letters ? 1 : static_cast<Index>(ambiguous[code - letters].size());
  }
  Symbol member(Symbol code, Index k) const {
    return code < letters ? code : ambiguous[code - letters][k];
  }
};

/// What a NaN in a frame means: a mistake, the end of a padded series, or a value that was not
/// seen.
enum class Missing { error, padding, skip };

/// Checked sequences of unequal length, end to end: of symbols, or of frames with `dimension` > 0.
/// A set of points is a sequence of frames whose order is ignored.
class Sequences {
 public:
  Sequences(std::vector<Symbol> symbols, std::vector<Index> offsets, Alphabet alphabet,
            std::string name = "X")
      : offsets_(std::move(offsets)),
        symbols_(std::move(symbols)),
        alphabet_(std::move(alphabet)),
        name_(std::move(name)) {
    check_offsets(static_cast<Index>(symbols_.size()));
    if (alphabet_.letters < 1) detail::fail("the alphabet is empty");
    for (const auto& set : alphabet_.ambiguous) {
      if (set.empty()) detail::fail("an ambiguity code stands for no letter");
      for (const Symbol letter : set) check_symbol(letter, alphabet_.letters);
    }
    for (const Symbol symbol : symbols_) check_symbol(symbol, alphabet_.codes());
  }

  /// `write(i, out)` copies the frames of sample i.
  template <class Write>
  Sequences(std::vector<Index> offsets, Index dimension, std::string name, const Write& write,
            Missing missing = Missing::error)
      : offsets_(std::move(offsets)), dimension_(dimension), name_(std::move(name)) {
    check_offsets(offsets_.empty() ? 0 : offsets_.back());
    if (dimension < 1) detail::fail(name_, " has frames without columns");
    frames_ = detail::Buffer<double>(total_length() * dimension);
    for (Index i = 0, dropped = 0; i < size(); ++i) {
      write(i, frames_.data() + offset(i) * dimension);
      Index& end = offsets_[i + 1];
      end -= dropped;
      while (missing == Missing::padding && length(i) > 0 && is_blank(frame(i, length(i) - 1))) {
        --end;
        ++dropped;
      }
      // The sum vectorises, and clears nearly every sample at once.
      if (!(frames(i).array().abs().sum() <= 1e150)) check_frames(i, missing);
    }
  }

  Index size() const { return static_cast<Index>(offsets_.size()) - 1; }
  Index offset(Index i) const { return offsets_[i]; }
  Index length(Index i) const { return offsets_[i + 1] - offsets_[i]; }
  Index total_length() const { return offsets_.back(); }
  Index dimension() const { return dimension_; }
  /// Whether a frame has NaN for a value that was not seen.
  bool has_gaps() const { return has_gaps_; }
  const Alphabet& alphabet() const { return alphabet_; }
  const std::string& name() const { return name_; }
  const Symbol* symbols(Index i) const { return symbols_.data() + offsets_[i]; }
  const double* frame(Index i, Index t) const {
    return frames_.data() + (offsets_[i] + t) * dimension_;
  }
  Eigen::Map<const RowMatrix> frames(Index i) const { return {frame(i, 0), length(i), dimension_}; }

 private:
  void check_offsets(Index total) const {
    if (offsets_.empty()) detail::fail(name_, " has no offsets");
    detail::check_offsets(offsets_.data(), size(), total, name_.c_str());
  }

  bool is_blank(const double* values) const {
    return std::all_of(values, values + dimension_, [](double v) { return std::isnan(v); });
  }

  void check_frames(Index i, Missing missing) {
    for (Index k = 0; k < length(i) * dimension_; ++k) {
      const double value = frame(i, 0)[k];
      if (std::abs(value) <= 1e150) continue;
      if (missing == Missing::skip && std::isnan(value)) {
        has_gaps_ = true;
        continue;
      }
      const bool inside = missing == Missing::padding && std::isnan(value);
      detail::fail("sample ", i, " of ", name_, " has ", value, " at row ", k / dimension_,
                   ", column ", k % dimension_, "; values must be finite and below 1e150",
                   inside ? ", so interpolate it: only whole frames at the end are padding" : "");
    }
  }

  void check_symbol(Symbol symbol, Index count) const {
    if (symbol < 0 || symbol >= count) {
      detail::fail(name_, " has the symbol ", symbol, ", which is outside its alphabet");
    }
  }

  std::vector<Index> offsets_;
  std::vector<Symbol> symbols_;
  detail::Buffer<double> frames_;
  Index dimension_ = 0;
  bool has_gaps_ = false;
  Alphabet alphabet_;
  std::string name_;
};

using SequencesPtr = std::shared_ptr<const Sequences>;

namespace detail {

inline const Alphabet& shared_alphabet(const SequencesPtr& x, const SequencesPtr& y) {
  require_present(x, y);
  if (x->dimension() > 0 || y->dimension() > 0) fail("the samples hold frames, not symbols");
  const Alphabet& alphabet = x->alphabet();
  if (alphabet.letters != y->alphabet().letters || alphabet.ambiguous != y->alphabet().ambiguous)
    fail("X and Y are written in different alphabets");
  const std::string& theirs = y->alphabet().characters;
  if (!theirs.empty() && !alphabet.characters.empty() && theirs != alphabet.characters)
    fail("X is written in the alphabet ", alphabet.characters, ", and Y in ", theirs);
  return alphabet;
}

/// For what knows letters by their positions. `orders` are in upper case.
inline void require_order(const Alphabet& alphabet, const std::vector<std::string>& orders,
                          const char* reader) {
  std::string upper = alphabet.characters;
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (!upper.empty() && std::find(orders.begin(), orders.end(), upper) == orders.end())
    fail(reader, " needs the alphabet ", orders[0], " in that order, got ", alphabet.characters);
}

}  // namespace detail

inline SequencesPtr make_sequences(const std::vector<std::vector<Symbol>>& sequences,
                                   Alphabet alphabet) {
  std::vector<Symbol> symbols;
  std::vector<Index> offsets{0};
  for (const auto& sequence : sequences) {
    symbols.insert(symbols.end(), sequence.begin(), sequence.end());
    offsets.push_back(static_cast<Index>(symbols.size()));
  }
  return std::make_shared<Sequences>(std::move(symbols), std::move(offsets), std::move(alphabet));
}

/// Each matrix has a row for each frame or point.
inline SequencesPtr make_sequences(const std::vector<RowMatrix>& sequences) {
  const Index dimension = sequences.empty() ? 1 : sequences.front().cols();
  std::vector<Index> offsets{0};
  for (const RowMatrix& sequence : sequences) {
    if (sequence.cols() != dimension) detail::fail("the samples have different dimensions");
    offsets.push_back(offsets.back() + sequence.rows());
  }
  return std::make_shared<Sequences>(std::move(offsets), dimension, "X", [&](Index i, double* out) {
    std::copy_n(sequences[i].data(), sequences[i].size(), out);
  });
}

}  // namespace genkern
