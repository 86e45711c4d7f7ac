// A search for neighbours that computes a value only where its lower bound is small enough. It
// offers the heaps the very bits that a full scan would, so the two give one answer.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <vector>

#include "genkern/detail/driver.hpp"
#include "genkern/engine/bounds.hpp"
#include "genkern/engine/matrix_product.hpp"

namespace genkern::detail {

/// What a search wants of the values.
struct Seeker {
  /// No larger value is of use to this row, or to this column.
  std::function<double(Index)> row_limit;
  std::function<double(Index)> column_limit;
  /// Computes a tile and takes what it needs.
  std::function<void(Range, Range, Worker&)> visit;
};

class PrunedSearch {
 public:
  PrunedSearch(const Pairs& pairs, const Bounds& bounds, const Seeker& seeker, bool symmetric)
      : pairs_(pairs),
        bounds_(bounds),
        seeker_(seeker),
        symmetric_(symmetric),
        // An index of sparse rows is best asked for a whole block of columns.
        task_{side, pairs.tile().cols > 2 * side ? pairs.tile().cols : side},
        strips_(static_cast<std::size_t>(ceil_div(pairs.shape().rows, side))) {}

  void run(const Execution& execution) {
    const Shape shape = pairs_.shape();
    Progress progress(execution, shape.rows * shape.cols);
    const auto down = static_cast<Index>(strips_.size());
    parallel_for(down * ceil_div(shape.cols, task_.cols), progress.watched(),
                 [&](Index k, Worker& worker) {
                   Range rows = piece(k % down, task_.rows, shape.rows);
                   Range cols = piece(k / down, task_.cols, shape.cols);
                   if (symmetric_ && !clip_to_triangle(rows, cols)) return;
                   if (!search(rows, cols, strips_[static_cast<std::size_t>(k % down)], worker))
                     scan(rows, cols, worker);
                   progress.add(pairs_covered(rows, cols, symmetric_));
                 });
    progress.report();
  }

 private:
  static constexpr Index side = machine::product_tile;

  /// After its bounds fail, a strip of rows goes without them for longer each time.
  struct Strip {
    std::atomic<int> rest{0};
    std::atomic<int> next_rest{2};
  };

  struct Candidate {
    Index row;
    Index col;
  };

  void scan(Range rows, Range cols, Worker& worker) const {
    const Shape tile = pairs_.tile();
    for (Index j = cols.begin; j < cols.end; j += tile.cols) {
      for (Index i = rows.begin; i < rows.end; i += tile.rows) {
        worker.poll();
        seeker_.visit({i, (std::min)(i + tile.rows, rows.end)},
                      {j, (std::min)(j + tile.cols, cols.end)}, worker);
      }
    }
  }

  /// False, with nothing visited, if a scan would be faster.
  bool search(Range rows, Range cols, Strip& strip, Worker& worker) const {
    if (strip.rest > 0) return --strip.rest, false;
    const auto row_limits = worker.scratch<double>(rows.size());
    const auto column_limits = worker.scratch<double>(cols.size());
    if (!halve_limits(seeker_.row_limit, rows, row_limits.data()) ||
        !halve_limits(seeker_.column_limit, cols, column_limits.data()))
      return false;
    const auto most =
        static_cast<Index>(bounds_.break_even * static_cast<double>(rows.size() * cols.size()));
    const auto candidates = worker.scratch<Candidate>(most + side);
    const auto products = worker.scratch<double>(side * side);
    const Embedding& x = *bounds_.x;
    const Embedding& y = *bounds_.y;
    Index count = 0;
    for (Index first = cols.begin; first < cols.end && count <= most; first += side) {
      const Index width = (std::min)(side, cols.end - first);
      multiply(x.points(rows, worker), y.points({first, first + width}, worker), x.width(),
               products.data(), worker);
      for (Index r = 0; r < rows.size() && count <= most; ++r) {
        const Index i = rows.begin + r;
        each_within(&products[r * width], width, *x.half_norms(i), row_limits[r],
                    y.half_norms(first), &column_limits[first - cols.begin], [&](Index c) {
                      if (!symmetric_ || first + c >= i) candidates[count++] = {i, first + c};
                    });
      }
    }
    if (count > most) {
      strip.rest = strip.next_rest.load();
      strip.next_rest = (std::min)(2 * strip.next_rest, 64);
      return false;
    }
    strip.next_rest = 2;
    for (Index k = 0; k < count; ++k) {
      const auto [i, j] = candidates[k];
      seeker_.visit({i, i + 1}, {j, j + 1}, worker);
    }
    return true;
  }

  /// False if one is still infinite.
  bool halve_limits(const std::function<double(Index)>& limit, Range range, double* out) const {
    for (Index k = 0; k < range.size(); ++k) {
      out[k] = limit ? bounds_.base_limit(limit(range.begin + k)) / 2 : -infinity;
      if (!(out[k] < infinity)) return false;
    }
    return true;
  }

  /// Visits each column whose bound is within the row's limit or within its own.
  template <class Visit>
  static void each_within(const double* products, Index width, double half_norm, double limit,
                          const double* half_norms, const double* limits, const Visit& visit) {
    const auto try_each = [&](Index begin, Index end) {
      for (Index c = begin; c < end; ++c) {
        if ((half_norms[c] - products[c]) + half_norm <= (std::max)(limit, limits[c])) visit(c);
      }
    };
    constexpr Index group = 2 * lanes<double>;
    const auto margin = [&](Index c) GENKERN_INLINE_LAMBDA {
      const Doubles bound = (load(half_norms + c) - load(products + c)) + half_norm;
      return bound - maximum(splat<Doubles>(limit), load(limits + c));
    };
    Index c = 0;
    for (; c + group <= width; c += group) {
      if (any(minimum(margin(c), margin(c + lanes<double>)) <= 0)) try_each(c, c + group);
    }
    try_each(c, width);
  }

  const Pairs& pairs_;
  const Bounds& bounds_;
  const Seeker& seeker_;
  bool symmetric_;
  Shape task_;
  std::vector<Strip> strips_;
};

}  // namespace genkern::detail
