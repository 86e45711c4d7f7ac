// Eigen's sparse types, the sparse engine at a size with several blocks, and empty containers.
#include <vector>

#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/vector/euclidean.hpp"

using namespace genkern;
using Compressed = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, Index>>;

/// Counts the pairs that are merged bin by bin.
struct CountingRule : detail::TermRule<detail::SparseJensenShannonTerm> {
  static inline int merged = 0;

  double exact(const Side& x, Index i, const Side& y, Index j, Worker& worker) const {
    ++merged;
    return TermRule::exact(x, i, y, j, worker);
  }
};

/// Two long rows that do not meet, and two short ones.
int merged_among_long_rows() {
  detail::Compressed rows;
  rows.cols = 400000;
  for (const auto& [first, step] : {std::pair{1, 2}, {0, 2}, {0, 9973}, {5, 9973}}) {
    for (Index bin = first; bin < rows.cols; bin += step) rows.add(bin, 1);
    rows.end_row();
  }
  const Request request{{1}};
  const auto x = std::make_shared<detail::Rows>(
      detail::sparse_matrix(rows), detail::Domain::histogram, 0, "X", request.execution);
  detail::values_of(detail::sparse_pairs(CountingRule{}, x, x, request), request);
  return CountingRule::merged;
}

int main() {
  const Eigen::MatrixXd X{{1, 0, 3}, {0, 0, 0}, {4, 5, 0}, {0, 2, 7}};
  const auto is_like = [](const Eigen::MatrixXd& dense, const auto& sparse) {
    return gram(LinearKernel{}, sparse, dense).template cast<double>() == dense * dense.transpose();
  };
  const Eigen::SparseMatrix<double> by_column = X.sparseView();
  Eigen::SparseMatrix<float, Eigen::RowMajor> by_row = by_column.cast<float>();
  EXPECT(is_like(X, by_column));
  EXPECT(is_like(X, by_row));
  EXPECT(is_like(X, X.sparseView()));
  EXPECT(is_like(2 * X, 2 * by_column));
  EXPECT(is_like(X.transpose(), by_column.transpose()));
  EXPECT(is_like(X.transpose(), by_row.transpose()));
  EXPECT(is_like(X.bottomRows(2), by_row.bottomRows(2)));
  EXPECT(is_like(X.bottomRows(2), by_column.bottomRows(2)));
  EXPECT(is_like(X.rightCols(2), by_column.rightCols(2)));
  EXPECT(is_like(X.row(2), by_row.row(2)));
  EXPECT(is_like(X.row(2), by_column.row(2)));
  EXPECT(is_like(X.col(1), Eigen::SparseVector<double>(by_column.col(1))));
  EXPECT(is_like(X.row(2), Eigen::SparseVector<float, Eigen::RowMajor>(by_row.row(2))));
  by_row.reserve(Eigen::VectorXi::Constant(4, 2));
  EXPECT(!by_row.isCompressed() && is_like(X, by_row));

  const Index distant = Index{1} << 50;
  const Index offsets[]{0, 3, 5};
  const Index columns[]{distant, 0, distant, 0, distant};
  const double values[]{1, 2, 3, 5, 7};
  const Compressed repeated(2, distant + 1, 5, offsets, columns, values);
  EXPECT(gram(LinearKernel{}, repeated) == Eigen::MatrixXd{{20, 38}, {38, 74}});
  EXPECT_MESSAGE("corrupt",
                 gram(LinearKernel{}, Compressed(2, distant, 5, offsets, columns, values)));

  // Bins from nearly full to rare, over two blocks of the inverted index.
  Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(1037, 200);
  for (Index i = 0; i < counts.rows(); ++i) {
    for (Index b = 0; b < counts.cols(); ++b) {
      if (b < 2 ? (i + b) % 29 != 0 : i % (b + b * b / 8) == 1)
        counts(i, b) = static_cast<double>(1 + (i * 7 + b) % 5);
    }
  }
  const Eigen::SparseMatrix<double> stored = counts.sparseView();
  const auto expected = gram(JensenShannon{}, counts.topRows(5), counts);
  EXPECT(gram(JensenShannon{}, stored.topRows(5), stored).isApprox(expected, 1e-12));
  EXPECT(gram(JensenShannon{}, stored).topRows(5).isApprox(expected, 1e-12));
  EXPECT(gram(LinearKernel{}, Eigen::SparseMatrix<double>(2, 3)).isZero(0));

  EXPECT(merged_among_long_rows() == 4);  // the diagonal

  const std::vector<std::vector<double>> none;
  EXPECT(gram(LinearKernel{}, none, X).cols() == 4);
  EXPECT(gram(LinearKernel{}, by_column, none).rows() == 4);
  return failures;
}
