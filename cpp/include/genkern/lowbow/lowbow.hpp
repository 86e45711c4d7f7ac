#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "genkern/algebra/closure.hpp"
#include "genkern/histogram/fisher_rao.hpp"
#include "genkern/lowbow/detail/curves.hpp"
#include "genkern/multiresolution/multiresolution.hpp"

namespace genkern {

/// Each document is a list of word numbers, from 0.
using Documents = std::vector<std::vector<Index>>;

namespace detail {

inline Guarantee mean_guarantee(Guarantee base) {
  Guarantee mean = closure::sum(base, base);
  mean.diagonal = base.diagonal;
  return mean;
}

}  // namespace detail

/// The mean of a histogram divergence or kernel along two documents' curves, at the midpoints of
/// `n_points` equal steps (Lebanon, Mao and Dillon 2007). As definite as a sum of `base` is.
template <class Base = FisherRao>
struct Lowbow {
  Base base = {};
  /// The width of the Gaussian window, as a fraction of the document.
  double sigma = 0.2;
  Index n_points = 5;
  /// The size of the vocabulary; 0 for one past the largest word. Set it if `base` feels unused
  /// bins, as one that smooths does.
  Index n_words = 0;

  Guarantee guarantee() const { return detail::mean_guarantee(base.guarantee()); }

  PairsPtr pairs(const Documents& x, const Documents& y, const Request& request) const {
    using namespace detail;
    if (n_points < 1) fail("n_points must be at least 1, got ", n_points);
    Index words = n_words;
    for (const Documents* side : {&x, &y}) {
      for (const auto& document : *side) {
        for (const Index word : document) words = n_words ? words : (std::max)(words, word + 1);
      }
    }
    const auto [left, right] = prepare_both(x, y, &x == &y, [&](const Documents& documents) {
      std::vector<Index> tokens;
      std::vector<Index> offsets{0};
      for (const auto& document : documents) {
        tokens.insert(tokens.end(), document.begin(), document.end());
        offsets.push_back(count_of(tokens));
      }
      return Curves(std::move(tokens), std::move(offsets), words, sigma, request.execution);
    });
    std::vector<PairsPtr> points;
    for (Index g = 0; g < n_points; ++g) {
      const double location = (static_cast<double>(g) + 0.5) / static_cast<double>(n_points);
      const auto [first, second] = prepare_both(*left, *right, &x == &y, [&](const Curves& curves) {
        return curves.at(location, 0, request.execution);
      });
      points.push_back(pairs_between(base, *first, *second, request));
    }
    return mean_of(std::move(points), false);
  }
};

template <class Base, class... Parameters>
Lowbow(Base, Parameters...) -> Lowbow<Base>;

}  // namespace genkern
