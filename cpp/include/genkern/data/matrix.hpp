#pragma once

#include <memory>

#include "genkern/detail/error.hpp"
#include "genkern/index.hpp"

namespace genkern::detail {

/// A view of samples as rows: dense and row-major, or compressed with sorted columns.
struct Matrix {
  Index rows = 0;
  Index cols = 0;
  /// Whether the values are float rather than double.
  bool float32 = false;
  const void* values = nullptr;
  /// Null if dense; else row i holds entries offsets[i], ..., offsets[i + 1] - 1.
  const Index* offsets = nullptr;
  const Index* columns = nullptr;
  /// Keeps the memory alive.
  std::shared_ptr<const void> owner;

  bool sparse() const { return offsets != nullptr; }
  Range entries(Index row) const {
    return sparse() ? Range{offsets[row], offsets[row + 1]} : Range{row * cols, (row + 1) * cols};
  }
  Index stored() const { return sparse() ? offsets[rows] : rows * cols; }
  /// The column of the k-th stored value of a row.
  Index column(Index row, Index k) const { return sparse() ? columns[offsets[row] + k] : k; }

  /// Calls visit(pointer, count) on the stored values of a row, in their own type.
  template <class Visit>
  void visit_row(Index row, const Visit& visit) const {
    const Range range = entries(row);
    if (float32) {
      visit(static_cast<const float*>(values) + range.begin, range.size());
    } else {
      visit(static_cast<const double*>(values) + range.begin, range.size());
    }
  }
};

/// `offsets` has parts + 1 entries, which must cut 0, ..., total - 1 into consecutive parts.
inline void check_offsets(const Index* offsets, Index parts, Index total, const char* name) {
  if (offsets[0] != 0 || offsets[parts] != total) {
    fail(name, " is corrupt: its offsets do not run from 0 to ", total, "; rebuild it");
  }
  for (Index i = 0; i < parts; ++i) {
    if (offsets[i] > offsets[i + 1]) {
      fail(name, " is corrupt: its offsets decrease at sample ", i, "; rebuild it");
    }
  }
}

/// Checks a compressed matrix whose `values` and `columns` have `stored` entries.
inline void check_structure(const Matrix& matrix, Index stored, const char* name) {
  // The engines number an extra bin after the last, and mark a row's end with the largest Index.
  if (matrix.cols > (Index{1} << 62))
    fail(name, " has more than 2^62 columns; drop the empty ones");
  check_offsets(matrix.offsets, matrix.rows, stored, name);
  for (Index i = 0; i < matrix.rows; ++i) {
    Index previous = -1;
    for (Index k = matrix.offsets[i]; k < matrix.offsets[i + 1]; ++k) {
      const Index column = matrix.columns[k];
      if (column <= previous || column >= matrix.cols) {
        fail(name, " is corrupt: row ", i, " has column index ", column,
             ", which is out of range or out of order; rebuild it");
      }
      previous = column;
    }
  }
}

}  // namespace genkern::detail
