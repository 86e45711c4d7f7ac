#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "genkern/detail/key_table.hpp"
#include "genkern/engine/sparse_rows.hpp"

namespace genkern::detail {

/// For one block of sparse rows, the rows that have each bin. Bins are found by hashing, so that
/// memory follows the nonzeros and not the number of columns. The list of a frequent bin has a slot
/// for every row, with NaN where the row lacks it, so that its terms need no scattering.
template <int Planes>
class InvertedIndex {
 public:
  /// Its frequent bins and one row of sums stay in cache. Not a power of two, against aliasing.
  static constexpr Index block_rows = 1000;

  InvertedIndex() = default;

  /// `cycles` is the cost of one term.
  InvertedIndex(const SparseRows<Planes>& rows, Range block, double cycles, Worker& worker)
      : block_(block) {
    const Range entries = rows.entries(block);
    const auto places = worker.scratch<Index>(entries.size());
    count_lists(rows.bins() + entries.begin, entries.size(), places.data(), worker);
    lay_out(cycles);
    Index* place = places.data();
    for (Index i = block.begin; i < block.end; ++i) {
      const Range row = rows.entries(i);
      for (Index first = row.begin; first < row.end; first += batch) {
        const Index count = (std::min)(batch, row.end - first);
        for (Index k = 0; k < count; ++k) place[k] = slot_of(place[k], i - block.begin);
        for (Index k = 0; outgrows_cache() && k < count; ++k) expect_slot(place[k]);
        for (Index k = first; k < first + count; ++k, ++place) {
          rows_[*place] = static_cast<std::uint16_t>(i - block.begin);
          for (int p = 0; p < Planes; ++p) values_[p * plane_stride_ + *place] = rows.plane(p)[k];
        }
        worker.spend(count);
      }
    }
  }

  Range block() const { return block_; }

  /// For each indexed row j in `cols`, adds `cross` over the bins that it shares with row i of x to
  /// sums[j - block().begin]. It may also change the pack that follows those sums.
  template <class Cross>
  void add_shared(const SparseRows<Planes>& x, Index i, Range cols, const Cross& cross,
                  double* sums, Worker& worker) const {
    const Range entries = x.entries(i);
    for (Index first = entries.begin; first < entries.end; first += batch) {
      // Looking a batch up first lets its cache misses overlap.
      Postings lists[batch];
      const Index count = (std::min)(batch, entries.end - first);
      if (outgrows_cache()) expect_lists(x.bins() + first, count);
      for (Index k = 0; k < count; ++k) lists[k] = postings(x.bins()[first + k], cols);
      for (Index k = 0; k < count; ++k) {
        if (lists[k].slots.size() == 0) continue;
        Bin<Doubles, Planes> p;
        for (int plane = 0; plane < Planes; ++plane) {
          p[static_cast<std::size_t>(plane)] = splat<Doubles>(x.plane(plane)[first + k]);
        }
        if (lists[k].whole) {
          add_whole(p, lists[k].slots, cross, sums + (cols.begin - block_.begin));
        } else {
          add_list(p, lists[k].slots, cross, sums);
        }
      }
      worker.spend(count * 16);
    }
  }

 private:
  static constexpr Index batch = 64;
  /// A place is the number of a list, followed by a rank in it of this many bits.
  static constexpr int rank_bits = 10;
  static_assert(block_rows <= 1 << rank_bits);

  struct Postings {
    Range slots;
    bool whole;
  };

  bool is_whole(Index list) const { return starts_[list + 1] - starts_[list] == block_.size(); }

  /// Then a lookup is a chain of cache misses, which costs more than the terms of a short list.
  bool outgrows_cache() const { return table_.size() > 1 << 15; }

  /// Leaves the length of each list in the start of the next, and gives each entry its place.
  void count_lists(const Index* bins, Index size, Index* places, Worker& worker) {
    starts_.assign(1, 0);
    for (Index first = 0; first < size; first += batch) {
      const Index last = (std::min)(size, first + batch);
      for (Index k = first; outgrows_cache() && k < last; ++k) table_.expect(bins[k]);
      for (Index k = first; k < last; ++k) places[k] = table_.insert(bins[k]);
      starts_.resize(static_cast<std::size_t>(table_.size()) + 1);
      for (Index k = first; k < last; ++k) {
        const Index list = places[k];
        places[k] = list << rank_bits | starts_[list + 1]++;
      }
      worker.spend(last - first);
    }
  }

