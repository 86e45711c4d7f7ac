// A divergence and a kernel of one's own, each a sum over bins, on the dense and sparse engines.
#include <genkern/algebra/exponential.hpp>
#include <genkern/gram.hpp>
#include <genkern/histogram/per_bin.hpp>
#include <iostream>

#include "manhattan.hpp"

using namespace genkern;

int main() {
  const Eigen::MatrixXd X{{1, 3, 0}, {2, 6, 0}, {0, 1, 1}};
  const Eigen::SparseMatrix<double> S = X.sparseView();

  const PerBin manhattan{Manhattan{},
                         Guarantee{Definiteness::negative, true, true, Diagonal::zero}};
  const auto D = gram(manhattan, X);
  const auto K = gram(Exponential{manhattan, 2.0}, S);

  const auto harmonic_mean = [](auto p, auto q) { return 2 * p * packs::quotient(q, p + q); };
  const PerBin harmonic{harmonic_mean, Guarantee{Definiteness::positive}};
  const Eigen::MatrixXf H = gram(harmonic, X.cast<float>());

  std::cout << D << "\n" << K << "\n" << H << "\n";
  return D(0, 2) == 1 && K(0, 1) == 1 && std::abs(H(0, 2) - 0.6) < 1e-6 ? 0 : 1;
}
