// The expected values are those of golden.json.
#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/graph/marginalized_graph.hpp"
#include "genkern/graph/weisfeiler_lehman.hpp"

using namespace genkern;

int main() {
  const std::vector<Graph> x{{{0, 0, 1}, {{0, 1, 0}, {1, 2, 1}, {0, 2, 0}}},
                             {{0, 1, 0, 2}, {{0, 1, 1}, {0, 2, 0}}}};
  MarginalizedGraphKernel kernel{0.8};
  EXPECT(diagonal(kernel, x)(1) == 1);
  kernel.normalize = false;
  kernel.tol = 1e-13;
  EXPECT_CLOSE(0.271553630453982, gram(kernel, x)(0, 1));
  EXPECT_REFUSED(gram(kernel, std::vector<Graph>{{{0}, {{0, 1}}}}));
  // By hand: C-C-O and C-C-N share two carbons in round 0, and the outer one in round 1.
  const std::vector<Graph> paths{{{0, 0, 1}, {{0, 1}, {1, 2}}}, {{0, 0, 2}, {{0, 1}, {1, 2}}}};
  EXPECT_CLOSE(5.0 / 8, gram(WeisfeilerLehmanKernel<>{1}, paths)(0, 1));
  return failures;
}
