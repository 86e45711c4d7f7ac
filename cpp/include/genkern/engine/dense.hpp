// The per-bin engine for dense rows.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "genkern/engine/dense_rows.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// Large tiles spread the cost of transposing, and small ones give every thread a share.
inline Shape product_tile(const Shape shape, Index bins, bool triangle) {
  const auto tiles = [&](Index side) {
    return ceil_div(shape.rows, side) * ceil_div(shape.cols, side);
  };
  Index side = bins < machine::product_run ? machine::product_tile / 2 : machine::product_tile;
  while (side > machine::product_tile / 4 && tiles(side) < (triangle ? 100 : 8)) side /= 2;
  const Index rows = std::clamp<Index>(shape.rows, 1, side);
  return {rows, std::clamp<Index>(shape.cols, 1, side * (side / rows))};
}

/// A value depends on its two rows alone, to the last bit, whatever tile it is computed in.
template <class Term, class T>
class DensePairs final : public Pairs {
  using Prepared = DenseRows<Term, T>;

 public:
  /// With `seldom`, few tiles will be asked for, and each prepares its own rows.
  DensePairs(const Term& term, const RowsPtr& x, const RowsPtr& y, const Request& request,
             bool seldom)
      : Pairs(result_shape(x->size(), y->size(), request), choose_tile(*x, *y, request)),
        term_(term),
        matched_(request.matched),
        x_{x, nullptr},
        y_{y, nullptr},
        bins_(
            round_up(x->bins() + (x->empty_rows().size() + y->empty_rows().size() > 0), lanes<T>)) {
    if (matched_ || seldom) return;
    const auto prepare = [&](const Rows& rows) {
      return rows.prepared<Prepared>(term, [&] { return Prepared(term, rows, request.execution); });
    };
    if (x->kept() || !streams(*x, *y)) x_.prepared = prepare(*x);
    if (x == y) {
      y_ = x_;
    } else if (y->kept() || !streams(*y, *x)) {
      y_.prepared = prepare(*y);
    }
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (!matched_)
      return compare(Part(*this, x_, rows, worker), Part(*this, y_, cols, worker), out, worker);
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Part x(*this, x_, {i, i + 1}, worker);
      if (x_.rows == y_.rows) {
        compare(x, x, out++, worker);
      } else {
        compare(x, Part(*this, y_, {i, i + 1}, worker), out++, worker);
      }
    }
  }

 private:
  struct Side {
    RowsPtr rows;
    std::shared_ptr<const Prepared> prepared;  // null if each tile prepares its own rows
  };

  /// The rows of one side of a tile.
  struct Part {
    Part(const DensePairs& pairs, const Side& side, Range range, Worker& worker)
        : rows(side.prepared.get()), first(range.begin), size(range.size()) {
      if (rows) return;
      rows = &own.emplace(size, side.rows->bins());
      for (Index k = 0; k < size; ++k) own->prepare(k, pairs.term_, *side.rows, first + k, worker);
      first = 0;
    }
    auto panel(Index k = 0) const { return rows->panel(first + k); }

    std::optional<Prepared> own;
    const Prepared* rows;
    Index first;
    Index size;
  };

  /// Against a few samples each row is used in one tile only, and is best prepared there, in cache.
  static bool streams(const Rows& side, const Rows& other) {
    return other.size() <= 12 && side.size() > 48;
  }

  static Shape choose_tile(const Rows& x, const Rows& y, const Request& request) {
    const auto bins = static_cast<double>(x.bins());
    if (request.matched) return tile_for({x.size(), 1}, 40 * bins);
    const Index in_cache =
        std::max<Index>(1, machine::streamed_values / (x.bins() * Term::planes + 8) / 12 * 12);
    if (streams(x, y)) return {in_cache, std::max<Index>(1, y.size())};
    if (streams(y, x)) return {std::max<Index>(1, x.size()), in_cache};
    if (Term::is_product) return product_tile({x.size(), y.size()}, x.bins(), &x == &y);
    return tile_for({x.size(), y.size()}, Term::cycles * bins);
  }

  void compare(const Part& x, const Part& y, double* out, Worker& worker) const {
    const Index count = x.size * y.size;
    if constexpr (!is_distance<Term>) {
      write_cross(x, {0, x.size}, y, {0, y.size}, out, worker);
      if (Term::cross_weight == 1) return;
      for (Index k = 0; k < count; ++k) out[k] *= Term::cross_weight;
    } else if constexpr (!Term::split_dense) {
      write_exact(x, y, nullptr, out, worker);
    } else {
      const auto exact = worker.scratch<double>(count);
      const bool exact_first = count > 16 && mostly_cancels(x, y, worker);
      if (exact_first) {
        write_exact(x, y, nullptr, out, worker);
        if (surely_cancels(x, y, out)) return;
        std::copy_n(out, count, exact.data());
      }
      write_cross(x, {0, x.size}, y, {0, y.size}, out, worker);
      if (!complete(x, {0, x.size}, y, {0, y.size}, out)) return;
      if (!exact_first) {
        const auto doubtful = worker.scratch<bool>(count);
        for (Index k = 0; k < count; ++k) doubtful[k] = std::isnan(out[k]);
        write_exact(x, y, doubtful.data(), exact.data(), worker);
      }
      for (Index k = 0; k < count; ++k) out[k] = std::isnan(out[k]) ? exact[k] : out[k];
    }
  }

  void write_cross(const Part& x, Range rows, const Part& y, Range cols, double* out,
                   Worker& worker) const {
    const auto p = x.panel(rows.begin);
    const auto q = y.panel(cols.begin);
    if constexpr (Term::is_product) {
      multiply<T>({p.data, p.row_stride, rows.size()}, {q.data, q.row_stride, cols.size()}, bins_,
                  out, worker);
    } else {
      constexpr machine::Block block = machine::term_block(Term::cycles);
      std::fill_n(out, rows.size() * cols.size(), 0.0);
      sweep<block.rows, block.cols>(p, rows.size(), q, cols.size(), bins_, cross_of(term_), nullptr,
                                    out, worker);
    }
  }

  void write_exact(const Part& x, const Part& y, const bool* wanted, double* out,
                   Worker& worker) const {
    std::fill_n(out, x.size * y.size, 0.0);
    Term::exact_parts(term_, [&](const auto& part) {
      constexpr machine::Block block = machine::term_block(Term::exact_cycles);
      sweep<block.rows, block.cols>(x.panel(), x.size, y.panel(), y.size, bins_, part, wanted, out,
                                    worker);
    });
  }

  /// Then the split would probably be wasted.
  bool mostly_cancels(const Part& x, const Part& y, Worker& worker) const {
    for (Index k = 0; k <= 4; ++k) {
      const Index i = (x.size - 1) * k / 4;
      const Index j = (y.size - 1) * (4 - k) / 4;
      double value = 0;
      write_cross(x, {i, i + 1}, y, {j, j + 1}, &value, worker);
      if (!complete(x, {i, i + 1}, y, {j, j + 1}, &value)) return false;
    }
    return true;
  }

  /// Whether these exact values are all so small that no split would be trusted.
  static bool surely_cancels(const Part& x, const Part& y, const double* values) {
    const double* const y_threshold = y.rows->threshold(y.first);
    Index large = 0;
    for (Index i = 0; i < x.size; ++i, values += y.size) {
      const double x_threshold = *x.rows->threshold(x.first + i);
      for (Index j = 0; j < y.size; ++j)
        large +=
            std::abs(values[j]) >= 0.99 * (x_threshold + (Term::directed ? 0 : y_threshold[j]));
    }
    return large == 0;
  }

  /// Turns sums of `cross` into values, or into NaN where they are doubtful, and says if any is.
  static bool complete(const Part& x, Range rows, const Part& y, Range cols, double* values) {
    const double* const y_alone = y.rows->alone(y.first + cols.begin);
    const double* const y_threshold = y.rows->threshold(y.first + cols.begin);
    const Index width = cols.size();
    Index doubtful = 0;
    for (Index i = rows.begin; i < rows.end; ++i, values += width) {
      const double x_alone = *x.rows->alone(x.first + i);
      const double x_threshold = *x.rows->threshold(x.first + i);
      for (Index j = 0; j < width; ++j) {
        const double value = (x_alone + y_alone[j]) + Term::cross_weight * values[j];
        const bool trusted = std::abs(value) >= x_threshold + (Term::directed ? 0 : y_threshold[j]);
        values[j] = trusted ? value : not_a_number;
        doubtful += !trusted;
      }
    }
    return doubtful != 0;
  }

  Term term_;
  bool matched_;
  Side x_;
  Side y_;
  Index bins_;
};

template <class Term>
PairsPtr dense_pairs(const Term& term, const RowsPtr& x, const RowsPtr& y, const Request& request,
                     [[maybe_unused]] bool allows_float32 = true, bool seldom = false) {
  if constexpr (Term::allows_float32) {
    if (allows_float32 && x->float32() && y->float32()) {
      return std::make_shared<DensePairs<Term, float>>(term, x, y, request, seldom);
    }
  }
  return std::make_shared<DensePairs<Term, double>>(term, x, y, request, seldom);
}

}  // namespace genkern::detail
