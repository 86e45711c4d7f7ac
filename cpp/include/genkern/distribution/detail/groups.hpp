#pragma once

#include <utility>
#include <vector>

#include "genkern/data/matrix.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// Samples made of parts, such as points, components or states, which lie end to end.
struct Groups {
  Groups(std::vector<Index> cuts, Index parts) : offsets(std::move(cuts)) {
    if (offsets.empty()) fail("the samples have no offsets");
    check_offsets(offsets.data(), size(), parts, "X");
  }

  Index size() const { return static_cast<Index>(offsets.size()) - 1; }
  Index parts() const { return offsets.back(); }
  Range parts(Index i) const { return parts(Range{i, i + 1}); }
  Range parts(Range samples) const { return {offsets[samples.begin], offsets[samples.end]}; }
  double mean_size() const {
    return static_cast<double>(parts() + 1) / static_cast<double>(size() + 1);
  }

  std::vector<Index> offsets;
};

/// `parts` must be the matrix between every part of x and every part of y.
inline Shape grouped_shape(const Pairs& parts, const Groups& x, const Groups& y,
                           const Request& request) {
  if (parts.shape().rows != x.parts() || parts.shape().cols != y.parts()) {
    fail("the samples' parts do not match their values");
  }
  return result_shape(x.size(), y.size(), request);
}

}  // namespace genkern::detail
