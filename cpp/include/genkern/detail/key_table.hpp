#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "genkern/detail/buffer.hpp"
#include "genkern/detail/simd.hpp"
#include "genkern/index.hpp"

namespace genkern::detail {

/// Numbers nonnegative keys 0, 1, 2, ... in order of arrival. Open addressing: these lookups are in
/// the inner loops, where std::unordered_map's pointer chasing would dominate.
class KeyTable {
 public:
  static constexpr Index missing = -1;

  Index size() const { return size_; }

  Index find(Index key) const { return slots_[position(key)].number; }

  /// Starts to fetch what `find` or `insert` will read.
  GENKERN_INLINE void expect(Index key) const { prefetch(&slots_[home(key)]); }

  Index insert(Index key) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    if (slot.number == missing) slot = {key, size_++};
    return slot.number;
  }

 private:
  struct Slot {
    Index key = missing;
    Index number = missing;
  };

  static Buffer<Slot> free_slots(Index count) {
    Buffer<Slot> slots(count);
    std::fill_n(slots.data(), count, Slot{});
    return slots;
  }

  Index home(Index key) const {
    return static_cast<Index>(static_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15 >> shift_);
  }

  Index position(Index key) const {
    Index k = home(key);
    while (slots_[k].key != key && slots_[k].key != missing) k = (k + 1) & (slots_.size() - 1);
    return k;
  }

  void grow() {
    const Buffer<Slot> old = std::exchange(slots_, free_slots(2 * slots_.size()));
    --shift_;
    for (Index k = 0; k < old.size(); ++k) {
      if (old[k].key != missing) slots_[position(old[k].key)] = old[k];
    }
  }

  Buffer<Slot> slots_ = free_slots(16);
  int shift_ = 60;
  Index size_ = 0;
};

}  // namespace genkern::detail
