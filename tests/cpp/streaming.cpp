// Neighbours, products, the condensed form and kept rows from C++ alone.
#include "expect.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/streaming/condensed.hpp"
#include "genkern/streaming/neighbors.hpp"
#include "genkern/streaming/product.hpp"

using namespace genkern;

namespace {

int prepared_packs = 0;

struct CountingTerm : detail::OverlapTerm {
  static constexpr double cycles = 1;
  double factor = 1;

  template <class V>
  detail::Bin<V, 1> prepare(V p) const {
    ++prepared_packs;
    return {p * detail::splat<V>(factor)};
  }
  template <class P>
  auto cross(const P& p, const P& q) const {
    return p[0] * q[0];
  }
};

template <class X>
void kept_rows_are_prepared_once(const X& x) {
  const Request request{Execution{1, nullptr, nullptr}, false};
  const auto rows = std::make_shared<const detail::Rows>(
      detail::as_matrix(x), detail::Domain::measure, 0, "X", request.execution, true);
  const auto first_entry = [&](double factor) {
    const PairsPtr pairs = detail::per_bin_pairs(CountingTerm{{}, factor}, rows, rows, request);
    return detail::evaluate<double>(*pairs, {}, request.execution)(0, 0);
  };
  prepared_packs = 0;
  EXPECT_CLOSE(0.38, first_entry(1));
  EXPECT(prepared_packs > 0);
  EXPECT_CLOSE(4 * 0.38, first_entry(2));
  prepared_packs = 0;
  EXPECT_CLOSE(0.38, first_entry(1));
  EXPECT(prepared_packs == 0);
}

}  // namespace

int main() {
  const Eigen::MatrixXd X{{0.5, 0.3, 0.2}, {0.1, 0.6, 0.3}, {0.1, 0.6, 0.3}};
  const Eigen::SparseMatrix<double> sparse = X.sparseView();
  constexpr double js = 0.103294525415074;  // golden.json

  const auto others = nearest_neighbors(JensenShannon{}, X, 2);
  EXPECT(others.indices == GramMatrix<Index>{{1, 2}, {2, 0}, {1, 0}});
  EXPECT_CLOSE(js, others.values(0, 1));
  EXPECT(nearest_neighbors(JensenShannon{}, X, sparse, 1).indices(2, 0) == 1);
  EXPECT_REFUSED(nearest_neighbors(JensenShannon{}, X, 3));

  const auto triangle = condensed(JensenShannon{}, X);
  EXPECT(triangle.size() == 3 && triangle[2] == 0);
  EXPECT_CLOSE(js, triangle[1]);

  const GramOperator matrix(JensenShannon{}, X, X);
  const Eigen::MatrixXd product = matrix * Eigen::Vector3d(1, 2, 3);
  EXPECT_CLOSE(5 * js, product(0, 0));
  EXPECT_CLOSE(js, product(2, 0));
  EXPECT_REFUSED(matrix * Eigen::Vector2d(1, 2));

  kept_rows_are_prepared_once(X);
  kept_rows_are_prepared_once(sparse);
  return failures;
}
