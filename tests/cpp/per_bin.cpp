// A user's term against a plain loop: dense, sparse and in float.
#include "genkern/histogram/per_bin.hpp"

#include <random>

#include "../../cpp/examples/manhattan.hpp"
#include "expect.hpp"
#include "genkern/algebra/exponential.hpp"
#include "genkern/gram.hpp"

using namespace genkern;
using Eigen::MatrixXd;

namespace {

using Sparse = Eigen::SparseMatrix<double>;

/// Bins of every frequency, and rows that are equal, nearly equal and empty.
MatrixXd samples() {
  std::mt19937 random(0);
  MatrixXd x = MatrixXd::NullaryExpr(21, 37, [&](Eigen::Index, Eigen::Index bin) {
    return static_cast<Eigen::Index>(random() % 37) >= bin ? double(1 + random() % 9) : 0;
  });
  x.row(1) = x.row(0);
  x.row(2) = x.row(0);
  x(2, 0) += 0x1p-20;
  x.row(3).setZero();
  return x;
}

template <class Found>
bool agree(const Found& found, const MatrixXd& expected, double tolerance) {
  const Eigen::ArrayXXd a = found.template cast<double>();
  const Eigen::ArrayXXd b = expected;
  return (a == b || (b.isFinite() && (a - b).abs() <= tolerance * b.abs())).all();
}

template <class Term>
bool sums_as_a_loop(const Term& term, Guarantee declared, double (*naive)(double, double)) {
  const MatrixXd x = samples();
  MatrixXd expected = MatrixXd::Zero(x.rows(), x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.rows(); ++j) {
      for (Index b = 0; b < x.cols(); ++b) expected(i, j) += naive(x(i, b), x(j, b));
    }
  }
  const PerBin sum{term, declared, false};
  const Sparse sparse = x.sparseView();
  const Eigen::MatrixXf floats = x.cast<float>();
  static_assert(std::is_same_v<decltype(gram(sum, floats)), GramMatrix<float>>);
  return agree(gram(sum, x), expected, 1e-10) && agree(gram(sum, sparse), expected, 1e-10) &&
         agree(gram(sum, x, sparse), expected, 1e-10) &&
         agree(diagonal(sum, sparse), expected.diagonal(), 1e-10) &&
         agree(gram(sum, floats), expected, 1e-3);
}

/// Dear, with a parameter, and not symmetric.
struct Excess {
  static constexpr double cycles = 3;
  double power;

  template <class V>
  V operator()(V p, V q) const {
    return packs::pow(packs::maximum(p - q, V{}), power) + packs::log1p(packs::abs(p - q));
  }
};

struct WrongOverlap : Manhattan {
  template <class V>
  V overlap(V p, V q) const {
    return 2 * packs::minimum(p, q);
  }
};

const auto neyman = [](auto p, auto q) { return packs::quotient((p - q) * (p - q), q); };
constexpr Guarantee directed{Definiteness::unknown, false, true, Diagonal::zero, true};

void values() {
  EXPECT(sums_as_a_loop(Manhattan{}, {}, [](double p, double q) { return std::abs(p - q); }));
  EXPECT(sums_as_a_loop(Excess{1.5}, directed, [](double p, double q) {
    return std::pow(std::fmax(p - q, 0), 1.5) + std::log1p(std::abs(p - q));
  }));
  // Infinite where only the first row has a bin.
  EXPECT(sums_as_a_loop(neyman, directed,
                        [](double p, double q) { return p == q ? 0 : (p - q) * (p - q) / q; }));
  // A kernel, which is 0 where either bin is empty, and here negative elsewhere.
  const auto kernel = [](auto p, auto q) {
    const auto two = packs::constant<decltype(p)>(2);
    return -packs::sqrt(p * q) * packs::exp(-p - q) * packs::log(two + p + q);
  };
  EXPECT(sums_as_a_loop(kernel, {}, [](double p, double q) {
    return -std::sqrt(p * q) * std::exp(-p - q) * std::log(2 + p + q);
  }));
}

void histograms_and_algebra() {
  const MatrixXd x{{1, 3, 0}, {0, 1, 1}, {0, 0, 0}};
  const PerBin manhattan{Manhattan{},
                         Guarantee{Definiteness::negative, true, true, Diagonal::zero}};
  const MatrixXd expected{{0, 1, 2}, {1, 0, 2}, {2, 2, 0}};
  EXPECT(gram(manhattan, x) == expected && gram(manhattan, Sparse(x.sparseView())) == expected);
  const Exponential kernel{manhattan + 2 * manhattan, 0.5};
  EXPECT(kernel.guarantee().divisible());
  EXPECT_CLOSE(std::exp(-1.5), gram(kernel, x)(0, 1));
}

void refusals() {
  const MatrixXd x{{1, 3, 0}, {0, 1, 1}};
  EXPECT_MESSAGE("negative", gram(PerBin{Manhattan{}}, MatrixXd(-x)));
  EXPECT_REFUSED(gram(PerBin{Manhattan{}}, x, MatrixXd(x.leftCols(2))));
  EXPECT_MESSAGE("subtract", gram(PerBin{[](auto p, auto q) { return p * q + 1; }}, x));
  EXPECT_MESSAGE("packs::quotient",
                 gram(PerBin{[](auto p, auto q) { return p * q / (p + q); }}, x));
  EXPECT_MESSAGE("set symmetric to false", gram(PerBin{neyman}, x));
  EXPECT_MESSAGE("set symmetric to false", gram(PerBin{Excess{2}}, x));
  EXPECT_MESSAGE("overlap is", gram(PerBin{WrongOverlap{}}, x));
}

}  // namespace

int main() {
  values();
  histograms_and_algebra();
  refusals();
  return failures;
}
