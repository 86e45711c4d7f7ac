// Inner products between rows, with lanes across the pairs. Every entry is summed bin by bin, in
// runs whose totals are added in double, so no bit of it depends on the shape that it is part of.
#pragma once

#include <algorithm>

#include "genkern/detail/shuffle.hpp"
#include "genkern/execution.hpp"

namespace genkern::detail {

/// Rows in memory, each padded with zeros to a whole number of packs.
template <class T>
struct Operand {
  const T* data;
  Index stride;
  Index rows;

  /// Past the last row it repeats that one, so that blocks need no edge cases.
  const T* row(Index i) const { return data + (std::min)(i, rows - 1) * stride; }
  Operand from(Index i, Index bin) const { return {data + i * stride + bin, stride, rows - i}; }
};

/// A bound on the error of a product, in epsilons times the sum of its terms' magnitudes.
template <class T>
double product_roundings(Index bins) {
  const auto runs = static_cast<double>(is_float32<T> ? 0 : bins / machine::product_run);
  return static_cast<double>(std::min<Index>(bins, machine::product_run)) / 4 + runs / 2;
}

/// Lays out the first Width packs of rows bin by bin.
template <int Width, class T>
void transpose_rows(Operand<T> y, Index bins, T* panel) {
  constexpr int side = lanes<T>;
  for (int w = 0; w < Width; ++w) {
    const T* rows[side];
    for (int l = 0; l < side; ++l) rows[l] = y.row(w * side + l);
    for (Index b = 0; b < bins; b += side) {
      Pack<T> square[side];
      GENKERN_UNROLL
      for (int l = 0; l < side; ++l) square[l] = load(rows[l] + b);
      transpose<T>(square);
      GENKERN_UNROLL
      for (int l = 0; l < side; ++l) store(panel + ((b + l) * Width + w) * side, square[l]);
    }
  }
}

/// Where a block's sums go, and whether they are the first to go there.
struct Destination {
  double* data;
  Index stride;
  Index cols;
  bool empty;
};

/// The first Height rows of x against a transposed panel.
template <int Height, int Width, class T>
void multiply_block(Operand<T> x, const T* panel, Index bins, Destination out) {
  constexpr int cols = Width * lanes<T>;
  const T* rows[Height];
  Pack<T> sums[Height][Width];
  GENKERN_UNROLL
  for (int i = 0; i < Height; ++i) {
    rows[i] = x.row(i);
    GENKERN_UNROLL
    for (int w = 0; w < Width; ++w) sums[i][w] = Pack<T>{};
  }
  for (Index b = 0; b < bins; ++b) {
    Pack<T> q[Width];
    GENKERN_UNROLL
    for (int w = 0; w < Width; ++w) q[w] = load(panel + b * cols + w * lanes<T>);
    GENKERN_UNROLL
    for (int i = 0; i < Height; ++i) {
      GENKERN_UNROLL
      for (int w = 0; w < Width; ++w)
        sums[i][w] = multiply_add(rows[i][b] - Pack<T>{}, q[w], sums[i][w]);
    }
  }
  alignas(64) T block[Height][cols];
  GENKERN_UNROLL
  for (int k = 0; k < Height * Width; ++k)
    store(block[k / Width] + k % Width * lanes<T>, sums[k / Width][k % Width]);
  for (Index i = 0; i < std::min<Index>(Height, x.rows); ++i) {
    double* const line = out.data + i * out.stride;
    if (out.cols < cols) {
      for (Index j = 0; j < out.cols; ++j)
        line[j] = (out.empty ? 0 : line[j]) + static_cast<double>(block[i][j]);
      continue;
    }
    GENKERN_UNROLL
    for (int j = 0; j < cols; j += lanes<double>)
      store(line + j, (out.empty ? Doubles{} : load(line + j)) + load_as<double>(block[i] + j));
  }
}

/// Fetches some rows a few at a time, while others are multiplied. Their runs are too short for the
/// processor to see them coming.
template <class T>
struct Ahead {
  Operand<T> rows;
  Index bins;

