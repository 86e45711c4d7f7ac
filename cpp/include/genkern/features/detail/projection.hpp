// Many rows times one matrix. A BLAS would round differently for each number of threads.
#pragma once

#include <algorithm>

#include "genkern/gram.hpp"

namespace genkern::detail {

/// out = rows * matrix, all row-major. `out` may be `rows` itself if the matrix is square.
template <class T>
void project(const T* rows, Index size, const T* matrix, Shape shape, T* out,
             const Execution& execution) {
  if (shape.cols == 0) return;
  using Given = Eigen::Map<const GramMatrix<T>>;
  const Index height = std::clamp<Index>((Index{1} << 30) / (shape.rows * shape.cols + 1), 16, 384);
  Progress progress(execution, size);
  parallel_for(ceil_div(size, height), progress.watched(), [&](Index k, Worker& worker) {
    const Range strip = piece(k, height, size);
    // Into aligned memory, as the rounding of Eigen's small products follows their alignment.
    const auto product = worker.scratch<T>(strip.size() * shape.cols);
    Eigen::Map<GramMatrix<T>>(product.data(), strip.size(), shape.cols).noalias() =
        Given(rows + strip.begin * shape.rows, strip.size(), shape.rows) *
        Given(matrix, shape.rows, shape.cols);
    std::copy_n(product.data(), strip.size() * shape.cols, out + strip.begin * shape.cols);
    progress.add(strip.size());
  });
  progress.report();
}

}  // namespace genkern::detail
