// The expected values are those of golden.json.
#include "expect.hpp"
#include "genkern/features/additive_map.hpp"

using namespace genkern;

int main() {
  const Eigen::MatrixXd X{{0.5, 0.3, 0.2}, {0.1, 0.6, 0.3}, {0.1, 0.6, 0.3}};
  const Eigen::SparseMatrix<double> sparse = X.sparseView();
  const AdditiveFeatureMap map{MapKind::jensen_shannon, 2, 0.5};
  const auto features = map(X);
  EXPECT_CLOSE(0.885806671176799, features.row(0).dot(features.row(1)));
  EXPECT(map(sparse).toDense() == features);
  EXPECT_REFUSED(map(-X));
  return failures;
}
