// One kernel of each family.
#include <genkern/genkern.hpp>
#include <iostream>

using namespace genkern;
using Eigen::MatrixXd;

int main() {
  // Histograms and vectors, and their algebra
  const std::vector<std::vector<int>> counts{{1, 3, 0}, {0, 1, 1}};
  const auto k = 2 * Exponential{pow(JensenShannon{}, 0.5), 2.0} + Normalized{LinearKernel{}};
  std::cout << k.guarantee().positive() << "\n" << gram(k, counts, Execution{2}) << "\n";

  // Sequences
  const auto dna = make_sequences({"ACGGT", "ttga"}, "ACGT");
  const auto hmm = categorical_hmm(RowMatrix{{0.5, 0.5}}, RowMatrix{{0.9, 0.1}, {0.2, 0.8}},
                                   RowMatrix{{0.4, 0.1, 0.1, 0.4}, {0.1, 0.4, 0.4, 0.1}});
  std::cout << gram(FisherKernel{hmm}, dna) << "\n" << gram(ContextTreeKernel{2}, dna) << "\n";

  // Point sets, and distributions fitted to them
  const std::vector sets{MatrixXd{{0, 0}, {1, 0}, {0, 2}}, MatrixXd{{1, 1}, {2, 0}, {0, -1}}};
  const std::vector normals{Gaussian::fit(sets[0]), Gaussian::fit(sets[1])};
  std::cout << gram(InverseGeneralizedVarianceKernel{0.5}, sets) << "\n";
  std::cout << gram(DistributionProductKernel{0.5}, normals) << "\n";

  // Documents as word numbers; graphs as node labels, then edges with their labels
  const Documents documents{{0, 0, 1, 2, 1}, {2, 1, 0, 0}};
  const std::vector<Graph> graphs{{{0, 0, 1}, {{0, 1, 0}, {1, 2, 1}}}, {{0, 1}, {{0, 1, 1}}}};
  std::cout << gram(Lowbow{GeodesicKernel{}}, documents) << "\n";
  std::cout << gram(MarginalizedGraphKernel{}, graphs) << "\n";
  return 0;
}
