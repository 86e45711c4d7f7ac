// The expected values are those of golden.json.
#include "genkern/lowbow/lowbow.hpp"
#include "expect.hpp"
#include "genkern/gram.hpp"
#include "genkern/histogram/geodesic.hpp"

using namespace genkern;

int main() {
  const Documents x{{0, 0, 1, 2, 1}, {2, 1, 0, 0}};
  EXPECT_CLOSE(1.65899681944235, gram(Lowbow{FisherRao{}, 0.2, 8}, x)(0, 1));
  EXPECT(Lowbow<>{}.guarantee().negative());
  EXPECT(Lowbow{GeodesicKernel{}}.guarantee().positive());
  EXPECT(diagonal(Lowbow{GeodesicKernel{}}, x)(1) == 1);
  EXPECT_REFUSED(gram(Lowbow<>{}, Documents{{-1}}));
  return failures;
}
