// Rows that a kernel derives from its samples, as the samples of another kernel.
#pragma once

#include "genkern/data/compressed.hpp"
#include "genkern/data/eigen.hpp"

namespace genkern::detail {

using SparseView = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, Index>>;

inline SparseView view_of(const Compressed& rows) {
  return {rows.size(),         rows.cols,           count_of(rows.values),
          rows.offsets.data(), rows.columns.data(), rows.values.data()};
}

/// Any kernel on rows between two derived matrices; one object if they are one object.
template <class Kernel>
PairsPtr pairs_between(const Kernel& kernel, const Compressed& x, const Compressed& y,
                       const Request& request) {
  const SparseView first = view_of(x);
  return &x == &y ? kernel.pairs(first, first, request) : kernel.pairs(first, view_of(y), request);
}

}  // namespace genkern::detail