  GENKERN_INLINE void fetch(Index step, Index steps) const {
    const Range share = piece(step, ceil_div(rows.rows, steps), rows.rows);
    for (Index i = share.begin; i < share.end; ++i) prefetch_far(rows.row(i), bins);
  }
};

/// All of x against the first Width packs of rows of y, over one run of bins.
template <int Width, class T>
void multiply_panel(Operand<T> x, Operand<T> y, Index bins, Destination out, const Ahead<T>& next_x,
                    const Ahead<T>& next_y) {
  constexpr int height = machine::product_block.rows;
  alignas(64) T panel[machine::product_run * Width * lanes<T>];
  transpose_rows<Width>(y, bins, panel);
  const Index steps = ceil_div(x.rows, height);
  for (Index i = 0; i < x.rows;) {
    const bool whole = x.rows - i > 2;
    if (whole) {
      next_x.fetch(i / height, steps);
      next_y.fetch(i / height, steps);
    }
    const auto block = whole ? multiply_block<height, Width, T> : multiply_block<1, Width, T>;
    block(x.from(i, 0), panel, bins, {out.data + i * out.stride, out.stride, out.cols, out.empty});
    i += whole ? height : 1;
  }
}

/// Adds `Runs` runs of one pair to `total`; several hide the latency of their additions.
template <int Runs, class T>
GENKERN_INLINE void add_runs(const T* x, const T* y, Index bins, double& total) {
  T sums[Runs] = {};
  for (Index b = 0; b < bins; ++b) {
    GENKERN_UNROLL
    for (int r = 0; r < Runs; ++r) {
      const Index at = r * machine::product_run + b;
      sums[r] = multiply_add(x[at], y[at], sums[r]);
    }
  }
  for (int r = 0; r < Runs; ++r) total += static_cast<double>(sums[r]);
}

/// Writes x y' to `out`, row after row. `bins` are whole packs.
template <class T>
void multiply(Operand<T> x, Operand<T> y, Index bins, double* out, Worker& worker) {
  constexpr Index run = machine::product_run;
  constexpr int width = machine::product_block.cols;
  if (bins == 0 || x.rows * y.rows == 1) std::fill_n(out, x.rows * y.rows, 0.0);
  if (x.rows * y.rows == 1) {
    Index b = 0;
    for (; b + 4 * run <= bins; b += 4 * run) {
      add_runs<4>(x.data + b, y.data + b, run, *out);
      worker.spend(run);
    }
    for (; b < bins; b += run) add_runs<1>(x.data + b, y.data + b, (std::min)(run, bins - b), *out);
    return;
  }
  const auto ahead = [&](Operand<T> all, Index first, Index count, Index bin) -> Ahead<T> {
    if (first >= all.rows || bin >= bins) return {{all.data, 0, 0}, 0};
    return {{all.row(first) + bin, all.stride, (std::min)(count, all.rows - first)},
            (std::min)(run, bins - bin)};
  };
  constexpr Index wide = width * lanes<T>;
  const Index x_share = ceil_div(x.rows, ceil_div(y.rows, wide));
  for (Index b = 0; b < bins; b += run) {
    const Index length = (std::min)(run, bins - b);
    for (Index j = 0; j < y.rows;) {
      const bool whole = y.rows - j > wide - lanes<T>;
      const Index next = j + (whole ? wide : lanes<T>);
      const auto panel = whole ? multiply_panel<width, T> : multiply_panel<1, T>;
      panel(x.from(0, b), y.from(j, b), length, {out + j, y.rows, y.rows - j, b == 0},
            ahead(x, j / wide * x_share, x_share, b + run),
            next < y.rows ? ahead(y, next, wide, b) : ahead(y, 0, wide, b + run));
      worker.spend(x.rows * length);
      j = next;
    }
  }
}

}  // namespace genkern::detail
