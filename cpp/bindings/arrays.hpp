// Arrays and lists on their way into and out of the core.
#pragma once

#include <cstdint>

#include "binding.hpp"
#include "genkern/data/compressed.hpp"

namespace genkern::binding {

template <class T>
std::vector<T> listed(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// The arguments of a SciPy CSR array, which take the memory over.
inline py::tuple exported(detail::Compressed rows) {
  auto owned = std::make_unique<detail::Compressed>(std::move(rows));
  const py::capsule owner(owned.get(), [](void* p) { delete static_cast<detail::Compressed*>(p); });
  const detail::Compressed& kept = *owned.release();
  const auto view = [&](const auto& v) { return py::array(detail::count_of(v), v.data(), owner); };
  return py::make_tuple(py::make_tuple(view(kept.values), view(kept.columns), view(kept.offsets)),
                        py::make_tuple(kept.size(), kept.cols));
}

template <class Function>
auto without_gil(const Function& function) {
  const NoGil no_gil;
  return function();
}

inline std::vector<PairsPtr> pointers(const std::vector<Handle<Pairs>>& handles) {
  return {handles.begin(), handles.end()};
}

/// The memory of an array that the core will write `size` values to.
template <class T>
T* writable(py::array& out, Index size) {
  if (!py::isinstance<py::array_t<T, py::array::c_style>>(out) || out.size() != size ||
      reinterpret_cast<std::uintptr_t>(out.data()) % sizeof(T) != 0) {
    detail::fail("out must be contiguous and aligned, with the size and dtype of the result");
  }
  return static_cast<T*>(out.mutable_data());
}

template <class Body>
void with_floats(py::array& out, Index size, const Body& body) {
  const auto run = [&](auto* data) {
    const NoGil no_gil;
    body(data);
  };
  out.itemsize() == 4 ? run(writable<float>(out, size)) : run(writable<double>(out, size));
}

}  // namespace genkern::binding