  void lay_out(double cycles) {
    const double term = cycles * machine::term_cost;
    const double frequent = static_cast<double>(block_.size()) * (term + machine::whole_slot_cost) /
                            (term + machine::scattered_slot_cost);
    for (Index& count : starts_) {
      if (static_cast<double>(count) > frequent) count = block_.size();
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    plane_stride_ = starts_.back() + lanes<double>;  // the last pack of a list reads past it
    rows_ = Buffer<std::uint16_t>(starts_.back());
    values_ = Buffer<double>(Planes * plane_stride_);
    std::fill_n(values_.data(), values_.size(), not_a_number);
  }

  Index slot_of(Index place, Index row) const {
    const Index list = place >> rank_bits;
    return starts_[list] + (is_whole(list) ? row : place & ((1 << rank_bits) - 1));
  }

  GENKERN_INLINE void expect_slot(Index slot) const {
    prefetch(rows_.data() + slot);
    for (int p = 0; p < Planes; ++p) prefetch(values_.data() + p * plane_stride_ + slot);
  }

  /// Follows the chains of a batch of lookups one link at a time, so that their misses overlap.
  GENKERN_INLINE void expect_lists(const Index* bins, Index count) const {
    const Index* found[batch];
    Index size = 0;
    for (Index k = 0; k < count; ++k) table_.expect(bins[k]);
    for (Index k = 0; k < count; ++k) {
      const Index list = table_.find(bins[k]);
      if (list != KeyTable::missing) prefetch(found[size++] = starts_.data() + list);
    }
    for (Index k = 0; k < size; ++k) {
      expect_slot(found[k][0]);
      expect_slot(found[k][1] - 1);
    }
  }

  Postings postings(Index bin, Range cols) const {
    const Index list = table_.find(bin);
    if (list == KeyTable::missing) return {};
    const Index start = starts_[list];
    const Range local{cols.begin - block_.begin, cols.end - block_.begin};
    if (is_whole(list)) return {{start + local.begin, start + local.end}, true};
    const std::uint16_t* begin = rows_.data() + start;
    const std::uint16_t* end = rows_.data() + starts_[list + 1];
    if (cols.begin > block_.begin) begin = std::lower_bound(begin, end, local.begin);
    if (cols.end < block_.end) end = std::lower_bound(begin, end, local.end);
    return {{begin - rows_.data(), end - rows_.data()}, false};
  }

  /// Each sum gets the same terms in the same order as from `add_list`, and so the same bits.
  template <class Cross>
  GENKERN_INLINE void add_whole(const Bin<Doubles, Planes>& p, Range list, const Cross& cross,
                                double* sums) const {
    const Panel<double, Planes> panel{values_.data() + list.begin, 0, plane_stride_};
    const auto term = [&](Index k) GENKERN_INLINE_LAMBDA {
      const auto q = panel.load_bin(0, k);
      return q[0] >= -infinity ? cross(p, q) : Doubles{};
    };
    constexpr Index width = lanes<double>;
    constexpr int group = 4;  // independent packs hide the latency of a polynomial
    Index k = 0;
    for (; k + group * width <= list.size(); k += group * width) {
      Doubles terms[group];
      GENKERN_UNROLL
      for (int g = 0; g < group; ++g) terms[g] = term(k + g * width);
      GENKERN_UNROLL
      for (int g = 0; g < group; ++g)
        store(sums + k + g * width, load(sums + k + g * width) + terms[g]);
    }
    for (; k < list.size(); k += width) store(sums + k, load(sums + k) + term(k));
  }

  template <class Cross>
  GENKERN_INLINE void add_list(const Bin<Doubles, Planes>& p, Range list, const Cross& cross,
                               double* sums) const {
    constexpr int width = lanes<double>;
    const Panel<double, Planes> panel{values_.data() + list.begin, 0, plane_stride_};
    const std::uint16_t* const rows = rows_.data() + list.begin;
    alignas(64) double terms[block_rows + width];
    // Scattering runs a few packs behind the arithmetic, so that neither waits for the other.
    constexpr Index lag = 32;
    Index k = 0;
    for (; k < (std::min)(lag, list.size()); k += width)
      store(terms + k, cross(p, panel.load_bin(0, k)));
    Index added = 0;
    for (; k < list.size(); k += width, added += width) {
      store(terms + k, cross(p, panel.load_bin(0, k)));
      GENKERN_UNROLL
      for (int l = 0; l < width; ++l) sums[rows[added + l]] += terms[added + l];
    }
    for (; added < list.size(); ++added) sums[rows[added]] += terms[added];
  }

  Range block_;
  KeyTable table_;
  std::vector<Index> starts_;
  Index plane_stride_ = 0;
  Buffer<std::uint16_t> rows_;
  Buffer<double> values_;
};

}  // namespace genkern::detail
