// The inner loops: sums of a per-bin function over blocks of rows, with lanes across the bins.
#pragma once

#include <algorithm>

#include "genkern/detail/shuffle.hpp"
#include "genkern/engine/term.hpp"
#include "genkern/execution.hpp"

namespace genkern::detail {

inline constexpr Index packs_per_run = machine::packs_per_run;

/// Prepared rows in memory, each padded with empty bins to a whole number of packs.
template <class T, int Planes>
struct Panel {
  const T* data;
  Index row_stride;
  Index plane_stride;

  Panel at(Index row, Index bin) const {
    return {data + row * row_stride + bin, row_stride, plane_stride};
  }

  GENKERN_INLINE Bin<Pack<T>, Planes> load_bin(Index row, Index bin) const {
    Bin<Pack<T>, Planes> planes;
    GENKERN_UNROLL
    for (int k = 0; k < Planes; ++k) {
      planes[static_cast<std::size_t>(k)] = load(data + row * row_stride + k * plane_stride + bin);
    }
    return planes;
  }
};

template <class Function, class P>
inline constexpr bool takes_two_packs = std::is_invocable_v<const Function&, P, P, P, P>;

/// Adds the sums over `bins` bins for Height x Width pairs, held in registers, to `out`.
template <int Height, int Width, class T, int Planes, class Function>
GENKERN_INLINE void add_block(Panel<T, Planes> x, Panel<T, Planes> y, Index bins,
                              const Function& function, double* out, Index out_stride) {
  Pack<T> sums[Height * Width];
  GENKERN_UNROLL
  for (int k = 0; k < Height * Width; ++k) sums[k] = Pack<T>{};
  using P = Bin<Pack<T>, Planes>;
  Index b = 0;
  if constexpr (takes_two_packs<Function, P>) {
    for (; b + lanes<T> < bins; b += 2 * lanes<T>) {
      GENKERN_UNROLL
      for (int k = 0; k < Height * Width; ++k) {
        const int i = k / Width;
        const int j = k % Width;
        sums[k] += function(x.load_bin(i, b), y.load_bin(j, b), x.load_bin(i, b + lanes<T>),
                            y.load_bin(j, b + lanes<T>));
      }
    }
  }
  for (; b < bins; b += lanes<T>) {
    P p[Height];
    GENKERN_UNROLL
    for (int i = 0; i < Height; ++i) p[i] = x.load_bin(i, b);
    GENKERN_UNROLL
    for (int j = 0; j < Width; ++j) {
      const auto q = y.load_bin(j, b);
      GENKERN_UNROLL
      for (int i = 0; i < Height; ++i) sums[i * Width + j] += function(p[i], q);
    }
  }
  T totals[(std::max)(Height * Width, lanes<T>)];
  sum_each<Height * Width>(sums, totals);
  GENKERN_UNROLL
  for (int i = 0; i < Height; ++i) {
    GENKERN_UNROLL
    for (int j = 0; j < Width; ++j)
      out[i * out_stride + j] += static_cast<double>(totals[i * Width + j]);
  }
}

/// The same out of line, where the loops around it cannot push its values onto the stack.
template <int Height, int Width, class... Arguments>
GENKERN_NOINLINE void add_block_apart(const Arguments&... arguments) {
  add_block<Height, Width>(arguments...);
}

/// The sum over `bins` bins for the first row of each panel.
template <class T, int Planes, class Function>
double sum_pair(Panel<T, Planes> x, Panel<T, Planes> y, Index bins, const Function& function,
                Worker& worker) {
  constexpr Index run = packs_per_run * lanes<T>;
  double sum = 0;
  for (Index b = 0; b < bins; b += run) {
    add_block<1, 1>(x.at(0, b), y.at(0, b), (std::min)(run, bins - b), function, &sum, 0);
    worker.spend((std::min)(run, bins - b));
  }
  return sum;
}

/// Adds the sums for `rows` x `cols` pairs to `out`. With `wanted`, a block in which no pair is
/// marked may be skipped.
template <int Height, int Width, class T, int Planes, class Function>
void sweep(Panel<T, Planes> x, Index rows, Panel<T, Planes> y, Index cols, Index bins,
           const Function& function, const bool* wanted, double* out, Worker& worker) {
  constexpr Index run = packs_per_run * lanes<T>;
  for (Index b = 0; b < bins; b += run) {
    const Index length = (std::min)(run, bins - b);
    for (Index j = 0; j < cols; j += Width) {
      const Index last_col = std::min<Index>(cols, j + Width);
      for (Index i = 0; i < rows; i += Height) {
        const Index last_row = std::min<Index>(rows, i + Height);
        Index marked = (last_row - i) * (last_col - j);
        for (Index r = i; wanted && r < last_row; ++r) {
          marked -= std::count(wanted + r * cols + j, wanted + r * cols + last_col, false);
        }
        if (marked > 1 && last_row - i == Height && last_col - j == Width) {
          double* const sums = out + i * cols + j;
          if constexpr (machine::few_registers && takes_two_packs<Function, Bin<Pack<T>, Planes>>) {
            add_block_apart<Height, Width>(x.at(i, b), y.at(j, b), length, function, sums, cols);
          } else {
            add_block<Height, Width>(x.at(i, b), y.at(j, b), length, function, sums, cols);
          }
          continue;
        }
        for (Index r = i; marked > 0 && r < last_row; ++r) {
          for (Index c = j; c < last_col; ++c) {
            if (wanted && !wanted[r * cols + c]) continue;
            out[r * cols + c] += sum_pair(x.at(r, b), y.at(c, b), length, function, worker);
          }
        }
      }
      worker.spend(rows * length);
    }
  }
}

}  // namespace genkern::detail
