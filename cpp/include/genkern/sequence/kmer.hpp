#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/detail/wide_pack.hpp"
#include "genkern/histogram/probability_product.hpp"
#include "genkern/sequence/detail/kmer_features.hpp"
#include "genkern/sequence/detail/window_pairs.hpp"

namespace genkern {
namespace detail {

/// Strings, and their features once a comparison has wanted them.
class Kmers {
 public:
  Kmers(SequencesPtr given, const KmerShape& wanted) : strings(std::move(given)), shape(wanted) {
    shape.check();
    const double each = shape.weights()[0];
    for (Index i = 0; i < strings->size(); ++i) {
      const auto windows = static_cast<double>(window_count(*strings, i, shape));
      const double distinct = (std::min)(windows, std::pow(static_cast<double>(shape.letters),
                                                           static_cast<double>(shape.length)));
      visits_ += windows + distinct * each;
      nonzeros += (std::min)(windows * each, shape.possible_features());
    }
  }

  /// Cycles to count and sort the features, unless that is done.
  double cycles_to_prepare() const { return prepared_ ? 0 : 25 * visits_ + 200 * nonzeros; }

  RowsPtr features(const Execution& execution) const {
    const auto make = [&] {
      return Rows(sparse_matrix(kmer_features(*strings, shape, execution)), Domain::measure, 0,
                  strings->name().c_str(), execution, true);
    };
    const RowsPtr rows = kept_.get<Rows>(0, make);
    prepared_ = true;
    return rows;
  }

  const SequencesPtr strings;
  const KmerShape shape;
  /// A bound on those of the features.
  double nonzeros = 0;

 private:
  double visits_ = 0;
  mutable Kept kept_;
  mutable std::atomic<bool> prepared_{false};
};

using KmersPtr = std::shared_ptr<const Kmers>;

inline KmersPtr kmers(const SequencesPtr& strings, Index length, Index mismatches, Index gaps,
                      bool both_strands) {
  const Index letters = shared_alphabet(strings, strings).letters;
  if (both_strands) require_order(strings->alphabet(), {"ACGT", "ACGU"}, "both_strands");
  return std::make_shared<Kmers>(strings,
                                 KmerShape{length, mismatches, gaps, both_strands, letters});
}

inline bool fits_in_bytes(const KmerShape& shape) { return shape.letters < 255; }

/// Both ways give the same whole numbers, so the choice changes no value.
inline bool prefers_features(const KmersPtr& x, const KmersPtr& y, const Request& request) {
  if (!(x->shape == y->shape)) fail("X and Y were read with different settings");
  if (!x->shape.has_features()) return false;
  const auto real = [](Index count) { return static_cast<double>(count); };
  const double share = request.matched ? 1 / real(std::max<Index>(1, y->strings->size())) : 1;
  const double cells = real(x->strings->total_length()) * real(y->strings->total_length()) * share;
  const double cell = fits_in_bytes(x->shape)
                          ? WindowPairs<std::uint8_t>::cycles_per_cell(x->shape)
                          : WindowPairs<std::uint32_t>::cycles_per_cell(x->shape);
  const double counting = cells * cell * (1 + x->shape.both_strands) * (request.matched ? 4 : 1);
  const double blocks = real(ceil_div(y->strings->size(), InvertedIndex<1>::block_rows));
  const double products = request.matched
                              ? 10 * (x->nonzeros + y->nonzeros)
                              : 30 * x->nonzeros * blocks +
                                    2 * x->nonzeros * y->nonzeros / x->shape.possible_features();
  const double features = x->cycles_to_prepare() + (x == y ? 0 : y->cycles_to_prepare()) + products;
  // Counting takes no memory, which is worth some time once features would take a gigabyte.
  return features * ((std::max)(x->nonzeros, y->nonzeros) > 0x1p24 ? 10 : 1) < counting;
}

inline PairsPtr kmer_products(const KmersPtr& x, const KmersPtr& y, const Request& request,
                              bool by_features) {
  if (!(x->shape == y->shape)) fail("X and Y were read with different settings");
  if (by_features) {
    const RowsPtr left = x->features(request.execution);
    const PairsPtr products =
        sparse_pairs(TermRule<PowerProductTerm>{}, left, y->features(request.execution), request);
    // A palindrome has the root of 2 as a factor, which leaves a rounding error.
    return transform(products, [](Doubles value) { return nearest_whole(value); });
  }
  if (fits_in_bytes(x->shape))
    return std::make_shared<WindowPairs<std::uint8_t>>(x->strings, y->strings, x->shape, request);
  return std::make_shared<WindowPairs<std::uint32_t>>(x->strings, y->strings, x->shape, request);
}

}  // namespace detail

/// The inner product of two strings' counts of words of one length: exact words (Leslie, Eskin and
/// Noble 2002), words up to so many `mismatches` (Leslie et al. 2004), or words of which `gaps`
/// places are ignored (Ghandi et al. 2014). Positive definite. A window with an ambiguity code is
/// left out. `both_strands` needs the alphabet ACGT, in that order.
struct KmerKernel {
  Index length = 3;
  Index mismatches = 0;
  Index gaps = 0;
  bool both_strands = false;
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  PairsPtr pairs(const SequencesPtr& x, const SequencesPtr& y, const Request& request) const {
    using namespace detail;
    shared_alphabet(x, y);
    const KmersPtr left = kmers(x, length, mismatches, gaps, both_strands);
    const KmersPtr right = x == y ? left : kmers(y, length, mismatches, gaps, both_strands);
    const auto products = [](const KmersPtr& a, const KmersPtr& b, const Request& part) {
      return kmer_products(a, b, part, prefers_features(a, b, part));
    };
    return normalized_values(products, left, right, normalize, request);
  }
};

}  // namespace genkern
