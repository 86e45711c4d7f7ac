// The expected values are those of golden.json.
#include "genkern/multiresolution/multiresolution.hpp"
#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/histogram/jensen_shannon.hpp"

using namespace genkern;

int main() {
  const Eigen::MatrixXd x{{0.1, 0.1, 0.2, 0, 0, 0, 0.05, 0.25, 0.2, 0.1},
                          {0, 0.2, 0.1, 0.1, 0.3, 0, 0.1, 0.1, 0, 0.1}};
  const JensenShannonKernel base{2, false};
  const MultiresolutionKernel kernel{base, {6, 6, 7, 8, 8, -1, 5, 5, 7}, {0.3}};
  EXPECT_CLOSE(0.935682925778229, gram(kernel, x)(0, 1));
  EXPECT_CLOSE(0.935682925778229, gram(kernel, x.topRows(1), x)(0, 1));
  EXPECT(kernel.guarantee().positive());
  EXPECT_REFUSED(gram(MultiresolutionKernel{base, {-1, 0, 0, 0}}, x));
  EXPECT_REFUSED(gram(MultiresolutionKernel{base, {1, 0}}, x));
  return failures;
}
