// The k-mer kernels without features: every window of one string against every window of the other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"
#include "genkern/engine/lane_groups.hpp"
#include "genkern/sequence/detail/kmer_shape.hpp"

namespace genkern::detail {

/// The matches between two windows are those of the windows before them, plus one new letter and
/// less one old. Each lane, an unsigned `Letter`, holds a piece of one string of y, and counts the
/// windows that reach each number of matches.
template <class Letter>
class WindowPairs final : public Pairs {
  using Letters = Pack<Letter>;
  using Signed = Pack<std::make_signed_t<Letter>>;
  static constexpr int width = lanes<Letter>;
  /// Counters that fit in registers; more take another pass.
  static constexpr int levels = 5;

 public:
  static double cycles_per_cell(const KmerShape& shape) {
    return 8.0 * static_cast<double>(ceil_div(count_of(shape.weights()), levels)) / width;
  }

  WindowPairs(SequencesPtr x, SequencesPtr y, const KmerShape& shape, const Request& request)
      : Pairs(result_shape(x->size(), y->size(), request),
              lane_tile(result_shape(x->size(), y->size(), request),
                        mean_length(*x) * mean_length(*y) * cycles_per_cell(shape),
                        mean_length(*y) > 4 * piece_windows ? 1 : width)),
        x_(std::move(x)),
        y_(std::move(y)),
        shape_(shape),
        weights_(shape.weights()),
        matched_(request.matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (!matched_) return compute_block(rows, cols, out, worker);
    for (Index i = rows.begin; i < rows.end; ++i)
      compute_block({i, i + 1}, {i, i + 1}, out++, worker);
  }

 private:
  /// A panel of this many stays in L1.
  static constexpr Index piece_windows = 127;
  /// What comes before a string of x, and what surrounds a piece of y. Neither is a letter.
  static constexpr Letter before_x = static_cast<Letter>(-1);
  static constexpr Letter around_y = static_cast<Letter>(-2);
  static constexpr Letter sign_bit = Letter{1} << (8 * sizeof(Letter) - 1);

  struct Piece {
    Index sample;
    Range windows;
  };

  struct Column {
    Letters letters;
    /// Makes the matches negative if no whole window ends here.
    Letters unusable;
    Letters matches;
  };

  struct Extent {
    Index columns;
    /// So many come before any lane that is in use ends or has an ambiguity code.
    Index clean;
  };

  /// One letter of x, the one a word before it, and the first column where both windows are whole.
  struct Row {
    Letter entering;
    Letter leaving;
    Index first_whole;
  };

  using Totals = double[levels][width];

  /// Longest first. Few strings are cut finer, so that they still fill the lanes.
  std::vector<Piece> pieces(Range cols) const {
    Index total = 0;
    for (Index j = cols.begin; j < cols.end; ++j) total += window_count(*y_, j, shape_);
    const Index spare = std::max<Index>(1, width - cols.size() + 1);
    const Index most = std::clamp<Index>(ceil_div(total, spare), 1, piece_windows);
    std::vector<Piece> found;
    for (Index j = cols.begin; j < cols.end; ++j) {
      const Index count = window_count(*y_, j, shape_);
      const Index parts = ceil_div(count, most);
      for (Index k = 0; k < parts; ++k)
        found.push_back({j, {k * count / parts, (k + 1) * count / parts}});
    }
    std::sort(found.begin(), found.end(),
              [](const Piece& a, const Piece& b) { return a.windows.size() > b.windows.size(); });
    return found;
  }

  void compute_block(Range rows, Range cols, double* out, Worker& worker) const {
    std::fill_n(out, rows.size() * cols.size(), 0.0);
    const std::vector<Piece> all = pieces(cols);
    const auto storage = worker.scratch<Column>(2 * shape_.length + piece_windows);
    Column* const panel = storage.data() + shape_.length;
    for (Index first = 0; first < count_of(all); first += width) {
      const Index count = std::min<Index>(width, count_of(all) - first);
      const Extent extent = fill_panel(&all[first], count, panel);
      for (Index i = rows.begin; i < rows.end; ++i) {
        double values[width] = {};
        weigh(i, panel, extent, values, worker);
        double* const line = out + (i - rows.begin) * cols.size();
        for (Index l = 0; l < count; ++l) line[all[first + l].sample - cols.begin] += values[l];
      }
    }
  }

  Extent fill_panel(const Piece* chosen, Index count, Column* panel) const {
    const Index columns = chosen[0].windows.size() + shape_.length - 1;
    Index clean = chosen[count - 1].windows.size() + shape_.length - 1;
    std::fill(panel - shape_.length, panel + columns, Column{all(around_y), all(sign_bit), {}});
    for (Index l = 0; l < count; ++l) {
      const Symbol* const symbols = y_->symbols(chosen[l].sample) + chosen[l].windows.begin;
      for (Index t = 0, run = 0; t < chosen[l].windows.size() + shape_.length - 1; ++t) {
        run = symbols[t] < shape_.letters ? run + 1 : 0;
        if (run > 0) set(panel[t].letters, l, static_cast<Letter>(symbols[t]));
        if (run == 0) clean = (std::min)(clean, t);
        if (run >= shape_.length) set(panel[t].unusable, l, 0);
      }
    }
    return {columns, clean};
  }

