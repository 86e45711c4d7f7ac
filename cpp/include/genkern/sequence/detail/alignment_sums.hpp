// The sum over the local alignments of two strings, with a pair in each vector lane.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "genkern/detail/wide_pack.hpp"
#include "genkern/engine/lane_groups.hpp"

namespace genkern::detail {

/// The logarithms of the sums. They are first tried in plain doubles, without a logarithm in the
/// loop, and the few pairs that overflow are done again in wide numbers.
///
/// With M the weight of the alignments that end by matching two letters, and X and Y that of those
/// which end in a gap, divided by the weight o of opening it:
///   M[i,j] = w[i,j] (1 + (M + o X + o Y)[i-1,j-1])
///   X[i,j] = (M + e X)[i-1,j]                        Y[i,j] = (M + o X + e Y)[i,j-1]
class AlignmentSums final : public Pairs {
  using Values = std::array<double, lanes<double>>;

 public:
  /// `logs` has the logarithm of w for each two codes, and the costs are -log o and -log e.
  AlignmentSums(SequencesPtr x, SequencesPtr y, const RowMatrix& logs, double open_cost,
                double extend_cost, const Request& request)
      : Pairs(result_shape(x->size(), y->size(), request),
              lane_tile(result_shape(x->size(), y->size(), request),
                        6 * mean_length(*x) * mean_length(*y) / lanes<double>)),
        x_(std::move(x)),
        y_(std::move(y)),
        past_end_(static_cast<Symbol>(logs.rows())),
        powers_(RowMatrix::Constant(past_end_ + 1, past_end_ + 1, -infinity)),
        open_cost_(open_cost),
        extend_cost_(extend_cost),
        matched_(request.matched) {
    powers_.topLeftCorner(past_end_, past_end_) = logs;
    weights_ = powers_.unaryExpr([](double value) { return std::exp(value); });
    powers_ *= log2_of_e;
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    std::vector<PairTask> overflowed;
    if (matched_) {
      for (Index i = rows.begin; i < rows.end; ++i)
        try_plainly({i, i + 1}, {i, i + 1}, out + (i - rows.begin), overflowed, worker);
    } else {
      try_plainly(rows, cols, out, overflowed, worker);
    }
    solve_in_lanes(overflowed, [&](const LaneSamples& x, const LaneSamples& y) {
      return solve_widely(x, y, worker);
    });
  }

 private:
  /// So many letters of y are held in registers while x goes by.
  static constexpr int strip = machine::pack_bytes > 32 ? 8 : 4;
  static constexpr double largest_plain = 1e280;

  /// What one strip leaves to the next, for one letter of x.
  template <class Number>
  struct Edge {
    Number all;
    Number gap;
  };

  Symbol letter(const Sequences& strings, Index i, Index t) const {
    return t < strings.length(i) ? strings.symbols(i)[t] : past_end_;
  }

  void try_plainly(Range rows, Range cols, double* out, std::vector<PairTask>& overflowed,
                   Worker& worker) const {
    const std::vector<Index> order = by_falling_length(*y_, cols);
    const auto sums = worker.scratch<Doubles>(rows.size());
    for (Index first = 0; first < cols.size(); first += lanes<double>) {
      LaneSamples group;
      for (int l = 0; l < lanes<double>; ++l)
        group[l] = order[(std::min)(first + l, cols.size() - 1)];
      sum_against(rows, group, sums.data(), worker);
      for (Index r = 0; r < rows.size(); ++r) {
        for (int l = 0; l < lanes<double> && first + l < cols.size(); ++l) {
          double* const place = out + r * cols.size() + (group[l] - cols.begin);
          const double sum = lane(sums[r], l);
          *place = std::log1p(sum);
          if (!(sum <= largest_plain)) overflowed.push_back({rows.begin + r, group[l], place});
        }
      }
    }
  }

