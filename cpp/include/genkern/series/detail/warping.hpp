// One recursion over the monotone alignments of two series, with a pair in each vector lane.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "genkern/data/point_sets.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/engine/lane_groups.hpp"

namespace genkern::detail {

/// The frames of one series for each lane, with the last one repeated up to the longest.
class SeriesPanel {
 public:
  explicit SeriesPanel(const Sequences& series) : series_(series) { chosen_.fill(-1); }

  void hold(const LaneSamples& chosen) {
    if (chosen == chosen_) return;
    chosen_ = chosen;
    steps_ = longest(series_, chosen);
    const Index d = series_.dimension();
    if (values_.size() < steps_ * d * lanes<double>)
      values_ = Buffer<double>(steps_ * d * lanes<double>);
    if (std::count(chosen.begin(), chosen.end(), chosen[0]) == lanes<double>) {
      const double* const frames = series_.frame(chosen[0], 0);
      for (Index k = 0; k < steps_ * d; ++k)
        store(&values_[k * lanes<double>], splat<Doubles>(frames[k]));
      return;
    }
    for (int l = 0; l < lanes<double>; ++l) {
      const double* const frames = series_.frame(chosen[l], 0);
      Index k = 0;
      for (const Index own = length(l) * d; k < own; ++k)
        values_[k * lanes<double> + l] = frames[k];
      for (; k < steps_ * d; ++k)
        values_[k * lanes<double> + l] = values_[(k - d) * lanes<double> + l];
    }
  }

  Index steps() const { return steps_; }
  Index length(int l) const { return series_.length(chosen_[l]); }
  const double* frame(Index t) const {
    return values_.data() + t * series_.dimension() * lanes<double>;
  }

 private:
  const Sequences& series_;
  LaneSamples chosen_;
  Index steps_ = 0;
  Buffer<double> values_;
};

/// For a column of cells, each costs difference^2 + rest. That lets the square fuse with a sum, and
/// a compiler drop a rest of -0.
template <int Height>
struct Costs {
  Doubles difference[Height];
  Doubles rest[Height];
};

/// The last column of a strip of rows, and the cell above it.
template <class Cell, int Height>
struct Front {
  Cell corner;
  Cell left[Height];

  /// Moves on by one column, with `cell(r, diagonal, left, above)` in row r. Gives the lowest.
  template <class Make>
  GENKERN_INLINE Cell step(Cell above, const Make& cell) {
    Cell diagonal = std::exchange(corner, above);
    GENKERN_UNROLL
    for (int r = 0; r < Height; ++r) {
      above = cell(r, diagonal, left[r], above);
      diagonal = std::exchange(left[r], above);
    }
    return above;
  }
};

/// A Rule has
///   Cell, zero(), one()                  what the table holds, its border, and its first corner;
///   advance(front, cols, row, measure)   replaces the row above a strip by the strip's last one;
///   value(cell, l)                       reads a lane of the table's last cell;
///   band_cost(share)                     added at that share of the way to the band's edge;
///   cycles, strip                        the time of a pack of cells, and the rows to do at once.
template <class Rule>
class Warping final : public Pairs {
  using Cell = typename Rule::Cell;
  using Values = std::array<double, lanes<double>>;

 public:
  /// `band` is 0 for none.
  Warping(Rule rule, SequencesPtr x, SequencesPtr y, Index band, const Request& request)
      : Pairs(result_shape(x->size(), y->size(), request),
              lane_tile(result_shape(x->size(), y->size(), request), cycles(*x, *y, band))),
        rule_(rule),
        x_(std::move(x)),
        y_(std::move(y)),
        channels_(shared_dimension(*x_, *y_)),
        band_(band),
        matched_(request.matched) {
    const Index most = (std::max)(checked_longest(*x_), checked_longest(*y_));
    reach_ = band > 0 ? (std::min)(band, most) + Rule::strip : 0;
    for (Index offset = -reach_; band > 0 && offset <= reach_; ++offset) {
      const double share = static_cast<double>(std::abs(offset)) / static_cast<double>(band);
      band_costs_.push_back(std::abs(offset) < band ? rule.band_cost(share) : infinity);
    }
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    SeriesPanel x(*x_), y(*y_);
    solve_in_lanes(tasks(rows, cols, out), [&](const LaneSamples& i, const LaneSamples& j) {
      x.hold(i);
      y.hold(j);
      return solve(x, y, worker);
    });
  }

 private:
  static double cycles(const Sequences& x, const Sequences& y, Index band) {
    const double width = band > 0 ? 2 * static_cast<double>(band) : infinity;
    const double cell = Rule::cycles + static_cast<double>(x.dimension());
    return mean_length(x) * (std::min)(mean_length(y), width) * cell / lanes<double>;
  }

  static Index checked_longest(const Sequences& series) {
    Index most = 0;
    for (Index i = 0; i < series.size(); ++i) {
      if (series.length(i) == 0)
        fail("sample ", i, " of ", series.name(), " has no steps, so it has no alignment; drop it");
      most = (std::max)(most, series.length(i));
    }
    return most;
  }