  void weigh(Index i, Column* panel, Extent extent, double* values, Worker& worker) const {
    double fewer[width] = {};
    for (Index first = 0; first < count_of(weights_); first += levels) {
      const Index count = std::min<Index>(levels, count_of(weights_) - first);
      const auto pass = first > 0    ? &WindowPairs::sweep<levels, false>
                        : count <= 3 ? &WindowPairs::sweep<3, true>
                                     : &WindowPairs::sweep<levels, true>;
      Totals totals = {};
      for (int strand = 0; strand <= shape_.both_strands; ++strand)
        (this->*pass)(i, strand == 1, first, panel, extent, totals, worker);
      for (Index k = 0; k < count; ++k) {
        for (int l = 0; l < width; ++l) {
          values[l] += weights_[first + k] * (totals[k][l] - fewer[l]);
          fewer[l] = totals[k][l];
        }
      }
    }
  }

  /// Adds to totals[k] the pairs of windows with at most first + k mismatches. Comparisons are
  /// slow, so it adds up the matches raised to each floor: two neighbouring sums differ by the
  /// number of pairs at or below the lower floor, however often they have wrapped around.
  template <int Levels, bool FromTop>
  void sweep(Index i, bool reversed, Index first, Column* panel, Extent extent, Totals& totals,
             Worker& worker) const {
    const Index length = x_->length(i), word = shape_.length, columns = extent.columns;
    const Symbol* const symbols = x_->symbols(i);
    const auto letter = [&](Index t) {
      const Symbol code = t < 0 ? -1 : symbols[reversed ? length - 1 - t : t];
      if (code < 0 || code >= shape_.letters) return before_x;
      return static_cast<Letter>(reversed ? 3 - code : code);
    };
    for (Index j = 0; j < columns; ++j) panel[j].matches = Letters{};
    for (Index t = 0, run = 0; t < length;) {
      std::uint16_t counts[Levels][width] = {};
      for (int round = 0; round < 256 && t < length; ++round) {
        Letters sums[Levels + 1] = {};
        Index counted = 0;
        for (; t < length && counted + columns - word < 255; ++t) {
          run = letter(t) == before_x ? 0 : run + 1;
          const Row row{letter(t), letter(t - word), run < word ? columns : word - 1};
          advance<Levels, FromTop>(row, word, word - first, panel, extent, sums);
          counted += columns - row.first_whole;
        }
        if (FromTop) sums[0] = all(static_cast<Letter>(counted * word));
        GENKERN_UNROLL
        for (int k = 0; k < Levels; ++k) {
          const auto above = all(static_cast<Letter>(counted)) - (sums[k] - sums[k + 1]);
          add_lanes(static_cast<Letters>(above), counts[k]);
        }
        worker.spend(255);
      }
      for (int k = 0; k < Levels; ++k) {
        for (int l = 0; l < width; ++l) totals[k][l] += counts[k][l];
      }
    }
  }

  /// The floors are top, top - 1, ... With `FromTop` no pair lies above the first, whose sum is
  /// then known. Not inlined, or GCC would keep the floors in memory.
  template <int Levels, bool FromTop>
  static GENKERN_NOINLINE void advance(Row row, Index word, Index top, Column* panel, Extent extent,
                                       Letters* totals) {
    const Letters entering = all(row.entering), leaving = all(row.leaving);
    Letters before{}, sums[Levels + 1];
    Signed floors[Levels + 1];
    GENKERN_UNROLL
    for (int k = FromTop; k <= Levels; ++k) {
      sums[k] = totals[k];
      floors[k] = bit_cast<Signed>(all(static_cast<Letter>(top - k)));
    }
    const auto slide = [&](Column& column) GENKERN_INLINE_LAMBDA {
      Letters matches = plus<1>(before, column.letters == entering);
      matches = plus<-1>(matches, (&column - word)->letters == leaving);
      before = std::exchange(column.matches, matches);
      return matches;
    };
    Column* column = panel;
    for (; column < panel + row.first_whole; ++column) slide(*column);
    const auto add = [&](Letters matches) GENKERN_INLINE_LAMBDA {
      GENKERN_UNROLL
      for (int k = FromTop; k <= Levels; ++k) {
        const auto raised = maximum(bit_cast<Signed>(matches), floors[k]);
        sums[k] = static_cast<Letters>(sums[k] + bit_cast<Letters>(raised));
      }
    };
    for (; column + 1 < panel + extent.clean; column += 2) {
      add(slide(column[0]));
      add(slide(column[1]));
    }
    for (; column < panel + extent.columns; ++column)
      add(static_cast<Letters>(slide(*column) | column->unusable));
    GENKERN_UNROLL
    for (int k = FromTop; k <= Levels; ++k) totals[k] = sums[k];
  }

  static GENKERN_INLINE Letters all(Letter value) {
    return static_cast<Letters>(Letters{} + value);
  }

  static void set(Letters& pack, Index l, Letter value) {
    std::memcpy(reinterpret_cast<Letter*>(&pack) + l, &value, sizeof value);
  }

  static GENKERN_INLINE void add_lanes(Letters pack, std::uint16_t* sums) {
    Letter values[width];
    std::memcpy(values, &pack, sizeof pack);
    for (int l = 0; l < width; ++l) sums[l] = static_cast<std::uint16_t>(sums[l] + values[l]);
  }

  /// Adds Step in the lanes where the condition holds.
  template <int Step, class Mask>
  static GENKERN_INLINE Letters plus(Letters value, Mask condition) {
#if defined(GENKERN_VECTORS) && !defined(GENKERN_AVX512)  // a condition is -1 there
    return Step > 0 ? value - bit_cast<Letters>(condition) : value + bit_cast<Letters>(condition);
#else
    return condition ? static_cast<Letters>(value + static_cast<Letter>(Step)) : value;
#endif
  }

  SequencesPtr x_;
  SequencesPtr y_;
  KmerShape shape_;
  std::vector<double> weights_;
  bool matched_;
};

}  // namespace genkern::detail
