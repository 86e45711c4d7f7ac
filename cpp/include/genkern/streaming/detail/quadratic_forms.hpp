// The engine of the permutation tests: many quadratic forms in one pass over a symmetric matrix.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "genkern/engine/matrix_product.hpp"
#include "genkern/streaming/product.hpp"

namespace genkern::detail {

/// Over the entries off the diagonal, each less an offset.
struct QuadraticForms {
  std::vector<double> forms;
  double squares = 0;
  double largest = 0;
};

/// Each strip of rows sums its part of the triangle, and the strips are added in order, so the
/// number of threads changes no bit.
class FormsOfStrips {
 public:
  static constexpr Index height = 96;
  /// Vectors are padded with zeros to a multiple of this.
  static constexpr Index padding = 16;

  /// With `class_weights` a vector holds the number of each sample's class, and its form is the sum
  /// within each class times the weight of that class. That takes no longer for many classes.
  FormsOfStrips(const Pairs& pairs, double offset, Operand<double> vectors,
                std::vector<double> class_weights)
      : pairs_(pairs),
        offset_(offset),
        vectors_(vectors),
        size_(pairs.shape().rows),
        class_weights_(std::move(class_weights)) {
    check_traversal(pairs.shape(), {true, true});
    if (vectors.stride != round_up(size_, padding)) fail("the vectors have the wrong shape");
  }

  QuadraticForms sum(const Execution& execution) const {
    std::vector<QuadraticForms> strips(ceil_div(size_, height));
    Progress progress(execution, size_ * size_);
    parallel_for(static_cast<Index>(strips.size()), progress.watched(),
                 [&](Index k, Worker& worker) {
                   strips[k] = of_strip(piece(k, height, size_), progress, worker);
                 });
    progress.report();
    QuadraticForms all{std::vector<double>(vectors_.rows)};
    for (const QuadraticForms& strip : strips) {
      add_scaled(strip.forms.data(), 2, all.forms.data(), vectors_.rows);
      all.squares += 2 * strip.squares;
      all.largest = (std::max)(all.largest, strip.largest);
    }
    return all;
  }

 private:
  static constexpr Index width = 512;
  static constexpr Index vectors_at_once = 128;

  QuadraticForms of_strip(Range rows, Progress& progress, Worker& worker) const {
    QuadraticForms found{std::vector<double>(vectors_.rows)};
    constexpr Index stride = width + padding;  // not a power of two, against aliasing
    const auto block = worker.scratch<double>(height * stride);
    for (Index left = rows.begin; left < size_; left += width) {
      const Range cols{left, (std::min)(left + width, size_)};
      std::fill_n(block.data(), height * stride, 0.0);
      for_tiles(rows, cols, progress, worker, [&](Index i, Index j, double value) {
        if (std::isinf(value)) {
          fail("samples ", i, " and ", j,
               " are infinitely far apart, so there is nothing to test; ",
               "use a function that stays finite, as smoothing makes it");
        }
        value -= offset_;
        block[(i - rows.begin) * stride + (j - left)] = value;
        found.squares += value * value;
        found.largest = (std::max)(found.largest, std::abs(value));
      });
      const Operand<double> values{block.data(), stride, rows.size()};
      if (class_weights_.empty()) {
        add_products(values, rows, cols, found.forms.data(), worker);
      } else {
        add_within_classes(values, rows, cols, found.forms.data(), worker);
      }
    }
    return found;
  }

  void add_products(Operand<double> block, Range rows, Range cols, double* forms,
                    Worker& worker) const {
    const auto products = worker.scratch<double>(vectors_at_once * height);
    for (Index first = 0; first < vectors_.rows; first += vectors_at_once) {
      const Index count = (std::min)(vectors_at_once, vectors_.rows - first);
      multiply<double>({vectors_.row(first) + cols.begin, vectors_.stride, count}, block,
                       round_up(cols.size(), lanes<double>), products.data(), worker);
      for (Index k = 0; k < count; ++k) {
        forms[first + k] += dot(products.data() + k * rows.size(),
                                vectors_.row(first + k) + rows.begin, rows.size());
      }
    }
  }

