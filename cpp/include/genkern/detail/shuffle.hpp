// Moves between lanes: the sums of several packs at once, and transposition.
#pragma once

#include <utility>

#include "genkern/detail/simd.hpp"

namespace genkern::detail {

#if defined(GENKERN_VECTORS)
/// Lane l of the result is lane `Pattern::source(l)` of a and b, laid end to end.
template <class Pattern, class V, int... L>
GENKERN_INLINE V shuffle(V a, V b, std::integer_sequence<int, L...>) {
#if defined(__clang__)
  return __builtin_shufflevector(a, b, Pattern::source(L)...);
#else
  return __builtin_shuffle(a, b, BitsOf<V>{static_cast<WordOf<V>>(Pattern::source(L))...});
#endif
}

template <class Pattern, class V>
GENKERN_INLINE V shuffle(V a, V b) {
  return shuffle<Pattern>(a, b, std::make_integer_sequence<int, lanes<ScalarOf<V>>>{});
}

/// Every other group of `Size` lanes, starting with group `First`.
template <int Size, int First>
struct AlternateGroups {
  static constexpr int source(int l) { return (l / Size * 2 + First) * Size + l % Size; }
};

/// Those groups of a and of b, in turns.
template <int Size, int First, int Lanes>
struct InterleavedGroups {
  static constexpr int source(int l) {
    return l / Size % 2 * Lanes + (l / Size / 2 * 2 + First) * Size + l % Size;
  }
};
#endif

/// Writes `sum_lanes` of each pack, with the same bits, and spoils the packs. `Count` is a power of
/// two, and `sums` has room for that many values and for a whole pack.
template <int Count, class T, int Group = lanes<T>>
GENKERN_INLINE void sum_each(Pack<T>* packs, T* sums) {
  static_assert((Count & (Count - 1)) == 0);
  if constexpr (Group == 1) {
    GENKERN_UNROLL
    for (int k = 0; k < Count; ++k) store(sums + k * lanes<T>, packs[k]);
  } else {
#if defined(GENKERN_VECTORS)
    constexpr int left = (Count + 1) / 2;
    GENKERN_UNROLL
    for (int k = 0; k < left; ++k) {
      const Pack<T> a = packs[2 * k];
      const Pack<T> b = packs[2 * k + (Count > 1)];
      packs[k] = shuffle<AlternateGroups<Group / 2, 0>>(a, b) +
                 shuffle<AlternateGroups<Group / 2, 1>>(a, b);
    }
    sum_each<left, T, Group / 2>(packs, sums);
#endif
  }
}

/// Of as many packs as each has lanes.
template <class T, int Size = lanes<T> / 2>
GENKERN_INLINE void transpose([[maybe_unused]] Pack<T>* square) {
#if defined(GENKERN_VECTORS)
  if constexpr (Size > 0) {
    GENKERN_UNROLL
    for (int k = 0; k < lanes<T>; ++k) {
      if (k & Size) continue;
      const Pack<T> a = square[k];
      const Pack<T> b = square[k + Size];
      square[k] = shuffle<InterleavedGroups<Size, 0, lanes<T>>>(a, b);
      square[k + Size] = shuffle<InterleavedGroups<Size, 1, lanes<T>>>(a, b);
    }
    transpose<T, Size / 2>(square);
  }
#endif
}

}  // namespace genkern::detail
