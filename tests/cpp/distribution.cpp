// Kernels between distributions and point sets from C++ alone. The values are those of golden.json.
#include "expect.hpp"
#include "genkern/distribution/generalized_variance.hpp"
#include "genkern/distribution/kullback_leibler.hpp"
#include "genkern/distribution/mutual_information.hpp"
#include "genkern/distribution/product_kernels.hpp"
#include "genkern/fisher/fisher.hpp"
#include "genkern/gram.hpp"
#include "genkern/sequence/gaussian_hmm.hpp"

using namespace genkern;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sets = std::vector<MatrixXd>;

namespace {

Gaussian normal(double mean, double deviation) {
  return {VectorXd::Constant(1, mean), MatrixXd::Constant(1, 1, deviation * deviation)};
}

MatrixXd column(std::initializer_list<double> values) { return MatrixXd{values}.transpose(); }

template <class Model>
void expect_family(const std::vector<Model>& pair, double affinity, double divergence) {
  EXPECT_CLOSE(affinity, gram(DistributionProductKernel{}, pair)(0, 1));
  EXPECT_CLOSE(divergence, gram(DistributionKullbackLeibler{}, pair)(0, 1));
  const auto directed = gram(DistributionKullbackLeibler{}, pair);
  EXPECT_CLOSE(std::exp(-directed.sum()), gram(DistributionKullbackLeiblerKernel{}, pair)(0, 1));
  EXPECT(gram(DistributionProductKernel{}, std::vector<Model>{}, pair).cols() == 2);
}

void families() {
  expect_family<Gaussian>({normal(0, 1), normal(1, 2)}, 0.85080546215264, 0.443147180559945);
  expect_family<Poisson>({{{2}}, {{5}}}, 0.713393341316508, 1.16741853625169);
  expect_family<Geometric>({{{0.3}}, {{0.6}}}, 0.901060433219951, 0.612622991289374);
  expect_family<Gamma>({{{2}, {1}}, {{3}, {2}}}, 0.964801672744357, 0.190921303781642);
  expect_family<Dirichlet>({{{4, 5, 6}}, {{6, 3, 4}}}, 0.718973627418334, 1.28264205083081);
  expect_family<Multinomial>({{{5, 3, 2}, 4}, {{1, 6, 3}, 4}}, 0.635411881420074, 2.06272712170973);
  expect_family<Bernoulli>({{{0.5}}, {{0.1}}}, std::sqrt(0.8), std::log(5.0 / 3));
  const auto certain = gram(DistributionKullbackLeibler{}, std::vector<Bernoulli>{{{1}}, {{0.25}}});
  EXPECT_CLOSE(std::log(4), certain(0, 1));
  EXPECT(std::isinf(certain(1, 0)));

  const std::vector<Multinomial> coins{{{1, 1}, 2}, {{1, 3}, 2}};
  EXPECT_CLOSE((1 + 2 * 6 + 9) / 64.0, gram(DistributionProductKernel{1}, coins)(0, 1));
  const std::vector<Poisson> counts{{{0}}, {{2}}};
  EXPECT_CLOSE(std::exp(-2), gram(DistributionProductKernel{1}, counts)(0, 1));
  EXPECT_REFUSED(gram(DistributionProductKernel{2}, std::vector<Gamma>{{{0.1}, {1}}}));
  EXPECT_REFUSED(gram(DistributionProductKernel{}, std::vector<Poisson>{{{1}}, {{1, 2}}}));
  EXPECT_REFUSED(gram(DistributionProductKernel{}, std::vector<Bernoulli>{{{1.5}}}));
}

void gaussians() {
  const std::vector<Gaussian> pair{{column({0, 1}), MatrixXd{{1, 0.3}, {0.3, 0.5}}},
                                   {column({1, -0.5}), MatrixXd{{2, -0.4}, {-0.4, 1}}}};
  EXPECT_CLOSE(3.41198478731325, gram(DistributionProductKernel{0.25}, pair)(0, 1));
  EXPECT_CLOSE(1.52785575849582, gram(DistributionKullbackLeibler{}, pair)(0, 1));
  const std::vector<Gaussian> diagonal{{column({0, 1}), column({2, 3})}};
  const std::vector<Gaussian> square{{column({0, 1}), MatrixXd{{2, 0}, {0, 3}}}};
  EXPECT_CLOSE(1.0, gram(DistributionProductKernel{}, diagonal, square)(0, 0));
  const Gaussian fitted = Gaussian::fit(MatrixXd{{0, 0}, {2, 4}}, 1);
  EXPECT(fitted.mean == column({1, 2}) && fitted.covariance == MatrixXd{{2, 2}, {2, 5}});
  EXPECT_REFUSED(gram(DistributionProductKernel{}, pair, std::vector{normal(0, 1)}));
  EXPECT_REFUSED(
      gram(DistributionProductKernel{}, std::vector{Gaussian::fit(MatrixXd{{0, 0}, {2, 4}})}));
}

void latent_models() {
  const std::vector<GaussianMixture> mixtures{{{0.3, 0.7}, {normal(-1, 0.8), normal(1.5, 1.2)}},
                                              {{0.6, 0.4}, {normal(0, 1), normal(2, 0.7)}}};
  EXPECT_CLOSE(0.185185098421259, gram(DistributionProductKernel{1}, mixtures)(0, 1));
  EXPECT_CLOSE(1.39526255984467, gram(LatentProductKernel{0.5, 0, false}, mixtures)(0, 1));
  EXPECT_CLOSE(1.0, gram(LatentProductKernel{}, mixtures)(1, 1));
  EXPECT_REFUSED(gram(DistributionProductKernel{}, mixtures));
  const auto points = make_sequences({RowMatrix{{0.2}}, RowMatrix{{2.0}}});
  EXPECT_CLOSE(-0.278150507882258, gram(FisherKernel{mixtures[0]}, points)(0, 1));
  EXPECT_CLOSE(-0.278150507882258,
               gram(FisherKernel{mixtures[0]}, Sets{column({0.2}), column({2})})(0, 1));
  const std::vector<GaussianMixture> flat{{{0.5, 0.5}, {normal(0, 1), normal(0, 0)}}};
  EXPECT_MESSAGE("state 1 of Y", gram(LatentProductKernel{}, mixtures, flat));

  const RowMatrix start{{0.6, 0.4}};
  const RowMatrix transition{{0.7, 0.3}, {0.2, 0.8}};
  const std::vector symbols{
      categorical_hmm(start, transition, RowMatrix{{0.5, 0.4, 0.1}, {0.1, 0.3, 0.6}}),
      categorical_hmm(RowMatrix{{0.2, 0.5, 0.3}},
                      RowMatrix{{0.5, 0.3, 0.2}, {0.1, 0.6, 0.3}, {0.4, 0.1, 0.5}},
                      RowMatrix{{0.7, 0.2, 0.1}, {0.2, 0.5, 0.3}, {0.1, 0.1, 0.8}})};
  EXPECT_CLOSE(8.50533054433827, gram(LatentProductKernel{0.5, 3, false}, symbols)(0, 1));
  const std::vector frames{gaussian_hmm(start, transition, column({-1, 1.5}), column({0.64, 1.44})),
                           gaussian_hmm(RowMatrix{{0.3, 0.7}}, RowMatrix{{0.5, 0.5}, {0.4, 0.6}},
                                        column({0, 2}), column({1, 0.49}))};
  EXPECT_CLOSE(0.02534018010732, gram(DistributionProductKernel{1, 2}, frames)(0, 1));
  EXPECT_REFUSED(gram(LatentProductKernel{}, frames));
  EXPECT_REFUSED(gram(LatentProductKernel{0.5, 2}, frames, symbols));
}

void priors() {
  const MatrixXd counts{{3, 1, 0}, {1, 2, 2}};
  EXPECT_CLOSE(1.62497143109004e-05,
               gram(MutualInformationKernel{DirichletPrior{{2, 1.5, 3}}, false}, counts)(0, 1));
  EXPECT_CLOSE(0.5, gram(MutualInformationKernel{}, MatrixXd::Identity(2, 2))(0, 1));
  const Sets line{column({0.5, 1.5}), column({-0.3, 0.2, 1})};
  EXPECT_CLOSE(0.00148805350320085,
               gram(MutualInformationKernel{NormalPrior{{0.1}, 2.25, 0.64}, false}, line)(0, 1));
  const Sets plane{MatrixXd{{0, 1}, {1, 0.5}}, MatrixXd{{-1, 0}, {0.5, 0.5}, {2, 1}}};
  const NormalInverseWishartPrior prior{{0}, 1, 4, MatrixXd{{1, 0.2}, {0.2, 2}}};
  EXPECT_CLOSE(6.77581794488071e-07, gram(MutualInformationKernel{prior, false}, plane)(0, 1));
  EXPECT_REFUSED(gram(MutualInformationKernel{prior}, line));
  EXPECT_REFUSED(gram(MutualInformationKernel{NormalPrior{}}, line, plane));
  EXPECT_MESSAGE("prior's mean", gram(MutualInformationKernel{NormalPrior{{NAN}}}, line));
  // The squared dimension would be 8 terabytes.
  EXPECT_CLOSE(
      1.0, gram(MutualInformationKernel{NormalPrior{}}, Sets{MatrixXd::Zero(1, 1 << 20)})(0, 0));
}

void determinants() {
  const Sets clouds{MatrixXd{{0, 0}, {0, 0}, {1, 0}, {0, 2}},
                    MatrixXd{{1, 1}, {2, 0}, {-1, 1}, {0, -1}}};
  InverseGeneralizedVarianceKernel plain{0.0};
  plain.normalize = false;
  EXPECT_CLOSE(1.38737595123859, gram(plain, clouds)(0, 1));
  plain.eta = 0.5;
  EXPECT_CLOSE(0.4077177531501, gram(plain, clouds)(0, 1));
  const InverseGeneralizedVarianceKernel kernelised{0.5, 0.5, PolynomialKernel{}, false};
  EXPECT_CLOSE(0.0712188120850178, gram(kernelised, clouds)(0, 1));
  EXPECT_CLOSE(gram(InverseGeneralizedVarianceKernel{}, clouds)(0, 1),
               gram(InverseGeneralizedVarianceKernel{1, 0.5, LinearKernel{}}, clouds)(0, 1));
  EXPECT(!InverseGeneralizedVarianceKernel{1, 0.1}.guarantee().positive());
  EXPECT_REFUSED(gram(plain, Sets{MatrixXd(0, 2)}));
}

/// Four channels that sum to 0.
void singular_covariances() {
  for (int seed = 1; seed <= 20; ++seed) {
    MatrixXd points(50, 4);
    for (Index k = 0; k < points.size(); ++k) points(k) = std::sin(double(seed + k * k));
    points.col(3) = -(points.col(0) + points.col(1) + points.col(2));
    Gaussian flat = Gaussian::fit(points);
    EXPECT_REFUSED(gram(DistributionKullbackLeibler{}, std::vector{flat}));
    flat.covariance = flat.covariance.cast<float>().cast<double>().eval();
    EXPECT_MESSAGE("add a ridge", gram(DistributionKullbackLeibler{}, std::vector{flat}));
    EXPECT_MESSAGE("add a ridge", (GaussianMixture{{1}, {flat}}.fisher_scores(Sets{points})));
    const RowMatrix one{{1.0}};
    EXPECT_REFUSED(gaussian_hmm(one, one, RowMatrix::Zero(1, 4),
                                Eigen::Map<RowMatrix>(flat.covariance.data(), 1, 16), true));
    flat.covariance.diagonal() *= 1 + 1e-4;
    EXPECT(gram(DistributionKullbackLeibler{}, std::vector{flat})(0, 0) == 0);
  }
}

void containers() {
  using Nested = std::vector<std::vector<std::vector<int>>>;
  const Nested nested{{}, {{0, 1}, {3, 2}, {1, 1}}};
  const Sets sets{MatrixXd(0, 2), MatrixXd{{0, 1}, {3, 2}, {1, 1}}};
  const MutualInformationKernel kernel{NormalPrior{}};
  EXPECT(gram(kernel, nested) == gram(kernel, sets));
  EXPECT(Gaussian::fit(nested[1]).covariance == Gaussian::fit(sets[1].cast<float>()).covariance);
  EXPECT_MESSAGE("sample 1 of Y has 1 columns", gram(kernel, sets, Nested{{{0, 1}}, {{0}}}));
  EXPECT_MESSAGE("sample 0 of Y has nan", gram(kernel, sets, Sets{MatrixXd{{0, NAN}}}));
  EXPECT_MESSAGE("NaN", Gaussian::fit(MatrixXd{{0, NAN}}));
  EXPECT_MESSAGE("null", gram(kernel, SequencesPtr{}));
}

}  // namespace

int main() {
  families();
  gaussians();
  latent_models();
  priors();
  determinants();
  singular_covariances();
  containers();
  return failures;
}
