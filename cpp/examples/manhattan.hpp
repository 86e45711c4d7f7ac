// The total variation, written as a user would. benchmarks/native times it against the built-in.
#pragma once

#include <genkern/packs.hpp>

struct Manhattan {
  template <class V>
  V operator()(V p, V q) const {
    return genkern::packs::abs(p - q);
  }

  // Optional: (p + q - |p - q|) / 2 in fewer operations, for sparse rows.
  template <class V>
  V overlap(V p, V q) const {
    return genkern::packs::minimum(p, q);
  }
};
