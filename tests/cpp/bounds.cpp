// The lower bounds hold at every ratio of two masses, are close, and spare most of the work.
#include <atomic>
#include <random>

#include "expect.hpp"
#include "genkern/histogram/chi_squared.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/streaming/neighbors.hpp"

using namespace genkern;
using namespace genkern::detail;

namespace {

/// Both sides are homogeneous, so masses of 1 and exp(-gap) stand for all.
template <class Term>
void holds_at_every_ratio(const Spiral& spiral, double closeness, const Term& term) {
  for (double gap = 1e-3; gap < 200; gap += 1e-3) {
    const double root = std::exp(-gap / 2);
    const double along = std::pow(std::expm1(-gap / 2), 2);
    const double around = 4 * root * std::pow(std::sin(spiral.frequency * gap / 2), 2);
    const double ratio =
        (spiral.weight * (along + around) + spiral.root_weight * along) / term(root * root);
    EXPECT(ratio < 1 && ratio > closeness);
  }
}

/// The rounded points are on the spiral to well within what their norms leave room for.
void points_are_accurate(const Spiral& spiral) {
  Eigen::MatrixXd masses(2000, 1);
  for (Index i = 0; i < masses.rows(); ++i)
    masses(i, 0) = std::exp(0.045 * static_cast<double>(i) - 67);
  const Rows rows(as_matrix(masses), Domain::measure, 0, "X", {});
  const Embedding embedding = on_spiral(spiral, rows, 1);
  const std::atomic<bool> cancelled{false};
  Worker worker(cancelled, nullptr);
  const Operand<float> points = embedding.points({0, rows.size()}, worker);
  for (Index i = 0; i < masses.rows(); ++i) {
    const double radius = std::sqrt(spiral.weight * masses(i, 0));
    const double angle = spiral.frequency * std::log(masses(i, 0));
    const float* const point = points.row(i);
    EXPECT(std::hypot(point[0] / radius - std::cos(angle), point[1] / radius - std::sin(angle)) <
           1e-5);
  }
}

class Counted final : public Pairs {
 public:
  explicit Counted(const PairsPtr& base) : Pairs(base->shape(), base->tile()), base_(base) {}
  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    computed += rows.size() * cols.size();
    base_->compute(rows, cols, out, worker);
  }
  BoundsPtr bounds() const override { return base_->bounds(); }

  mutable std::atomic<Index> computed{0};

 private:
  PairsPtr base_;
};

template <class Divergence>
void most_pairs_are_passed_over(const Divergence& psi) {
  std::mt19937 random(0);
  const auto draw = [&] { return std::exponential_distribution<double>()(random); };
  const Eigen::MatrixXd X = Eigen::MatrixXd::NullaryExpr(64, 32, draw);
  const Eigen::MatrixXd Y = Eigen::MatrixXd::NullaryExpr(4000, 32, draw);
  const Counted pairs(psi.pairs(X, Y, {}));
  double values[64];
  Index indices[64];
  find_nearest<double>(pairs, {}, false, {1, values, indices}, {}, {1});
  EXPECT(pairs.computed < 64 * 4000 / 10);
  EXPECT(values[0] == gram(psi, X.topRows(1), Y).minCoeff());
}

}  // namespace

int main() {
  holds_at_every_ratio(jensen_shannon_spiral, 0.92, [](double q) {
    return (std::log(2 / (1 + q)) + q * std::log(2 * q / (1 + q))) / 2;
  });
  holds_at_every_ratio(chi_squared_spiral, 0.93,
                       [](double q) { return (1 - q) * (1 - q) / (1 + q); });
  points_are_accurate(jensen_shannon_spiral);
  points_are_accurate(chi_squared_spiral);
  most_pairs_are_passed_over(JensenShannon{});
  most_pairs_are_passed_over(ChiSquared{});
  return failures;
}
