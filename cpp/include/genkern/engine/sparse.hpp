// The per-bin engine for sparse rows: only shared bins are visited.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/engine/inverted_index.hpp"
#include "genkern/engine/pair_function.hpp"

namespace genkern::detail {

/// A Side has `rows`, its SparseRows, and whatever else the Rule keeps for each row. A Rule has
///   side(rows, execution)           the Side for some Rows;
///   cross(p, q), cycles             the term of a shared bin, and its cost;
///   estimate(x, i, y, j, shared)    the value from the sum of those terms, or NaN if it cancels;
///   reconsider(x, i, y, j, shared)  the same under a closer bound, asked only after a NaN;
///   exact(x, i, y, j, worker)       the value without cancellation.
template <class Rule>
class SparsePairs final : public Pairs {
  using SidePtr = std::shared_ptr<const typename Rule::Side>;
  using Block = InvertedIndex<Rule::planes>;

 public:
  using Blocks = std::vector<Block>;

  SparsePairs(const Rule& rule, SidePtr x, SidePtr y, std::shared_ptr<const Blocks> blocks)
      : Pairs({x->rows.size(), y->rows.size()}, choose_tile(x->rows, y->rows)),
        rule_(rule),
        x_(std::move(x)),
        y_(std::move(y)),
        blocks_(std::move(blocks)) {}

  static Blocks index(const typename Rule::Side& y, const Execution& execution) {
    const Index size = y.rows.size();
    Blocks blocks(static_cast<std::size_t>(ceil_div(size, Block::block_rows)));
    parallel_for(static_cast<Index>(blocks.size()), execution, [&](Index k, Worker& worker) {
      blocks[static_cast<std::size_t>(k)] =
          Block(y.rows, piece(k, Block::block_rows, size), Rule::cycles, worker);
    });
    return blocks;
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    for (Index k = cols.begin / Block::block_rows; k * Block::block_rows < cols.end; ++k) {
      const Block& block = (*blocks_)[static_cast<std::size_t>(k)];
      const Range part{(std::max)(cols.begin, block.block().begin),
                       (std::min)(cols.end, block.block().end)};
      for (Index i = rows.begin; i < rows.end; ++i) {
        double* const line = out + (i - rows.begin) * cols.size() + (part.begin - cols.begin);
        compute_line(block, i, part, line, worker);
      }
    }
  }

 private:
  template <class Prepared>
  static Shape choose_tile(const Prepared& x, const Prepared& y) {
    const Index cols = std::clamp<Index>(y.size(), 1, Block::block_rows);
    const Index row_length = x.entries({0, x.size()}).size() / std::max<Index>(1, x.size());
    return {std::clamp<Index>((Index{1} << 23) / (cols * (row_length + 1)), 1, 24), cols};
  }

  void compute_line(const Block& block, Index i, Range cols, double* out, Worker& worker) const {
    const auto& x = *x_;
    const auto& y = *y_;
    alignas(64) double sums[Block::block_rows + lanes<double>];
    double* const shared = sums + (cols.begin - block.block().begin);
    std::fill_n(shared, cols.size() + lanes<double>, 0.0);
    block.add_shared(x.rows, i, cols, cross_of(rule_), sums, worker);
    int doubtful = 0;
    for (Index k = 0; k < cols.size(); ++k) {
      out[k] = rule_.estimate(x, i, y, cols.begin + k, shared[k]);
      doubtful |= static_cast<int>(std::isnan(out[k]));
    }
    for (Index k = 0; doubtful && k < cols.size(); ++k) {
      if (!std::isnan(out[k])) continue;
      out[k] = rule_.reconsider(x, i, y, cols.begin + k, shared[k]);
      if (std::isnan(out[k])) out[k] = rule_.exact(x, i, y, cols.begin + k, worker);
    }
  }