  /// The weights of a strip are looked up once, and serve all the rows.
  void sum_against(Range rows, const LaneSamples& group, Doubles* sums, Worker& worker) const {
    const Index start = x_->offset(rows.begin);
    const Index letters = x_->offset(rows.end) - start;
    const auto edges = worker.scratch<Edge<Doubles>>(letters);
    const auto profile = worker.scratch<Doubles>(Index{past_end_} * strip);
    std::fill_n(edges.data(), letters, Edge<Doubles>{});
    std::fill_n(sums, rows.size(), Doubles{});
    for (Index j = 0; j < y_->length(group[0]); j += strip) {
      for (int c = 0; c < strip; ++c) {
        const double* columns[lanes<double>];
        for (int l = 0; l < lanes<double>; ++l)
          columns[l] = &weights_(letter(*y_, group[l], j + c), 0);
        for (Index code = 0; code < past_end_; ++code)
          profile[code * strip + c] = by_lane([&](int l) { return columns[l][code]; });
      }
      for (Index r = 0; r < rows.size(); ++r) {
        if (!any(sums[r] <= largest_plain)) continue;
        const Index i = rows.begin + r;
        sums[r] += sweep(i, profile.data(), edges.data() + (x_->offset(i) - start));
      }
      worker.spend(letters + past_end_);
    }
  }

  Doubles sweep(Index i, const Doubles* profile, Edge<Doubles>* edges) const {
    const auto open = splat<Doubles>(open_);
    const auto extend = splat<Doubles>(extend_);
    const Symbol* const symbols = x_->symbols(i);
    Doubles diagonal[strip] = {};
    Doubles gaps[strip] = {};
    Doubles sums[2] = {};
    for (Index t = 0, length = x_->length(i); t < length; ++t) {
      const Doubles* const weights = profile + Index{symbols[t]} * strip;
      Doubles all = edges[t].all;
      Doubles gap = edges[t].gap;
      GENKERN_UNROLL
      for (int c = 0; c < strip; ++c) {
        const Doubles match = multiply_add(weights[c], diagonal[c], weights[c]);
        const Doubles down = multiply_add(open, gaps[c], match);
        diagonal[c] = all;
        all = multiply_add(open, gap, down);
        gap = multiply_add(extend, gap, down);
        gaps[c] = multiply_add(extend, gaps[c], match);
        sums[c % 2] += match;
      }
      edges[t] = {all, gap};
    }
    return sums[0] + sums[1];
  }

  Values solve_widely(const LaneSamples& x, const LaneSamples& y, Worker& worker) const {
    const WidePack open = WidePack::exp2(splat<Doubles>(-open_cost_ * log2_of_e));
    const WidePack extend = WidePack::exp2(splat<Doubles>(-extend_cost_ * log2_of_e));
    const WidePack zero = WidePack::zero();
    const Index length = longest(*x_, x);
    const auto edges = worker.scratch<Edge<WidePack>>(length);
    const auto symbols = worker.scratch<Symbol>(length * lanes<double>);
    std::fill_n(edges.data(), length, Edge<WidePack>{zero, zero});
    for (Index k = 0; k < length * lanes<double>; ++k)
      symbols[k] = letter(*x_, x[k % lanes<double>], k / lanes<double>);
    WidePack total = WidePack::one();
    for (Index j = 0, end = longest(*y_, y); j < end; ++j) {
      const double* columns[lanes<double>];
      for (int l = 0; l < lanes<double>; ++l) columns[l] = &powers_(letter(*y_, y[l], j), 0);
      WidePack diagonal = zero, gaps = zero, sum = zero;
      for (Index t = 0; t < length; ++t) {
        const WidePack weight = WidePack::exp2(
            by_lane([&](int l) { return columns[l][symbols[t * lanes<double> + l]]; }));
        const WidePack match = weight * (diagonal + WidePack::one());
        const WidePack down = open * gaps + match;
        const WidePack gap = edges[t].gap;
        diagonal = edges[t].all;
        edges[t] = {(open * gap + down).tidied(), (extend * gap + down).tidied()};
        gaps = (extend * gaps + match).tidied();
        sum = sum + match;
      }
      total = (total + sum).tidied();
      worker.spend(16 * length);
    }
    Values values;
    for (int l = 0; l < lanes<double>; ++l) values[l] = total.log(l);
    return values;
  }

  SequencesPtr x_;
  SequencesPtr y_;
  /// One more code, of weight 0, pads the shorter strings of a pack.
  Symbol past_end_;
  /// w = 2^power
  RowMatrix powers_;
  RowMatrix weights_;
  double open_cost_;
  double extend_cost_;
  double open_ = std::exp(-open_cost_);
  double extend_ = std::exp(-extend_cost_);
  bool matched_;
};

}  // namespace genkern::detail
