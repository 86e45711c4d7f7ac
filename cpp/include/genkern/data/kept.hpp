// What the engines prepared from a long-lived set of rows.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <vector>

namespace genkern::detail {

/// A term is known by its type and its bytes, so it must hold its parameters by value.
class Kept {
 public:
  template <class T, class Term, class Make>
  std::shared_ptr<const T> get(const Term& term, const Make& make) {
    if constexpr (!std::is_trivially_copy_constructible_v<Term>) {
      return std::make_shared<const T>(make());
    } else {
      Key key{typeid(Tag<T, Term>), {}};
      // The one byte of a term without parameters is only padding.
      if constexpr (sizeof(Term) > 1 || std::has_unique_object_representations_v<Term>) {
        key.second.assign(reinterpret_cast<const char*>(&term), sizeof term);
      }
      if (const auto found = find(key)) return std::static_pointer_cast<const T>(found);
      // Made outside the lock, as it polls for interrupts; two threads may both make it.
      const auto made = std::make_shared<const T>(make());
      insert(std::move(key), made);
      return made;
    }
  }

 private:
  template <class, class>
  struct Tag {};
  using Key = std::pair<std::type_index, std::string>;
  /// Bounds the memory when a parameter is swept over one set of rows.
  static constexpr std::size_t capacity = 16;

  std::shared_ptr<const void> find(const Key& key) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, value] : entries_) {
      if (known == key) return value;
    }
    return nullptr;
  }

  void insert(Key key, std::shared_ptr<const void> value) {
    const std::lock_guard lock(mutex_);
    if (entries_.size() == capacity) entries_.erase(entries_.begin());
    entries_.emplace_back(std::move(key), std::move(value));
  }

  std::mutex mutex_;
  std::vector<std::pair<Key, std::shared_ptr<const void>>> entries_;
};

}  // namespace genkern::detail
