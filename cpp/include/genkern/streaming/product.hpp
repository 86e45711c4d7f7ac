// A matrix times vectors, without the matrix. Every sum is added up in an order that depends on the
// shape alone, so the number of threads changes no bit.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "genkern/gram.hpp"

namespace genkern {
namespace detail {

inline double dot(const double* a, const double* b, Index count) {
  constexpr Index width = lanes<double>;
  Doubles sums[4] = {};
  Index k = 0;
  for (; k + 4 * width <= count; k += 4 * width) {
    GENKERN_UNROLL
    for (int g = 0; g < 4; ++g) sums[g] += load(a + k + g * width) * load(b + k + g * width);
  }
  for (; k + width <= count; k += width) sums[0] += load(a + k) * load(b + k);
  double sum = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; k < count; ++k) sum += a[k] * b[k];
  return sum;
}

inline void add_scaled(const double* from, double factor, double* to, Index count) {
  Index k = 0;
  for (; k + lanes<double> <= count; k += lanes<double>) {
    store(to + k, load(to + k) + factor * load(from + k));
  }
  for (; k < count; ++k) to[k] += factor * from[k];
}

/// `count` vectors, one after another in memory, times the matrix or its transpose.
class Product {
 public:
  Product(const Pairs& pairs, Traversal traversal, bool transposed, const double* vectors,
          Index count, const Execution& execution)
      : pairs_(pairs),
        traversal_(traversal),
        transposed_(transposed && !traversal.symmetric),
        vectors_(vectors),
        count_(count),
        inner_(transposed ? pairs.shape().rows : pairs.shape().cols),
        outer_(transposed ? pairs.shape().cols : pairs.shape().rows),
        progress_(execution, inner_ * outer_) {
    check_traversal(pairs.shape(), traversal);
  }

  void write(double* out) {
    std::fill_n(out, count_ * outer_, 0.0);
    if (count_ == 0 || inner_ == 0 || outer_ == 0) return;
    traversal_.symmetric ? add_triangle(out) : add_rectangle(out);
    progress_.report();
  }

 private:
  static constexpr Index most_parts = 128;

  /// Whole tiles, enough of them to cut `size` into at most `parts`.
  static Index part_size(Index size, Index parts, Index tile) {
    return round_up(ceil_div(size, parts), tile);
  }

  /// Blocks (a, b) with the same a + b modulo their number share no sample, so each such round
  /// runs without locks.
  void add_triangle(double* out) {
    const Index size = part_size(outer_, most_parts, pairs_.tile().cols);
    const Index parts = ceil_div(outer_, size);
    for (Index round = 0; round < parts; ++round) {
      parallel_for(parts, progress_.watched(), [&](Index a, Worker& worker) {
        const Index b = (round + parts - a) % parts;
        if (a <= b) add_block(piece(a, size, outer_), piece(b, size, outer_), out, worker);
      });
      progress_.tick();
    }
  }

  /// Each task owns part of the result. A short result is also split along the sums.
  void add_rectangle(double* out) {
    const Shape tile = pairs_.tile();
    const Index height = part_size(outer_, 8 * most_parts, transposed_ ? tile.cols : tile.rows);
    const Index down = ceil_div(outer_, height);
    const Index length =
        part_size(inner_, ceil_div(most_parts / 4, down), transposed_ ? tile.rows : tile.cols);
    const Index across = ceil_div(inner_, length);
    const Index total = count_ * outer_;
    std::vector<double> rest(static_cast<std::size_t>((across - 1) * total));
    parallel_for(down * across, progress_.watched(), [&](Index k, Worker& worker) {
      Range rows = piece(k % down, height, outer_);
      Range cols = piece(k / down, length, inner_);
      if (transposed_) std::swap(rows, cols);
      add_block(rows, cols, k < down ? out : rest.data() + (k / down - 1) * total, worker);
    });
    for (Index k = 0; k + 1 < across; ++k) add_scaled(rest.data() + k * total, 1, out, total);
  }

  void add_block(Range rows, Range cols, double* out, Worker& worker) {
    const Shape tile = pairs_.tile();
    for (Index j = cols.begin; j < cols.end; j += tile.cols) {
      for (Index i = rows.begin; i < rows.end; i += tile.rows) {
        worker.poll();
        visit_tile<double>(pairs_, {i, (std::min)(i + tile.rows, rows.end)},
                           {j, (std::min)(j + tile.cols, cols.end)}, traversal_, progress_, worker,
                           [&](const Tile& values, Worker&) { add_tile(values, out, worker); });
      }
    }
  }

  void add_tile(const Tile& tile, double* out, Worker& worker) const {
    const bool symmetric = traversal_.symmetric;
    const Range cols = tile.cols;
    for (Index c = 0; c < count_; ++c, out += outer_) {
      const double* const vector = vectors_ + c * inner_;
      for (Index i = tile.rows.begin; i < tile.rows.end; ++i) {
        Index j = symmetric ? (std::max)(cols.begin, i) : cols.begin;
        const double* line = &tile(i, j);
        if (!transposed_) out[i] += dot(line, vector + j, cols.end - j);
        if (symmetric && j == i) ++j, ++line;
        if (symmetric || transposed_) add_scaled(line, vector[i], out + j, cols.end - j);
      }
      worker.spend(tile.rows.size() * cols.size() / 16);
    }
  }

  const Pairs& pairs_;
  Traversal traversal_;
  bool transposed_;
  const double* vectors_;
  Index count_;
  Index inner_;
  Index outer_;
  Progress progress_;
};

}  // namespace detail

/// A Gram matrix that is never stored: the samples are prepared once, and each product computes
/// the entries again, one triangle of them if it is symmetric.
class GramOperator {
 public:
  template <class Kernel, class X, class Y>
  GramOperator(const Kernel& kernel, const X& x, const Y& y, const Execution& execution = {})
      : pairs_(kernel.pairs(x, y, Request{execution, false})),
        symmetric_(kernel.guarantee().symmetric && detail::same_object(x, y)),
        execution_(execution) {}

  Index rows() const { return pairs_->shape().rows; }
  Index cols() const { return pairs_->shape().cols; }

  Eigen::MatrixXd operator*(const Eigen::MatrixXd& vectors) const {
    if (vectors.rows() != cols()) {
      detail::fail("the operator has ", cols(), " columns, but got ", vectors.rows(), " rows");
    }
    Eigen::MatrixXd result(rows(), vectors.cols());
    detail::Product(*pairs_, {symmetric_, false}, false, vectors.data(), vectors.cols(), execution_)
        .write(result.data());
    return result;
  }

 private:
  PairsPtr pairs_;
  bool symmetric_;
  Execution execution_;
};

}  // namespace genkern
