// What released.cpp is written in. Each check accepts additions and rejects any other change.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace genkern::pins {

using std::declval;

template <class Released, class Present, std::size_t Offset>
struct Field {
  static constexpr bool keeps_type = std::is_same_v<Released, Present>;
  static constexpr std::size_t begin = Offset;
  static constexpr std::size_t end = Offset + sizeof(Present);
  static constexpr std::size_t alignment = alignof(Present);

  template <class To, class = std::enable_if_t<std::is_same_v<To, Released>>>
  operator To() const;
};

template <class T, class... Fields>
constexpr auto takes_in_braces(int) -> decltype(T{declval<Fields>()...}, true) {
  return true;
}
template <class T, class... Fields>
constexpr bool takes_in_braces(...) {
  return false;
}

/// Offsets miss a new field that fits in padding, and braces a swap of two fields of one type.
template <class T, class... Fields>
constexpr bool starts_with(Fields...) {
  [[maybe_unused]] std::size_t end = 0;
  const bool adjacent =
      ((Fields::begin >= end && Fields::begin < end + Fields::alignment && (end = Fields::end)) &&
       ...);
  return std::is_aggregate_v<T> && adjacent && (Fields::keeps_type && ...) &&
         takes_in_braces<T, Fields...>(0);
}

}  // namespace genkern::pins

#define FIELD(name, ...) Field<__VA_ARGS__, decltype(Self::name), offsetof(Self, name)>()
#define SAME(...) static_assert(std::is_same_v<__VA_ARGS__>, #__VA_ARGS__)
