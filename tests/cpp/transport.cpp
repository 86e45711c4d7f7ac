// The expected values are those of golden.json.
#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/transport/north_west.hpp"
#include "genkern/transport/plan_sums.hpp"
#include "genkern/transport/unifrac.hpp"

using namespace genkern;

int main() {
  const Eigen::MatrixXd x{{4, 0, 1, 1}, {1, 2, 0, 3}};
  EXPECT_CLOSE(13.0 / 6, gram(Transport{{0, 1, 3, 7}}, x)(0, 1));
  EXPECT_CLOSE(13.0, gram(Transport{{}, {-1, 0, 1, 2}, {0, 1, 2, 4}, false}, x)(0, 1));
  const Eigen::MatrixXd y{{3, 1, 2}, {2, 2, 2}};
  EXPECT_CLOSE(15.0, gram(TableVolumeKernel{false}, y)(0, 1));
  EXPECT_CLOSE(1.75837765795752, gram(GeneratingFunctionKernel{{}, 0.5, false}, y)(0, 1));
  EXPECT_CLOSE(70.5918931745161, gram(PermanentKernel{{}, 0.5, false}, y)(0, 1));
  const NorthWestKernel corner{{{0, 1, 2}, {2, 0, 1}}, {}, 0.5, false, false};
  EXPECT_CLOSE(1.25436769938583, gram(corner, y)(0, 1));
  EXPECT_REFUSED(gram(PermanentKernel{}, Eigen::MatrixXd::Constant(1, 30, 9)));
  // By hand, on ((a:1,b:2):3,(c:4,d:5):6).
  UniFrac unifrac{{4, 4, 5, 5, 6, 6, -1}, UniFracKind::weighted, 0.5, {1, 2, 4, 5, 3, 6, 0}};
  const Eigen::MatrixXd communities{{3, 1, 0, 0}, {0, 1, 1, 2}};
  EXPECT_CLOSE(11.0, gram(unifrac, communities)(0, 1));
  unifrac.kind = UniFracKind::unweighted;
  EXPECT_CLOSE(16.0 / 21, gram(unifrac, communities)(0, 1));
  return failures;
}
