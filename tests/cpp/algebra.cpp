// The algebra and the vector kernels from C++ alone.
#include <string>
#include <vector>

#include "expect.hpp"
#include "genkern/genkern.hpp"

using namespace genkern;

struct Records {
  Eigen::MatrixXd position;
  std::vector<std::string> name;
};

int main() {
  const Eigen::MatrixXd X{{1, -0.5, 2}, {0.5, 1, 1.5}};
  const auto value = [&](const auto& function) { return gram(function, X)(0, 1); };
  const auto claim = [](const auto& function) { return function.guarantee().definiteness; };
  const LinearKernel dot;
  const SquaredEuclidean squared;

  // From golden.json.
  EXPECT_CLOSE(64.0, value(PolynomialKernel{3}));
  EXPECT_CLOSE(0.542747481164222, value(GaussianKernel{1.5}));
  EXPECT_CLOSE(0.224282287304466, value(LaplaceKernel{0.7, 1.5}));
  EXPECT_CLOSE(0.0160537052457872, value(EuclideanHeatKernel{0.5}));
  EXPECT_CLOSE(2.15047824511128, value(AllSubsetsKernel{0.5, 0.8}));
  const Eigen::MatrixXd covariance{{2, 0.5, 0}, {0.5, 1, 0.2}, {0, 0.2, 3}};
  EXPECT_CLOSE(0.0333764977053751, value(MahalanobisKernel{covariance}));
  const Eigen::Vector2d line{0.5, 0.8};
  EXPECT_CLOSE(0.285950025403682, gram(GammaKernel{2.5, 2}, line)(0, 1));
  EXPECT_CLOSE(0.450173237729114, gram(LevyKernel{0.7}, line)(0, 1));
  const Eigen::Vector2d apart{1, -0.5};
  EXPECT_CLOSE(0.447983600328094, gram(gaussian_over(GaussianKernel{1.5}, 0.7), apart)(0, 1));

  // The inner product is 3, the squared norms are 5.25 and 3.5, and the squared distance is 2.75.
  EXPECT_CLOSE(16.0, value(2 * dot + dot * dot + 1));
  EXPECT_CLOSE(19.0, value(polynomial(dot, {1, 0, 2})));
  EXPECT_CLOSE(std::exp(3), value(exp(dot)));
  EXPECT_CLOSE(3 / std::sqrt(5.25 * 3.5), value(Normalized{dot}));
  EXPECT_CLOSE(2.75, value(squared_distance(dot)));
  EXPECT_CLOSE(2.75, value(negative_log(Exponential{squared})));
  EXPECT_CLOSE(std::log(3.75), value(log1p(squared)));
  EXPECT_CLOSE(std::sqrt(2.75), value(metric(squared + 1)));
  EXPECT_CLOSE(1 / 9.0, value(Reciprocal{squared, 0.25, 2}));
  EXPECT_CLOSE(3.0, value(Centered{squared, Eigen::RowVector3d(0, 0, 0)}));

  // Raw values past the range of a double, and an outlier among the other samples.
  Eigen::MatrixXd wide = Eigen::MatrixXd::Ones(2, 2000);
  wide.row(1) *= 1.01;
  const double levy = std::exp(-2000 * (std::sqrt(2.01) - (std::sqrt(2) + std::sqrt(2.02)) / 2));
  EXPECT(std::abs(gram(Normalized{2 * LevyKernel{}}, wide)(0, 1) / levy - 1) < 1e-10);
  EXPECT_CLOSE(std::exp(-1), gram(MahalanobisKernel{Eigen::MatrixXd::Ones(1, 1)},
                                  Eigen::Vector2d(0, 0), Eigen::Vector2d(1e20, 1))(0, 1));

  // The cosine of these rows is -0.8 at any scale.
  for (const double scale : {1e-200, 1e-5, 1e100}) {
    const Eigen::MatrixXd rows = scale * Eigen::MatrixXd{{1, 2}, {-2, -1}};
    const double found = gram(Normalized{PolynomialKernel{41, 0}}, rows)(0, 1);
    EXPECT(std::abs(found / std::pow(-0.8, 41) - 1) < 1e-10);
  }

  const auto same_initial = [](const std::string& a, const std::string& b) { return a[0] == b[0]; };
  const FunctionKernel by_name{same_initial, Guarantee{Definiteness::positive}};
  const auto both = Mapped{dot, &Records::position} + Mapped{by_name, &Records::name};
  EXPECT_CLOSE(4.0, gram(both, Records{X, {"fox", "fir"}})(0, 1));

  EXPECT(claim(both) == Definiteness::positive);
  EXPECT(claim(Exponential{pow(JensenShannon{}, 0.5), 2.0}) == Definiteness::infinitely_divisible);
  EXPECT(claim(pow(BhattacharyyaKernel{}, 0.5)) == Definiteness::unknown);
  EXPECT(claim(HeatKernel{}) == Definiteness::unknown);
  EXPECT_REFUSED(-1 * dot);
  EXPECT_REFUSED(metric(KullbackLeibler{}));
  return failures;
}
