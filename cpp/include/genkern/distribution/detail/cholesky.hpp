#pragma once

#include <algorithm>

#include "genkern/detail/elementary.hpp"
#include "genkern/execution.hpp"

namespace genkern::detail {

constexpr Index triangle(Index n) { return n * (n + 1) / 2; }

/// A symmetric matrix in each lane, as its lower triangle row after row.
class Cholesky {
 public:
  static constexpr Index scratch(Index n) { return triangle(n) + n; }

  Cholesky(Doubles* memory, Index n)
      : values_(memory), inverse_roots_(memory + triangle(n)), n_(n) {}

  Doubles* row(Index i) const { return values_ + triangle(i); }

  /// Leaves the pivots on the diagonal. The last row may be a border (v, 0), whose pivot is then
  /// minus v' M^-1 v.
  void factorize(Worker& worker) const {
    for (Index first = 0; first < n_; first += 4) {
      const Index last = (std::min)(first + 4, n_);
      // A whole block of four rows is brought up to date with all earlier columns at once.
      const Index done = last - first == 4 ? first : 0;
      for (Index j = 0; j < done; j += 2) eliminate_two_columns(first, j);
      if (done > 0) update_diagonal_block(first);
      for (Index i = first; i < last; ++i) {
        Doubles* const own = row(i);
        for (Index j = done; j <= i; ++j) {
          Doubles sum{};
          for (Index k = done; k < j; ++k) sum += own[k] * row(j)[k];
          own[j] = j < i ? (own[j] - sum) * inverse_roots_[j] : own[j] - sum;
        }
        inverse_roots_[i] = 1 / sqrt(own[i]);
      }
      worker.spend(first * first);
    }
  }

  /// Of the block that starts at `rows.begin`, given those before it.
  Doubles log_determinant(Range rows) const {
    Doubles sum{};
    for (Index i = rows.begin; i < rows.end; ++i) sum += log(row(i)[i]);
    return sum;
  }

  Doubles border_form() const { return -row(n_ - 1)[n_ - 1]; }

 private:
  /// Eight independent sums hide the latency of a multiply-add.
  GENKERN_INLINE void eliminate_two_columns(Index first, Index j) const {
    Doubles* const rows[4] = {row(first), row(first + 1), row(first + 2), row(first + 3)};
    const Doubles* const upper = row(j);
    const Doubles* const lower = row(j + 1);
    Doubles sums[4][2] = {};
    for (Index k = 0; k < j; ++k) {
      GENKERN_UNROLL
      for (int r = 0; r < 4; ++r) {
        sums[r][0] += rows[r][k] * upper[k];
        sums[r][1] += rows[r][k] * lower[k];
      }
    }
    GENKERN_UNROLL
    for (int r = 0; r < 4; ++r) {
      const Doubles left = (rows[r][j] - sums[r][0]) * inverse_roots_[j];
      rows[r][j] = left;
      rows[r][j + 1] = (rows[r][j + 1] - sums[r][1] - left * lower[j]) * inverse_roots_[j + 1];
    }
  }

  GENKERN_INLINE void update_diagonal_block(Index first) const {
    Doubles* const rows[4] = {row(first), row(first + 1), row(first + 2), row(first + 3)};
    Doubles sums[16] = {};
    for (Index k = 0; k < first; ++k) {
      GENKERN_UNROLL
      for (int e = 0; e < 16; ++e) {
        if (e % 4 <= e / 4) sums[e] += rows[e / 4][k] * rows[e % 4][k];
      }
    }
    GENKERN_UNROLL
    for (int e = 0; e < 16; ++e) {
      if (e % 4 <= e / 4) rows[e / 4][first + e % 4] -= sums[e];
    }
  }

  Doubles* values_;
  Doubles* inverse_roots_;
  Index n_;
};

}  // namespace genkern::detail
