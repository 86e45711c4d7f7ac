// The one driver: tiling, symmetry, threads, progress and the last check on every value.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>

#include "genkern/detail/elementary.hpp"
#include "genkern/detail/parallel.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

struct Traversal {
  /// Only tiles that reach the diagonal or lie above it are computed.
  bool symmetric = false;
  /// Whether an infinite value is an answer rather than an overflow.
  bool allow_infinite = false;
};

/// A computed tile.
struct Tile {
  Range rows;
  Range cols;
  const double* values;

  /// Entry (i, j) of the whole matrix.
  const double& operator()(Index i, Index j) const {
    return values[(i - rows.begin) * cols.size() + (j - cols.begin)];
  }
};

/// Refuses NaN, and values too large for T.
template <class T>
void check_values(const Tile& tile, bool allow_infinite) {
  constexpr auto largest = static_cast<double>((std::numeric_limits<T>::max)());
  const Index count = tile.rows.size() * tile.cols.size();
  auto in_range = Doubles{} == 0;
  Index k = 0;
  for (; k + lanes<double> <= count; k += lanes<double>) {
    in_range = in_range & (abs(load(tile.values + k)) <= largest);
  }
  for (k = any(!in_range) ? 0 : k; k < count; ++k) {
    const double value = tile.values[k];
    if (std::abs(value) <= largest || (allow_infinite && std::isinf(value))) continue;
    const Index i = tile.rows.begin + k / tile.cols.size();
    const Index j = tile.cols.begin + k % tile.cols.size();
    if (std::isnan(value)) {
      fail("entry (", i, ", ", j, ") is undefined: a logarithm, root or fractional power meets a ",
           "negative value, or two infinite values meet; check the expression, and standardise "
           "data ",
           "that is far from the origin");
    }
    fail("entry (", i, ", ", j, ") overflows ", is_float32<T> ? "float32" : "float64",
         "; rescale the data, normalise the kernel, or ask for its logarithm");
  }
}

/// Counts finished pairs on any thread, and reports them on the calling one.
class Progress {
 public:
  Progress(const Execution& execution, Index total) : execution_(execution), total_(total) {
    watched_.threads = execution.threads;
    if (execution.interrupt || execution.progress) watched_.interrupt = [this] { tick(); };
  }

  /// What to run the job under.
  const Execution& watched() const { return watched_; }
  void add(Index pairs) { done_ += pairs; }
  void report() const {
    if (execution_.progress) execution_.progress(done_, total_);
  }
  void tick() const {
    if (execution_.interrupt) execution_.interrupt();
    report();
  }

 private:
  const Execution& execution_;
  Execution watched_;
  Index total_;
  std::atomic<Index> done_{0};
};

/// Leaves of a tile what a symmetric matrix needs, and says whether that is anything.
inline bool clip_to_triangle(Range& rows, Range& cols) {
  cols.begin = (std::max)(cols.begin, rows.begin);
  rows.end = (std::min)(rows.end, cols.end);
  return cols.size() > 0;
}

/// The entries that such a tile stands for.
inline Index pairs_covered(Range rows, Range cols, bool symmetric) {
  const Index area = rows.size() * cols.size();
  const Index on_diagonal = std::max<Index>(0, rows.end - cols.begin);
  return symmetric ? 2 * area - on_diagonal * on_diagonal : area;
}

/// Computes and checks one tile, or what a symmetric matrix needs of it, and hands it on.
template <class T, class Consume>
void visit_tile(const Pairs& pairs, Range rows, Range cols, Traversal traversal, Progress& progress,
                Worker& worker, const Consume& consume) {
  if (traversal.symmetric && !clip_to_triangle(rows, cols)) return;
  const auto values = worker.scratch<double>(rows.size() * cols.size());
  pairs.compute(rows, cols, values.data(), worker);
  const Tile computed{rows, cols, values.data()};
  check_values<T>(computed, traversal.allow_infinite);
  consume(computed, worker);
  progress.add(pairs_covered(rows, cols, traversal.symmetric));
}

