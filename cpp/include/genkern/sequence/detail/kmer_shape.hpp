// What a k-mer kernel compares, and the counts that follow from that alone.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/data/sequences.hpp"

namespace genkern::detail {

inline double binomial(Index n, Index k) {
  double value = k < 0 || k > n ? 0 : 1;
  for (Index i = 0; i < (std::min)(k, n - k); ++i)
    value = value * static_cast<double>(n - i) / static_cast<double>(i + 1);
  return value;
}

struct KmerShape {
  /// A count of matches must fit in a signed byte.
  static constexpr Index longest = 127;

  Index length;
  Index mismatches;
  Index gaps;
  bool both_strands;
  Index letters;

  void check() const {
    if (length < 1 || length > longest) fail("length must be from 1 to 127, got ", length);
    if (mismatches < 0 || gaps < 0 || (std::max)(mismatches, gaps) >= length)
      fail("mismatches and gaps must be from 0 to length - 1, got ", mismatches, " and ", gaps);
    if (mismatches > 0 && gaps > 0) fail("give mismatches or gaps, and leave the other at 0");
    if (both_strands && letters != 4) fail("both_strands needs the four letters ACGT, in order");
  }

  bool operator==(const KmerShape& other) const {
    return length == other.length && mismatches == other.mismatches && gaps == other.gaps &&
           both_strands == other.both_strands && letters == other.letters;
  }

  /// A feature is a number with a digit of so many bits for each letter. All ones are a gap.
  int digit_bits() const {
    int count = 1;
    while ((Index{1} << count) < letters + (gaps > 0)) ++count;
    return count;
  }
  bool has_features() const { return digit_bits() * length <= 62; }

  double possible_features() const { return binomial(length, gaps) * power(0, length - gaps); }

  /// Entry m is the number of features that two windows share if they differ in m places.
  std::vector<double> weights() const {
    std::vector<double> found;
    for (Index m = 0; m <= (std::min)(length, gaps + 2 * mismatches); ++m)
      found.push_back(gaps > 0 ? binomial(length - m, length - gaps) : common_neighbours(m));
    return found;
  }

 private:
  double power(Index fewer_letters, Index exponent) const {
    return std::pow(static_cast<double>(std::max<Index>(0, letters - fewer_letters)),
                    static_cast<double>(exponent));
  }

  /// Such a word changes some places where the windows agree. Where they differ, it has the letter
  /// of neither, of the first or of the second.
  double common_neighbours(Index m) const {
    double count = 0;
    for (Index changed = 0; changed <= (std::min)(mismatches, length - m); ++changed) {
      for (Index neither = 0; neither <= (std::min)(m, mismatches - changed); ++neither) {
        const Index spare = mismatches - changed - neither;
        double splits = 0;
        for (Index first = std::max<Index>(0, m - neither - spare); first <= spare; ++first)
          splits += binomial(m - neither, first);
        count += binomial(length - m, changed) * power(1, changed) * binomial(m, neither) *
                 power(2, neither) * splits;
      }
    }
    return count;
  }
};

inline Index window_count(const Sequences& strings, Index i, const KmerShape& shape) {
  return std::max<Index>(0, strings.length(i) - shape.length + 1);
}

}  // namespace genkern::detail
