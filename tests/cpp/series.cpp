// The expected values are those of golden.json.
#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/series/autoregressive.hpp"
#include "genkern/series/global_alignment.hpp"
#include "genkern/series/time_warping.hpp"

using namespace genkern;
using Eigen::MatrixXd;

int main() {
  const std::vector series{MatrixXd{{1, 0}, {0.5, 1}, {-0.2, 0.3}, {0.4, -1}, {0, 0.6}},
                           MatrixXd{{0, 1}, {1, 1}, {1.5, -0.5}, {0.2, 0.1}}};
  EXPECT_CLOSE(std::exp(-2.07982915495095),
               gram(AutoregressiveKernel{2, 1, 0.5, false}, series)(0, 1));
  // The second moments of this one would take 69 gigabytes.
  EXPECT_CLOSE(
      1.0, gram(AutoregressiveKernel{}, std::vector<MatrixXd>{MatrixXd::Zero(2, 1 << 16)})(0, 0));
  EXPECT_REFUSED(gram(AutoregressiveKernel{4}, series));
  EXPECT_MESSAGE("sample 0 of X has 5 steps", gram(AutoregressiveKernel{1 << 20}, series));

  const std::vector x{MatrixXd{{0, 1}, {1, 1}, {3, 0}, {2, -1}}};
  const double nan = std::nan("");
  const std::vector y{MatrixXd{{0, 0}, {2, 1}, {2, -2}, {nan, nan}}};
  EXPECT_CLOSE(0.369330884633413, gram(GlobalAlignmentKernel{2}, x, y)(0, 0));
  EXPECT_CLOSE(0.200465424855422, gram(GlobalAlignmentKernel{2, 2, false}, x, y)(0, 0));
  EXPECT_CLOSE(5.0, gram(TimeWarping{}, x, y)(0, 0));
  EXPECT_CLOSE(4.60920158049865, gram(TimeWarping{2}, x, y)(0, 0));
  EXPECT_MESSAGE("band", gram(TimeWarping{0, 0}, x));
  EXPECT_MESSAGE("missing values", gram(TimeWarping{}, make_sequences(y, Missing::skip)));
  return failures;
}
