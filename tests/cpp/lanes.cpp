// Each build takes the path that it was asked for. .ci/cross also gives this file to clang-cl.
#include "genkern/detail/elementary.hpp"

using namespace genkern::detail;

#if defined(GENKERN_SCALAR) || (defined(_MSC_VER) && !defined(__clang__))
static_assert(lanes<double> == 1);
#elif defined(__AVX2__)
static_assert(lanes<double> == 4);
#else
static_assert(lanes<double> == 2);
#endif

int main() {
  const Doubles two = exp(log(splat<Doubles>(2)));
  return any(abs(two - 2) > 1e-15) || sum_lanes(splat<Pack<float>>(1)) != lanes<float>;
}
