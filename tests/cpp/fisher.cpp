// The expected values are those of golden.json.
#include "genkern/fisher/fisher.hpp"
#include "expect.hpp"
#include "genkern/data/strings.hpp"
#include "genkern/gram.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

using namespace genkern;

int main() {
  const RowMatrix start{{0.6, 0.4}};
  const RowMatrix transition{{0.7, 0.3}, {0.2, 0.8}};
  const auto hmm = categorical_hmm(start, transition, RowMatrix{{0.5, 0.4, 0.1}, {0.1, 0.3, 0.6}});
  const auto pair = make_sequences({"acgg", "GAAC"}, "ACG");
  EXPECT_CLOSE(-0.562169733976893, gram(FisherKernel{hmm}, pair)(0, 1));
  const Eigen::MatrixXd fours = Eigen::MatrixXd::Constant(12, 1, 4);
  EXPECT_CLOSE(-0.562169733976893 / 4, gram(FisherKernel{hmm, fours}, pair)(0, 1));
  std::vector<std::vector<Symbol>> every;
  for (Symbol k = 0; k < 81; ++k) every.push_back({k % 3, k / 3 % 3, k / 9 % 3, k / 27});
  const auto all = make_sequences(every, Alphabet{3});
  const std::vector<double> logs = hmm->log_likelihoods(*all);
  const Eigen::VectorXd chances = Eigen::ArrayXd::Map(logs.data(), 81).exp();
  const RowMatrix scores = hmm->fisher_scores(*all);
  const Eigen::MatrixXd information = scores.transpose() * chances.asDiagonal() * scores;
  // golden.json expects 1e-11 of this pseudo-inverse.
  EXPECT(std::abs(gram(FisherKernel{hmm, information}, pair)(0, 1) / -2.91161861827007 - 1) <
         1e-10);
  EXPECT_REFUSED(gram(FisherKernel{hmm, -information}, pair));
  EXPECT_REFUSED(gram(FisherKernel{hmm, fours.topRows(3)}, pair));
  Eigen::VectorXd rounded = fours;
  rounded(0) = 1e-40;
  EXPECT_CLOSE(gram(FisherKernel{hmm, Eigen::MatrixXd(rounded.asDiagonal())}, pair)(0, 1),
               gram(FisherKernel{hmm, rounded}, pair)(0, 1));
  return failures;
}