  /// Lanes go across the vectors. The block has zeros past its rows.
  void add_within_classes(Operand<double> block, Range rows, Range cols, double* forms,
                          Worker& worker) const {
    constexpr int tall = machine::pack_bytes > 32 ? 4 : 2, packs = 2, count = packs * lanes<double>;
    const auto down = worker.scratch<double>(height * count);
    const auto across = worker.scratch<double>(width * count);
    std::fill_n(down.data(), height * count, 0.0);
    for (Index first = 0; first < vectors_.rows; first += count) {
      transpose_rows<packs>(vectors_.from(first, rows.begin), rows.size(), down.data());
      transpose_rows<packs>(vectors_.from(first, cols.begin), cols.size(), across.data());
      for (Index i = 0; i < rows.size(); i += tall) {
        Doubles own[tall * packs], sums[tall * packs] = {};
        GENKERN_UNROLL
        for (int k = 0; k < tall * packs; ++k) own[k] = load(&down[i * count + k * lanes<double>]);
        for (Index j = cols.begin == rows.begin ? i : 0; j < cols.size(); ++j) {
          GENKERN_UNROLL
          for (int k = 0; k < tall * packs; ++k) {
            const Doubles other = load(&across[j * count + k % packs * lanes<double>]);
            const double value = block.data[(i + k / packs) * block.stride + j];
            sums[k] = other == own[k] ? sums[k] + value : sums[k];
          }
        }
        double totals[tall * count];
        std::memcpy(totals, sums, sizeof totals);
        for (Index k = 0; k < tall * count; ++k) {
          if (first + k % count < vectors_.rows)
            forms[first + k % count] += totals[k] * weight_of(down[i * count + k]);
        }
        worker.spend(cols.size());
      }
    }
  }

  double weight_of(double number) const {
    if (!(number >= 0 && number < static_cast<double>(class_weights_.size())))
      fail("no such class");
    return class_weights_[static_cast<std::size_t>(number)];
  }

  /// Calls visit(i, j, value) above the diagonal.
  template <class Visit>
  void for_tiles(Range rows, Range cols, Progress& progress, Worker& worker,
                 const Visit& visit) const {
    const auto consume = [&](const Tile& tile, Worker&) {
      for (Index i = tile.rows.begin; i < tile.rows.end; ++i) {
        for (Index j = (std::max)(tile.cols.begin, i + 1); j < tile.cols.end; ++j)
          visit(i, j, tile(i, j));
      }
    };
    const Shape step = pairs_.tile();
    for (Index j = cols.begin; j < cols.end; j += step.cols) {
      for (Index i = rows.begin; i < rows.end; i += step.rows) {
        worker.poll();
        visit_tile<double>(pairs_, {i, (std::min)(i + step.rows, rows.end)},
                           {j, (std::min)(j + step.cols, cols.end)}, {true, true}, progress, worker,
                           consume);
      }
    }
  }

  const Pairs& pairs_;
  double offset_;
  Operand<double> vectors_;
  Index size_;
  std::vector<double> class_weights_;
};

/// For each order, the sum of a[i, j] b[order[i], order[j]] over two symmetric matrices.
inline std::vector<double> permuted_products(const double* a, const double* b, Index size,
                                             const std::vector<Index>& orders, Index count,
                                             const Execution& execution) {
  for (const Index i : orders) {
    if (i < 0 || i >= size) fail("an order has the sample ", i, ", which does not exist");
  }
  constexpr Index group = 16;  // share each row of a
  std::vector<double> sums(count);
  parallel_for(ceil_div(count, group), execution, [&](Index k, Worker& worker) {
    const Range some = piece(k, group, count);
    const auto gathered = worker.scratch<double>(size);
    for (Index i = 0; i < size; ++i) {
      for (Index r = some.begin; r < some.end; ++r) {
        const Index* const order = orders.data() + r * size;
        const double* const row = b + order[i] * size;
        for (Index j = 0; j < i; ++j) gathered[j] = row[order[j]];
        sums[r] += 2 * dot(a + i * size, gathered.data(), i) + a[i * size + i] * row[order[i]];
      }
      worker.spend(group * i);
    }
  });
  return sums;
}

}  // namespace genkern::detail
