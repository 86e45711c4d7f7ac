// The smallest values of each row, chosen as the tiles are computed.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>
#include <utility>
#include <vector>

#include "genkern/gram.hpp"
#include "genkern/streaming/detail/pruned.hpp"

namespace genkern {
namespace detail {

/// A heap for each sample. Candidates are ordered by their value in T and then by index, so the
/// order in which threads offer them cannot matter.
template <class T>
class Nearest {
 public:
  Nearest(Index size, Index count)
      : count_(count),
        heaps_(static_cast<std::size_t>(size * count), {std::numeric_limits<T>::infinity(), none}),
        bounds_(static_cast<std::size_t>(size)) {
    for (auto& bound : bounds_) bound.store(infinity, std::memory_order_relaxed);
  }

  /// No larger value can be among the neighbours of sample i.
  double bound(Index i) const { return bounds_.data()[i].load(std::memory_order_relaxed); }

  /// Offers each row its columns: those from the diagonal onwards if `upper`.
  void offer_to_rows(const Tile& tile, bool upper, bool skip_self) {
    for (Index i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Index first = upper ? (std::max)(tile.cols.begin, i) : tile.cols.begin;
      double limit = bound(i);
      scan(
          &tile(i, first), tile.cols.end - first, [&](Index) { return splat<Doubles>(limit); },
          [&](Index k, double value) {
            if (value > limit || (skip_self && first + k == i)) return;
            offer(i, value, first + k);
            limit = bound(i);
          });
    }
  }

  /// Offers each column its rows: those above the diagonal if `upper`.
  void offer_to_columns(const Tile& tile, bool upper, Worker& worker) {
    const auto limits = worker.scratch<double>(tile.cols.size());
    for (Index k = 0; k < tile.cols.size(); ++k) limits[k] = bound(tile.cols.begin + k);
    for (Index i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Index first = upper ? (std::max)(tile.cols.begin, i + 1) : tile.cols.begin;
      if (first >= tile.cols.end) continue;
      double* const limit = limits.data() + (first - tile.cols.begin);
      scan(
          &tile(i, first), tile.cols.end - first, [&](Index k) { return load(limit + k); },
          [&](Index k, double value) {
            if (value > limit[k]) return;
            offer(first + k, value, i);
            limit[k] = bound(first + k);
          });
    }
  }

  /// Writes each sample's neighbours, nearest first.
  void write(T* values, Index* indices, const Execution& execution) {
    const auto size = static_cast<Index>(bounds_.size());
    for_each_sample(size, 16 * size * count_, execution, [&](Index i, Worker&) {
      Candidate* const heap = heaps_.data() + i * count_;
      std::sort_heap(heap, heap + count_);
      for (Index k = 0; k < count_; ++k) {
        values[i * count_ + k] = heap[k].first;
        indices[i * count_ + k] = heap[k].second;
      }
    });
  }

 private:
  using Candidate = std::pair<T, Index>;
  static constexpr Index none = (std::numeric_limits<Index>::max)();
  static constexpr Index stripes = 251;

  /// Nearly all values are too large, and are passed over a pack at a time, without a lock.
  template <class Limit, class Visit>
  static void scan(const double* values, Index count, const Limit& limit, const Visit& visit) {
    Index k = 0;
    for (; k + lanes<double> <= count; k += lanes<double>) {
      if (!any(load(values + k) <= limit(k))) continue;
      for (int l = 0; l < lanes<double>; ++l) visit(k + l, values[k + l]);
    }
    for (; k < count; ++k) visit(k, values[k]);
  }

  void offer(Index i, double value, Index index) {
    const Candidate candidate{static_cast<T>(value), index};
    Candidate* const heap = heaps_.data() + i * count_;
    const std::lock_guard lock(locks_[i % stripes]);
    if (!(candidate < heap[0])) return;
    std::pop_heap(heap, heap + count_);
    heap[count_ - 1] = candidate;
    std::push_heap(heap, heap + count_);
    // One step up lets through every double that rounds to a tie.
    const T above = std::nextafter(heap[0].first, std::numeric_limits<T>::infinity());
    bounds_.data()[i].store(static_cast<double>(above), std::memory_order_relaxed);
  }

