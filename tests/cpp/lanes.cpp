// Each build takes the path that it was asked for. .ci/cross also gives this file to clang-cl.
#include "genkern/detail/elementary.hpp"
#include "genkern/detail/shuffle.hpp"

using namespace genkern::detail;

#if defined(GENKERN_SCALAR) || (defined(_MSC_VER) && !defined(__clang__))
static_assert(lanes<double> == 1);
#elif defined(__AVX512F__) && defined(__AVX512DQ__)
static_assert(lanes<double> == 8);
#elif defined(__AVX2__)
static_assert(lanes<double> == 4);
#else
static_assert(lanes<double> == 2);
#endif

/// Every lane holds another number, so that a lane which is dropped or misplaced shows.
template <class T>
bool moves_every_lane() {
  constexpr int width = lanes<T>;
  T values[width][width];
  Pack<T> packs[width];
  for (int k = 0; k < width * width; ++k) values[k / width][k % width] = static_cast<T>(k * k + 1);
  for (int k = 0; k < width; ++k) packs[k] = load(values[k]);
  transpose<T>(packs);
  bool right = true;
  T expected[width] = {};
  for (int k = 0; k < width; ++k) {
    for (int l = 0; l < width; ++l) {
      right = right && lane(packs[k], l) == values[l][k];
      expected[k] += values[l][k];
    }
    right = right && sum_lanes(packs[k]) == expected[k] && any(packs[0] == values[k][0]);
  }
  T sums[width];
  sum_each<width>(packs, sums);
  for (int k = 0; k < width; ++k) right = right && sums[k] == expected[k];
  return right;
}

int main() {
  const Doubles two = exp(log(splat<Doubles>(2)));
  return any(abs(two - 2) > 1e-15) || !moves_every_lane<float>() || !moves_every_lane<double>();
}
