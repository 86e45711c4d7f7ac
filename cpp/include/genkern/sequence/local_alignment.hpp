#pragma once

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/sequence/detail/alignment_sums.hpp"
#include "genkern/sequence/detail/blosum62.hpp"

namespace genkern {

/// `log` is log(K) / beta, and `sum` is K itself.
enum class AlignmentForm { log, sum };

namespace detail {

/// beta times the scores. An empty table stands for BLOSUM62.
inline RowMatrix scaled_scores(const RowMatrix& substitution, double beta) {
  require_positive("beta", beta);
  if (substitution.size() == 0) return scaled_scores(blosum62(), beta);
  if (substitution.rows() != substitution.cols()) fail("substitution must be square");
  if (!((beta * substitution).array().abs() <= 1e100).all())
    fail("beta times each score of substitution must be finite, and below 1e100");
  if (substitution != substitution.transpose())
    fail("substitution is not symmetric; pass its mean with its transpose");
  return beta * substitution;
}

/// An ambiguity code has the mean score of its letters. Their mean weight would exceed 1, and runs
/// of it would then align with anything.
inline RowMatrix scores_of_codes(const RowMatrix& scores, const Alphabet& alphabet) {
  if (alphabet.letters != scores.rows())
    fail("substitution has ", scores.rows(), " letters, but the alphabet has ", alphabet.letters);
  RowMatrix result(alphabet.codes(), alphabet.codes());
  for (Symbol a = 0; a < alphabet.codes(); ++a) {
    for (Symbol b = 0; b <= a; ++b) {
      double sum = 0;
      for (Index k = 0; k < alphabet.count(a); ++k) {
        for (Index l = 0; l < alphabet.count(b); ++l)
          sum += scores(alphabet.member(a, k), alphabet.member(b, l));
      }
      result(a, b) = result(b, a) =
          sum / static_cast<double>(alphabet.count(a) * alphabet.count(b));
    }
  }
  return result;
}

/// The sum is positive definite if the weights of the letters and their codes are.
inline Guarantee local_alignment_guarantee(const RowMatrix& substitution,
                                           const std::vector<std::vector<Symbol>>& ambiguous,
                                           double beta, bool sum) {
  RowMatrix scores = scaled_scores(substitution, beta);
  if (!sum) return {Definiteness::unknown, true, true};
  const Alphabet alphabet{static_cast<Symbol>(scores.rows()), ambiguous};
  scores = scores_of_codes(scores, make_sequences({}, alphabet)->alphabet());  // which checks it
  Eigen::MatrixXd cosines(scores.rows(), scores.cols());
  for (Index a = 0; a < scores.rows(); ++a) {
    for (Index b = 0; b < scores.rows(); ++b)
      cosines(a, b) = std::exp((std::min)(1.0, scores(a, b) - (scores(a, a) + scores(b, b)) / 2));
  }
  cosines.diagonal().array() += 1e-13;  // two letters may be interchangeable
  const bool definite = Eigen::LLT<Eigen::MatrixXd>(cosines).info() == Eigen::Success;
  return {proved(definite, Definiteness::positive), true, true};
}

/// log K
inline PairsPtr log_local_alignment(const SequencesPtr& x, const SequencesPtr& y,
                                    const Request& request, const RowMatrix& substitution,
                                    double gap_open, double gap_extend, double beta) {
  const RowMatrix scores = scaled_scores(substitution, beta);
  require_nonnegative("gap_open", gap_open);
  require_nonnegative("gap_extend", gap_extend);
  const Alphabet& alphabet = shared_alphabet(x, y);
  if (substitution.size() == 0) require_order(alphabet, {"ACDEFGHIKLMNPQRSTVWY"}, "BLOSUM62");
  return std::make_shared<AlignmentSums>(x, y, scores_of_codes(scores, alphabet), beta * gap_open,
                                         beta * gap_extend, request);
}

}  // namespace detail

/// K is the sum of exp(beta * score) over all local alignments of two strings, the empty one
/// included (Saigo, Vert, Ueda and Akutsu 2004). A gap of n letters costs gap_open + (n - 1) *
/// gap_extend. K is positive definite if exp(beta * substitution) is; its logarithm is not.
/// The guarantee is for strings without ambiguity codes, which have the mean score of their
/// letters.
struct LocalAlignmentKernel {
  /// Empty means BLOSUM62, for the letters ACDEFGHIKLMNPQRSTVWY.
  RowMatrix substitution = {};
  double gap_open = 11;
  double gap_extend = 1;
  double beta = 0.5;
  AlignmentForm form = AlignmentForm::log;
  bool normalize = true;

  Guarantee guarantee() const {
    return detail::local_alignment_guarantee(substitution, {}, beta, form == AlignmentForm::sum);
  }

  PairsPtr pairs(const SequencesPtr& x, const SequencesPtr& y, const Request& request) const {
    using namespace detail;
    const auto logs = [&](const SequencesPtr& a, const SequencesPtr& b, const Request& part) {
      return log_local_alignment(a, b, part, substitution, gap_open, gap_extend, beta);
    };
    if (form == AlignmentForm::sum) return from_logs(logs, x, y, normalize, request);
    if (!normalize) return affine_of(logs(x, y, request), 1 / beta, 0);
    return normalized_values(logs, x, y, true, request);
  }
};

}  // namespace genkern