inline void check_traversal(Shape shape, Traversal traversal) {
  if (traversal.symmetric && shape.rows != shape.cols) fail("a symmetric matrix must be square");
}

/// Hands every tile of a strip of rows to `consume(tile, worker)`, from several threads at once.
template <class T, class Consume>
void for_each_tile(const Pairs& pairs, Range strip, Traversal traversal, const Execution& execution,
                   const Consume& consume) {
  const Shape shape = pairs.shape();
  const Shape tile = pairs.tile();
  check_traversal(shape, traversal);
  if (strip.begin < 0 || strip.size() < 0 || strip.end > shape.rows) fail("no such rows");
  const Index width = traversal.symmetric ? 2 * shape.cols - strip.begin - strip.end : shape.cols;
  Progress progress(execution, strip.size() * width);
  const Index top = strip.begin / tile.rows;
  const Index down = strip.size() == 0 ? 0 : ceil_div(strip.end, tile.rows) - top;
  const Index across = ceil_div(shape.cols, tile.cols);
  // Tiles go down the columns, so that the prepared columns stay in cache.
  parallel_for(down * across, progress.watched(), [&](Index k, Worker& worker) {
    Range rows = piece(top + k % down, tile.rows, strip.end);
    rows.begin = (std::max)(rows.begin, strip.begin);
    const Range cols = piece(k / down, tile.cols, shape.cols);
    visit_tile<T>(pairs, rows, cols, traversal, progress, worker, consume);
  });
  progress.report();
}

/// The same for the whole matrix.
template <class T, class Consume>
void for_each_tile(const Pairs& pairs, Traversal traversal, const Execution& execution,
                   const Consume& consume) {
  for_each_tile<T>(pairs, {0, pairs.shape().rows}, traversal, execution, consume);
}

/// Memory for a result, with strides counted in elements.
template <class T>
struct Output {
  T* data;
  Index row_stride;
  Index col_stride;
};

template <class T>
void copy_line(const double* from, Index from_stride, T* to, Index to_stride, Index count) {
  if (from_stride == 1 && to_stride == 1) {
    for (Index k = 0; k < count; ++k) to[k] = static_cast<T>(from[k]);
  } else {
    for (Index k = 0; k < count; ++k) to[k * to_stride] = static_cast<T>(from[k * from_stride]);
  }
}

/// Writes a strip of rows. `out` begins at the strip's first row; in a symmetric matrix it runs to
/// the last row, and takes the strip from the diagonal onwards and its mirror image.
template <class T>
void fill(const Pairs& pairs, Range strip, Output<T> out, Traversal traversal,
          const Execution& execution) {
  const auto at = [&](Index i, Index j) {
    return out.data + (i - strip.begin) * out.row_stride + j * out.col_stride;
  };
  for_each_tile<T>(pairs, strip, traversal, execution, [&](const Tile& tile, Worker&) {
    const Range rows = tile.rows;
    const Range cols = tile.cols;
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Index j = traversal.symmetric ? (std::max)(cols.begin, i) : cols.begin;
      // The rows of a tile are too short for the processor to see them coming.
      if (out.col_stride == 1 && i + 2 < rows.end) prefetch_far(at(i + 2, j), cols.end - j);
      copy_line(&tile(i, j), 1, at(i, j), out.col_stride, cols.end - j);
    }
    for (Index j = cols.begin; traversal.symmetric && j < cols.end; ++j) {
      copy_line(&tile(rows.begin, j), cols.size(), at(j, rows.begin), out.col_stride,
                (std::min)(rows.end, j) - rows.begin);
    }
  });
}

template <class T>
void fill(const Pairs& pairs, Output<T> out, Traversal traversal, const Execution& execution) {
  fill(pairs, {0, pairs.shape().rows}, out, traversal, execution);
}

}  // namespace genkern::detail
