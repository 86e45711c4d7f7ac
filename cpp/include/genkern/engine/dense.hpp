// The per-bin engine for dense rows.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "genkern/engine/dense_rows.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

template <class Term, class T>
class DensePairs final : public Pairs {
  using Prepared = DenseRows<Term, T>;

 public:
  DensePairs(const Term& term, const RowsPtr& x, const RowsPtr& y, const Request& request)
      : Pairs(result_shape(x->size(), y->size(), request), choose_tile(*x, *y, request)),
        term_(term),
        matched_(request.matched),
        x_{x, nullptr},
        y_{y, nullptr},
        bins_(
            round_up(x->bins() + (x->empty_rows().size() + y->empty_rows().size() > 0), lanes<T>)) {
    if (matched_) return;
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
    const Index in_cache = std::max<Index>(1, 8192 / (x.bins() * Term::planes + 8) / 12 * 12);
    if (streams(x, y)) return {in_cache, std::max<Index>(1, y.size())};
    if (streams(y, x)) return {std::max<Index>(1, x.size()), in_cache};
    return tile_for({x.size(), y.size()}, Term::cycles * bins);
  }

  void compare(const Part& x, const Part& y, double* out, Worker& worker) const {
    const Index count = x.size * y.size;
    std::fill(out, out + count, 0.0);
    if constexpr (!is_distance<Term>) {
      add_cross(x, y, out, worker);
      if (Term::cross_weight == 1) return;
      for (Index k = 0; k < count; ++k) out[k] *= Term::cross_weight;
    } else if constexpr (!Term::split_dense) {
      add_exact(x, y, nullptr, out, worker);
    } else {
      if (count > 1 && mostly_cancels(x, y, worker)) return add_exact(x, y, nullptr, out, worker);
      add_cross(x, y, out, worker);
      const auto doubtful = worker.scratch<bool>(count);
      if (!complete(x, {0, x.size}, y, {0, y.size}, out, doubtful.data())) return;
      const auto exact = worker.scratch<double>(count);
      std::fill(exact.data(), exact.data() + count, 0.0);
      add_exact(x, y, doubtful.data(), exact.data(), worker);
      for (Index k = 0; k < count; ++k) out[k] = doubtful[k] ? exact[k] : out[k];
    }
  }

  void add_cross(const Part& x, const Part& y, double* out, Worker& worker) const {
    sweep<block_height(Term::cycles)>(x.panel(), x.size, y.panel(), y.size, bins_, cross_of(term_),
                                      nullptr, out, worker);
  }

  void add_exact(const Part& x, const Part& y, const bool* wanted, double* out,
                 Worker& worker) const {
    Term::exact_parts(term_, [&](const auto& part) {
      sweep<block_height(Term::exact_cycles)>(x.panel(), x.size, y.panel(), y.size, bins_, part,
                                              wanted, out, worker);
    });
  }

  /// Then the split would be wasted. Several pairs are asked, since one repeated sample must not
  /// change how its whole tile is rounded: that would reorder tied neighbours.
  bool mostly_cancels(const Part& x, const Part& y, Worker& worker) const {
    for (Index k = 0; k <= 4; ++k) {
      const Index i = (x.size - 1) * k / 4;
      const Index j = (y.size - 1) * (4 - k) / 4;
      double value = sum_pair(x.panel(i), y.panel(j), bins_, cross_of(term_), worker);
      bool doubtful = false;
      if (!complete(x, {i, i + 1}, y, {j, j + 1}, &value, &doubtful)) return false;
    }
    return true;
  }

  /// Turns sums of `cross` into values, marks the doubtful ones and says whether there are any.
  static bool complete(const Part& x, Range rows, const Part& y, Range cols, double* values,
                       bool* doubtful) {
    const double* const y_alone = y.rows->alone(y.first + cols.begin);
    const double* const y_threshold = y.rows->threshold(y.first + cols.begin);
    const Index width = cols.size();
    unsigned char found = 0;
    for (Index i = rows.begin; i < rows.end; ++i, values += width, doubtful += width) {
      const double x_alone = *x.rows->alone(x.first + i);
      const double x_threshold = *x.rows->threshold(x.first + i);
      for (Index j = 0; j < width; ++j) {
        values[j] = (x_alone + y_alone[j]) + Term::cross_weight * values[j];
        const double threshold = x_threshold + (Term::directed ? 0 : y_threshold[j]);
        const bool tiny = !(std::abs(values[j]) >= threshold);
        doubtful[j] = tiny;
        found |= static_cast<unsigned char>(tiny);
      }
    }
    return found != 0;
  }

  Term term_;
  bool matched_;
  Side x_;
  Side y_;
  Index bins_;
};

template <class Term>
PairsPtr dense_pairs(const Term& term, const RowsPtr& x, const RowsPtr& y, const Request& request,
                     [[maybe_unused]] bool allows_float32 = true) {
  if constexpr (Term::allows_float32) {
    if (allows_float32 && x->float32() && y->float32()) {
      return std::make_shared<DensePairs<Term, float>>(term, x, y, request);
    }
  }
  return std::make_shared<DensePairs<Term, double>>(term, x, y, request);
}

}  // namespace genkern::detail
