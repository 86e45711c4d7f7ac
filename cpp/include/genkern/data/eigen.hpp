// Eigen's matrices and nested standard containers as rows. Each is copied once, so that a temporary
// is safe to pass.
#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <algorithm>
#include <iterator>
#include <memory>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "genkern/data/rows.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// The number in a container of containers, such as std::vector<std::array<int, 3>>.
template <class Samples, class Number = typename Samples::value_type::value_type>
using NestedNumber = std::enable_if_t<std::is_arithmetic_v<Number>, Number>;

/// Float stays float; everything else is computed in double.
template <class Samples, class = void>
struct Precision {
  using type = double;
};
template <class Samples>
struct Precision<Samples, std::enable_if_t<std::is_same_v<typename Samples::Scalar, float>>> {
  using type = float;
};
template <class Samples>
struct Precision<Samples, std::enable_if_t<std::is_same_v<NestedNumber<Samples>, float>>> {
  using type = float;
};
template <class Samples>
using PrecisionOf = typename Precision<Samples>::type;

template <class Derived>
Index columns_of(const Eigen::EigenBase<Derived>& samples) {
  return samples.cols();
}

template <class Samples, class = NestedNumber<Samples>>
Index columns_of(const Samples& samples) {
  return static_cast<Index>(std::empty(samples) ? 0 : std::size(*std::begin(samples)));
}

template <class Derived>
Matrix as_matrix(const Eigen::DenseBase<Derived>& samples) {
  using T = PrecisionOf<Derived>;
  using Copy = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto copy = std::make_shared<Copy>(samples.derived().template cast<T>());
  return {copy->rows(), copy->cols(), is_float32<T>, copy->data(), nullptr, nullptr, copy};
}

/// Sorts each row and adds up repeated entries. Eigen's own conversions need memory for each
/// column.
template <class Derived>
Matrix as_matrix(const Eigen::SparseCompressedBase<Derived>& samples) {
  using T = PrecisionOf<Derived>;
  const auto visit_entries = [&](const auto& visit) {
    using Entries = typename Eigen::SparseCompressedBase<Derived>::InnerIterator;
    for (Index outer = 0; outer < samples.outerSize(); ++outer) {
      for (Entries entry(samples, outer); entry; ++entry) visit(entry);
    }
  };
  struct Copy {
    std::vector<Index> offsets, columns;
    std::vector<T> values;
  };
  const auto copy = std::make_shared<Copy>();
  auto& offsets = copy->offsets;
  offsets.resize(samples.rows() + 1);
  visit_entries([&](const auto& entry) {
    const Index i = entry.row();
    const Index j = entry.col();
    if (i < 0 || i >= samples.rows() || j < 0 || j >= samples.cols())
      fail("a sparse matrix is corrupt: it has an entry at row ", i, ", column ", j);
    ++offsets[i + 1];
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<std::pair<Index, T>> entries(offsets.back());
  std::vector<Index> ends = offsets;
  visit_entries([&](const auto& entry) {
    entries[ends[entry.row()]++] = {entry.col(), static_cast<T>(entry.value())};
  });
  copy->columns.reserve(entries.size());
  copy->values.reserve(entries.size());
  for (Index i = 0, k = 0; i < samples.rows(); ++i) {
    std::sort(entries.begin() + k, entries.begin() + ends[i],
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (Index previous = -1; k < ends[i]; previous = entries[k++].first) {
      if (entries[k].first == previous) {
        copy->values.back() += entries[k].second;
      } else {
        copy->columns.push_back(entries[k].first);
        copy->values.push_back(entries[k].second);
      }
    }
    offsets[i + 1] = static_cast<Index>(copy->values.size());
  }
  const Matrix matrix{samples.rows(), samples.cols(),       is_float32<T>, copy->values.data(),
                      offsets.data(), copy->columns.data(), copy};
  check_structure(matrix, offsets.back(), "a sparse matrix");
  return matrix;
}

template <class Derived>
Matrix as_matrix(const Eigen::SparseMatrixBase<Derived>& expression) {
  using T = PrecisionOf<Derived>;
  constexpr int order = Derived::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor;
  return as_matrix(Eigen::SparseMatrix<T, order, Index>(expression.derived().template cast<T>()));
}

template <class Samples, class = NestedNumber<Samples>>
Matrix as_matrix(const Samples& samples) {
  using T = PrecisionOf<Samples>;
  const auto rows = static_cast<Index>(std::size(samples));
  const Index cols = columns_of(samples);
  const auto copy = std::make_shared<std::vector<T>>();
  copy->reserve(rows * cols);
  Index i = 0;
  for (const auto& row : samples) {
    if (static_cast<Index>(std::size(row)) != cols) {
      fail("row ", i, " has ", std::size(row), " values, but row 0 has ", cols);
    }
    for (const auto value : row) copy->push_back(static_cast<T>(value));
    ++i;
  }
  return {rows, cols, is_float32<T>, copy->data(), nullptr, nullptr, copy};
}

template <class Samples>
Eigen::MatrixXd as_dense(const Samples& samples) {
  const Matrix matrix = as_matrix(samples);
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(matrix.rows, matrix.cols);
  for (Index i = 0; i < matrix.rows; ++i) {
    matrix.visit_row(i, [&](const auto* values, Index count) {
      for (Index k = 0; k < count; ++k) dense(i, matrix.column(i, k)) = values[k];
    });
  }
  return dense;
}

template <class X, class Y>
bool same_object(const X& x, const Y& y) {
  if constexpr (std::is_same_v<X, Y>) {
    return &x == &y;
  } else {
    return false;
  }
}

/// Both arguments as checked rows; one object if they are one object.
template <class X, class Y>
std::pair<RowsPtr, RowsPtr> as_rows(const X& x, const Y& y, Domain domain, const Request& request,
                                    double smoothing = 0) {
  const auto read = [&](const auto& samples, Index other_columns, const char* name) -> RowsPtr {
    Matrix matrix = as_matrix(samples);
    // An empty container does not know its columns.
    if (matrix.rows == 0 && matrix.cols == 0) matrix.cols = other_columns;
    return std::make_shared<Rows>(std::move(matrix), domain, smoothing, name, request.execution);
  };
  const RowsPtr first = read(x, columns_of(y), "X");
  return {first, same_object(x, y) ? first : read(y, first->bins(), "Y")};
}

}  // namespace genkern::detail