  Rule rule_;
  SidePtr x_;
  SidePtr y_;
  std::shared_ptr<const Blocks> blocks_;
};

template <class Rule>
PairsPtr sparse_pairs(const Rule& rule, const RowsPtr& x, const RowsPtr& y,
                      const Request& request) {
  const auto prepare = [&](const Rows& rows) {
    return rows.prepared<typename Rule::Side>(rule,
                                              [&] { return rule.side(rows, request.execution); });
  };
  const auto left = prepare(*x);
  const auto right = x == y ? left : prepare(*y);
  if (!request.matched) {
    using Engine = SparsePairs<Rule>;
    const auto blocks = y->prepared<typename Engine::Blocks>(
        rule, [&] { return Engine::index(*right, request.execution); });
    return std::make_shared<Engine>(rule, left, right, blocks);
  }
  const auto cycles = static_cast<double>(20 * x->nonzeros() / std::max<Index>(1, x->size()));
  return pair_function(x->size(), y->size(), cycles, request,
                       [rule, left, right](Index i, Index j, Worker& worker) {
                         return rule.exact(*left, i, *right, j, worker);
                       });
}

/// The rule for a term whose `cross` is 0 where either bin is empty.
template <class Term>
struct TermRule : Term {
  struct Side {
    SparseRows<Term::planes> rows;
    Buffer<double> alone;
    Buffer<double> magnitude;
    Buffer<double> threshold;
  };

  Side side(const Rows& rows, const Execution& execution) const {
    const auto prepare = [&](Index i, Doubles v) { return this->prepare(v / rows.divisor(i)); };
    Side side{{rows, prepare, execution},
              Buffer<double>(rows.size()),
              Buffer<double>(rows.size()),
              Buffer<double>(rows.size())};
    if constexpr (is_distance<Term>) {
      for_each_sample(rows.size(), rows.nonzeros(), execution, [&](Index i, Worker& worker) {
        const auto alone = [&](const auto& p) { return this->alone(p); };
        const auto magnitude = [&](const auto& p) { return this->magnitude(p); };
        const double roundings = 8 + static_cast<double>(rows.nonzeros(i)) / 4;
        side.alone[i] = side.rows.sum(i, alone, worker);
        side.magnitude[i] = side.rows.sum(i, magnitude, worker);
        side.threshold[i] = trust_threshold<double>(side.magnitude[i], roundings);
      });
    }
    return side;
  }

  GENKERN_INLINE double estimate([[maybe_unused]] const Side& x, [[maybe_unused]] Index i,
                                 [[maybe_unused]] const Side& y, [[maybe_unused]] Index j,
                                 double shared) const {
    if constexpr (is_distance<Term>) {
      const double value = (x.alone[i] + y.alone[j]) + Term::cross_weight * shared;
      return value >= x.threshold[i] + y.threshold[j] ? value : not_a_number;
    } else {
      return Term::cross_weight * shared;
    }
  }

  /// Only shared bins add to the rounding, and two rows share no more than the shorter one has.
  double reconsider([[maybe_unused]] const Side& x, [[maybe_unused]] Index i,
                    [[maybe_unused]] const Side& y, [[maybe_unused]] Index j,
                    [[maybe_unused]] double shared) const {
    if constexpr (is_distance<Term>) {
      const double crossed = Term::cross_weight * shared;
      const double value = (x.alone[i] + y.alone[j]) + crossed;
      const double magnitude = x.magnitude[i] + y.magnitude[j];
      const double partial_sums = Term::cross_keeps_sign ? 2 * std::abs(crossed) : magnitude;
      const auto terms =
          static_cast<double>((std::min)(x.rows.entries(i).size(), y.rows.entries(j).size()));
      if (value >= trust_threshold<double>(8 * magnitude + partial_sums * terms / 4, 1))
        return value;
    }
    return not_a_number;
  }

  double exact(const Side& x, Index i, const Side& y, Index j, Worker& worker) const {
    using Row = SparseRow<Term::planes>;
    return merged_sum<Term>(*this, Row{x.rows, i}, Row{y.rows, j}, 0, worker);
  }
};

}  // namespace genkern::detail
