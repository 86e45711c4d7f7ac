// Hidden Markov models and sequence kernels from C++ alone. The values are those of golden.json.
#include "expect.hpp"
#include "genkern/data/point_sets.hpp"
#include "genkern/data/strings.hpp"
#include "genkern/gram.hpp"
#include "genkern/sequence/context_tree.hpp"
#include "genkern/sequence/gaussian_hmm.hpp"
#include "genkern/sequence/kmer.hpp"
#include "genkern/sequence/local_alignment.hpp"
#include "genkern/sequence/marginalization.hpp"
#include "genkern/sequence/marginalized_count.hpp"

using namespace genkern;

int main() {
  const RowMatrix start{{0.6, 0.4}};
  const RowMatrix transition{{0.7, 0.3}, {0.2, 0.8}};
  const auto hmm = categorical_hmm(start, transition, RowMatrix{{0.5, 0.4, 0.1}, {0.1, 0.3, 0.6}});
  const auto X = make_sequences({{0, 1, 2, 2}, {2, 0}, {2, 2, 0, 1, 2}}, Alphabet{3});
  EXPECT_CLOSE(-3.99861628801324, hmm->log_likelihoods(*X)[0]);
  EXPECT_CLOSE(0.253006924377079, hmm->fisher_scores(*X)(0, 0));
  EXPECT_CLOSE(0.00076197, gram(MarginalizationKernel{hmm, false}, X)(0, 1));
  EXPECT_CLOSE(1.0, gram(MarginalizationKernel{hmm}, X)(1, 1));
  EXPECT_CLOSE(0.117546520316006, gram(MarginalizedCountKernel{hmm, 2}, X)(0, 2));
  const auto [next, before] = hmm->baum_welch_step(*X, {});
  EXPECT(next->baum_welch_step(*X, {}).second > before);

  EXPECT_REFUSED(make_sequences({"ACT"}, "ACG"));
  EXPECT_MESSAGE("ASCII", make_sequences({"a\u00e9"}, "a\u00e9"));

  const auto gaussian =
      gaussian_hmm(start, transition, RowMatrix{{-1}, {1.5}}, RowMatrix{{0.64}, {1.44}});
  const auto frames = make_sequences({RowMatrix{{-0.5}, {0.3}, {2}}});
  EXPECT_CLOSE(-4.94445253185424, gaussian->log_likelihoods(*frames)[0]);
  const std::vector by_column{Eigen::MatrixXd{{-0.5}, {0.3}, {2}}};
  EXPECT_CLOSE(-4.94445253185424, gaussian->log_likelihoods(*make_sequences(by_column))[0]);

  ContextTreeKernel tree{3, 0.4, 2};
  tree.normalize = false;
  const auto strings = make_sequences({{0, 1, 1, 0, 1, 0, 0, 1}, {1, 1, 0, 1, 1, 1}}, Alphabet{2});
  EXPECT_CLOSE(0.0275454208294187, gram(tree, strings)(0, 1));
  EXPECT_REFUSED(make_sequences({{0, 3}}, Alphabet{3}));
  EXPECT_REFUSED(hmm->log_likelihoods(*strings));
  EXPECT_REFUSED(gram(tree, SequencesPtr{}));
  EXPECT_REFUSED(gram(MarginalizationKernel{}, X));
  EXPECT_REFUSED(gram(MarginalizedCountKernel{}, X));

  const auto dna = make_sequences({"ACGTTACG", "TTACGGA"}, "ACGT");
  EXPECT_CLOSE(60.0, gram(KmerKernel{3, 1, 0, false, false}, dna)(0, 1));
  EXPECT_CLOSE(31.0, gram(KmerKernel{4, 0, 2, true, false}, dna)(0, 1));
  const auto proteins = make_sequences({"WCHKAWY", "WCHWYE"}, "ACDEFGHIKLMNPQRSTVWY");
  EXPECT_CLOSE(0.644470947928825, gram(LocalAlignmentKernel{}, proteins)(0, 1));
  EXPECT_CLOSE(34.0, gram(LocalAlignmentKernel{{}, 11, 1, 1e3, {}, false}, proteins)(0, 1));
  EXPECT_MESSAGE("in that order", gram(LocalAlignmentKernel{}, dna));
  EXPECT_MESSAGE("in that order", gram(KmerKernel{2, 0, 0, true}, make_sequences({"AT"}, "ATGC")));
  EXPECT_MESSAGE("different alphabets", gram(KmerKernel{}, dna, proteins));

  const auto sticky = gaussian_hmm(RowMatrix{{0.5, 0.5}}, RowMatrix{{0.9, 0.1}, {0.1, 0.9}},
                                   RowMatrix{{0}, {3}}, RowMatrix{{1}, {1}});
  const auto holed =
      make_sequences(std::vector{RowMatrix{{0}, {std::nan("")}, {3}}}, Missing::skip);
  EXPECT_CLOSE(-4.149296224671235, sticky->log_likelihoods(*holed)[0]);
  EXPECT(sticky->decode(*holed).first == std::vector<Index>{0, 0, 1});
  return failures;
}