  /// Pairs that the band rules out are answered at once. The others are ordered so that a pack
  /// mostly keeps its columns, and has series of similar lengths.
  std::vector<PairTask> tasks(Range rows, Range cols, double* out) const {
    std::vector<PairTask> found;
    const auto add = [&](Index i, Index j, double* place) {
      if (band_ > 0 && std::abs(x_->length(i) - y_->length(j)) >= band_) {
        *place = rule_.value(Rule::zero(), 0);
      } else {
        found.push_back({i, j, place});
      }
    };
    const std::vector<Index> down = by_falling_length(*x_, rows);
    if (matched_) {
      for (const Index i : down) add(i, i, out + (i - rows.begin));
      return found;
    }
    const std::vector<Index> across = by_falling_length(*y_, cols);
    for (Index first = 0; first < cols.size(); first += lanes<double>) {
      for (const Index i : down) {
        for (Index k = first; k < (std::min)(first + lanes<double>, cols.size()); ++k)
          add(i, across[k], out + (i - rows.begin) * cols.size() + (across[k] - cols.begin));
      }
    }
    return found;
  }

  Values solve(const SeriesPanel& x, const SeriesPanel& y, Worker& worker) const {
    const auto row = worker.scratch<Cell>(y.steps());
    std::fill_n(row.data(), y.steps(), Rule::zero());
    Values values{};
    for (Index i = 0; i < x.steps();) {
      Index stop = x.steps();
      for (int l = 0; l < lanes<double>; ++l) {
        if (x.length(l) > i) stop = (std::min)(stop, x.length(l));
      }
      for (; i + Rule::strip <= stop; i += Rule::strip)
        sweep<Rule::strip>(x, y, i, row.data(), worker);
      for (; i < stop; ++i) sweep<1>(x, y, i, row.data(), worker);
      for (int l = 0; l < lanes<double>; ++l) {
        if (x.length(l) == stop) values[l] = rule_.value(row[y.length(l) - 1], l);
      }
    }
    return values;
  }

  template <int Height>
  void sweep(const SeriesPanel& x, const SeriesPanel& y, Index i, Cell* row, Worker& worker) const {
    Range cols{0, y.steps()};
    if (band_ > 0)
      cols = {std::max<Index>(0, i - band_ + 1), (std::min)(cols.end, i + Height - 1 + band_)};
    if (channels_ > 1) {
      advance<Height, true, true>(x, y, i, cols, row);
    } else if (band_ > 0) {
      advance<Height, false, true>(x, y, i, cols, row);
    } else {
      advance<Height, false, false>(x, y, i, cols, row);
    }
    worker.spend(cols.size() * channels_);
  }

  template <int Height, bool Channels, bool MayHaveBand>
  void advance(const SeriesPanel& x, const SeriesPanel& y, Index i, Range cols, Cell* row) const {
    const Index stride = Channels ? channels_ * lanes<double> : lanes<double>;
    const bool banded = MayHaveBand && (!Channels || band_ > 0);
    const double* const down = x.frame(i);
    const double* const across = y.frame(0);
    const double* const band_costs = band_costs_.data();
    const Index centre = reach_ + i;
    const auto measure = [=](Index j, Costs<Height>& costs) GENKERN_INLINE_LAMBDA {
      GENKERN_UNROLL
      for (int r = 0; r < Height; ++r) {
        costs.difference[r] = load(down + r * stride) - load(across + j * stride);
        costs.rest[r] = splat<Doubles>(banded ? band_costs[centre + r - j] : -0.0);
      }
      for (Index c = lanes<double>; c < stride; c += lanes<double>) {
        GENKERN_UNROLL
        for (int r = 0; r < Height; ++r) {
          const Doubles gap = load(down + r * stride + c) - load(across + j * stride + c);
          costs.rest[r] = multiply_add(gap, gap, costs.rest[r]);
        }
      }
    };
    Front<Cell, Height> front;
    std::fill_n(front.left, Height, Rule::zero());
    front.corner = cols.begin > 0 ? row[cols.begin - 1] : i == 0 ? Rule::one() : Rule::zero();
    rule_.advance(front, cols, row, measure);
  }

  Rule rule_;
  SequencesPtr x_;
  SequencesPtr y_;
  Index channels_;
  Index band_;
  bool matched_;
  Index reach_;
  std::vector<double> band_costs_;
};

template <class Rule>
PairsPtr warping_pairs(Rule rule, const SequencesPtr& x, const SequencesPtr& y,
                       std::optional<Index> band, const Request& request) {
  if (band && (*band < 1 || *band > Index{1} << 53))
    fail("band must be from 1 to 2^53, got ", *band);
  return std::make_shared<Warping<Rule>>(rule, as_frames(x, "X"), as_frames(y, "Y"),
                                         band.value_or(0), request);
}

}  // namespace genkern::detail