  Index count_;
  std::vector<Candidate> heaps_;
  std::vector<std::atomic<double>> bounds_;
  std::mutex locks_[stripes];
};

/// Room for `count` neighbours of each sample, row after row.
template <class T>
struct NeighborOutput {
  Index count = 0;
  T* values = nullptr;
  Index* indices = nullptr;
};

inline void check_neighbor_count(Index count, Index available) {
  if (count < 1 || count > available) {
    fail("n_neighbors must be between 1 and the ", std::max<Index>(available, 0),
         " samples to choose from, got ", count);
  }
}

/// The nearest columns of each row and, if `of_columns` has room, the nearest rows of each column.
template <class T>
void find_nearest(const Pairs& pairs, Traversal traversal, bool skip_self,
                  NeighborOutput<T> of_rows, NeighborOutput<T> of_columns,
                  const Execution& execution) {
  const Shape shape = pairs.shape();
  const bool both = of_columns.count != 0;
  check_neighbor_count(of_rows.count, shape.cols - skip_self);
  if (both) check_neighbor_count(of_columns.count, shape.rows);
  if (both && (traversal.symmetric || skip_self))
    fail("one set of samples has one set of neighbours");
  Nearest<T> rows(shape.rows, of_rows.count);
  Nearest<T> columns(both ? shape.cols : 0, of_columns.count);
  const auto offer = [&](const Tile& tile, Worker& worker) {
    rows.offer_to_rows(tile, traversal.symmetric, skip_self);
    if (traversal.symmetric) rows.offer_to_columns(tile, true, worker);
    if (both) columns.offer_to_columns(tile, false, worker);
  };
  // Among fewer samples the limits would never get tight.
  const bool many = shape.cols >= 1000 + 50 * of_rows.count && shape.rows >= 50 * of_columns.count;
  if (const BoundsPtr bounds = many ? pairs.bounds() : nullptr) {
    check_traversal(shape, traversal);
    const Execution unwatched;
    Progress uncounted(unwatched, 0);
    Seeker seeker{[&](Index i) { return rows.bound(i); },
                  {},
                  [&](Range some, Range others, Worker& worker) {
                    visit_tile<T>(pairs, some, others, traversal, uncounted, worker, offer);
                  }};
    if (traversal.symmetric) seeker.column_limit = seeker.row_limit;
    if (both) seeker.column_limit = [&](Index j) { return columns.bound(j); };
    PrunedSearch(pairs, *bounds, seeker, traversal.symmetric).run(execution);
  } else {
    for_each_tile<T>(pairs, traversal, execution, offer);
  }
  rows.write(of_rows.values, of_rows.indices, execution);
  columns.write(of_columns.values, of_columns.indices, execution);
}

}  // namespace detail

/// A row for each query, nearest first; equal values go by index.
template <class T>
struct Neighbors {
  GramMatrix<T> values;
  GramMatrix<Index> indices;
};

namespace detail {

template <class Divergence, class X, class Y>
auto neighbors_of(const Divergence& psi, const X& x, const Y& y, Index count, bool skip_self,
                  const Execution& execution) {
  using T = std::common_type_t<PrecisionOf<X>, PrecisionOf<Y>>;
  const Guarantee guarantee = psi.guarantee();
  const PairsPtr pairs = psi.pairs(x, y, Request{execution, false});
  const Shape shape = pairs->shape();
  check_neighbor_count(count, shape.cols - skip_self);
  Neighbors<T> found{GramMatrix<T>(shape.rows, count), GramMatrix<Index>(shape.rows, count)};
  find_nearest<T>(*pairs, {guarantee.symmetric && same_object(x, y), guarantee.unbounded},
                  skip_self, {count, found.values.data(), found.indices.data()}, {}, execution);
  return found;
}

}  // namespace detail

/// The `count` samples of `y` with the smallest divergence from each sample of `x`.
template <class Divergence, class X, class Y>
auto nearest_neighbors(const Divergence& psi, const X& x, const Y& y, Index count,
                       const Execution& execution = {}) {
  return detail::neighbors_of(psi, x, y, count, false, execution);
}

/// The same among the other samples of `x`.
template <class Divergence, class X>
auto nearest_neighbors(const Divergence& psi, const X& x, Index count,
                       const Execution& execution = {}) {
  return detail::neighbors_of(psi, x, x, count, true, execution);
}

}  // namespace genkern
