#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/data/sequences.hpp"
#include "genkern/detail/elementary.hpp"

namespace genkern::detail {

/// Vectors over states are padded with zeros to whole strips.
inline constexpr Index strip_size = 2 * lanes<double>;

/// Rows that must each sum to 1, but for the rounding of a float32; they are rescaled.
inline RowMatrix as_distributions(RowMatrix rows, const char* name) {
  for (Index i = 0; i < rows.rows(); ++i) {
    const double sum = rows.row(i).sum();
    if (!((rows.row(i).array() >= 0).all() && std::abs(sum - 1) <= 1e-5)) {
      fail("row ", i, " of ", name, " must be nonnegative and sum to 1, but sums to ", sum,
           " with a least entry of ", rows.cols() ? rows.row(i).minCoeff() : 0);
    }
    rows.row(i) /= sum;
  }
  return rows;
}

/// The M step for rows of probabilities. Zeros are structural, and a row without counts stays.
inline RowMatrix reestimate(const RowMatrix& old, const RowMatrix& counts, double pseudocount) {
  RowMatrix rows = (old.array() > 0).select(counts.array() + pseudocount, 0.0);
  for (Index i = 0; i < rows.rows(); ++i) {
    const double sum = rows.row(i).sum();
    rows.row(i) = sum > 1e-100 ? (rows.row(i) / sum).eval() : old.row(i);
  }
  return rows;
}

/// The gradient in the softmax logits of each row, from its expected counts.
inline double* write_logit_scores(const RowMatrix& rows, const RowMatrix& counts, double* out) {
  for (Index i = 0; i < rows.rows(); ++i) {
    const double visits = counts.row(i).sum();
    for (Index j = 0; j < rows.cols(); ++j) *out++ = counts(i, j) - rows(i, j) * visits;
  }
  return out;
}

/// A square matrix that knows which rows are nonzero in each strip of columns.
class BandedMatrix {
 public:
  explicit BandedMatrix(const RowMatrix& matrix)
      : values_(RowMatrix::Zero(matrix.rows(), round_up(matrix.cols(), strip_size))) {
    values_.leftCols(matrix.cols()) = matrix;
    for (Index j = 0; j < values_.cols(); j += strip_size)
      bands_.push_back(nonzero_rows(j, strip_size));
  }

  Range nonzero_rows(Index first_column, Index columns) const {
    const auto is_zero = [&](Index i) {
      return (values_.row(i).segment(first_column, columns).array() == 0).all();
    };
    Range rows{0, values_.rows()};
    while (rows.size() > 0 && is_zero(rows.begin)) ++rows.begin;
    while (rows.size() > 0 && is_zero(rows.end - 1)) --rows.end;
    return rows;
  }

  const double* row(Index i) const { return values_.data() + i * values_.cols(); }

  /// out = v * matrix
  GENKERN_INLINE void multiply(const double* v, double* out) const {
    for (Index j = 0; j < values_.cols(); j += strip_size) {
      const Range band = bands_[j / strip_size];
      Doubles sums[4] = {};
      Index i = band.begin;
      for (; i + 1 < band.end; i += 2) {
        GENKERN_UNROLL
        for (int k = 0; k < 4; ++k)
          sums[k] += v[i + k / 2] * load(row(i + k / 2) + j + k % 2 * lanes<double>);
      }
      for (int k = 0; k < 2; ++k) {
        if (i < band.end) sums[k] += v[i] * load(row(i) + j + k * lanes<double>);
        store(out + j + k * lanes<double>, sums[k] + sums[k + 2]);
      }
    }
  }

  /// out(i, j) += matrix(i, j) * sum over t of u(t, i) * v(t, j); all have padded rows.
  void add_outer(const double* u, const double* v, Index steps, double* out) const {
    const Index stride = values_.cols();
    for (Index j = 0; j < stride; j += strip_size) {
      const Range band = bands_[j / strip_size];
      constexpr int height = strip_size < 4 ? 2 : 4;
      for (Index i = band.begin / height * height; i < band.end; i += height) {
        Doubles sums[2 * height] = {};
        for (Index t = 0; t < steps; ++t) {
          GENKERN_UNROLL
          for (int k = 0; k < 2 * height; ++k) {
            sums[k] += u[t * stride + i + k / 2] * load(v + t * stride + j + k % 2 * lanes<double>);
          }
        }
        GENKERN_UNROLL
        for (int k = 0; k < 2 * height; ++k) {
          if (i + k / 2 >= band.end) continue;
          const Index at = (i + k / 2) * stride + j + k % 2 * lanes<double>;
          store(out + at, load(out + at) + sums[k] * load(values_.data() + at));
        }
      }
    }
  }

 private:
  RowMatrix values_;
  std::vector<Range> bands_;
};

struct MarkovChain {
  MarkovChain(const RowMatrix& start_row, const RowMatrix& transition_rows)
      : start(as_distributions(start_row, "start")),
        transition(checked(as_distributions(transition_rows, "transition"))),
        forward(transition),
        backward(transition.transpose()) {}

  Index states() const { return start.cols(); }
  Index stride() const { return round_up(states(), strip_size); }

  RowMatrix start;  // one row
  RowMatrix transition;
  BandedMatrix forward;
  BandedMatrix backward;

 private:
  RowMatrix checked(RowMatrix rows) const {
    if (start.rows() != 1 || rows.rows() != states() || rows.cols() != states()) {
      fail("start has ", states(), " states, so transition must be ", states(), " x ", states());
    }
    return rows;
  }
};

}  // namespace genkern::detail
