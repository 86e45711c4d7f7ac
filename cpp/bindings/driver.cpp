#include "genkern/detail/driver.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

#include "binding.hpp"
#include "callback.hpp"

namespace genkern::binding {
namespace {

#if defined(_OPENMP)
constexpr bool openmp = true;
#else
constexpr bool openmp = false;
#endif

// libgomp's threads do not survive a fork, and a child that waits for them hangs.
std::atomic<bool> serial{!openmp};

int usable_threads(int wanted) { return serial ? 1 : std::clamp(wanted, 1, 1024); }

void check_signals() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

Request make_request(int threads, bool interruptible, bool matched) {
  Request request{{usable_threads(threads), nullptr, nullptr}, matched};
  if (interruptible) request.execution.interrupt = check_signals;
  return request;
}

Request watched(Request request, const py::object& progress) {
  if (progress.is_none()) return request;
  request.execution.progress = [owner = keep(progress), function = progress.ptr()](Index done,
                                                                                   Index total) {
    const Callback call;
    call(function, py::make_tuple(done, total));
  };
  return request;
}

template <class T>
void fill_as(const Pairs& pairs, Range strip, py::array& out, detail::Traversal traversal,
             const Execution& execution) {
  constexpr auto size = static_cast<py::ssize_t>(sizeof(T));
  T* const data = static_cast<T*>(out.mutable_data());
  if (reinterpret_cast<std::uintptr_t>(data) % size || out.strides(0) % size ||
      out.strides(1) % size) {
    detail::fail("out is not aligned; pass an ordinary array");
  }
  const detail::Output<T> output{data, out.strides(0) / size, out.strides(1) / size};
  const NoGil no_gil;
  detail::fill(pairs, strip, output, traversal, execution);
}

void fill_strip(const Handle<Pairs>& pairs, Index begin, Index end, py::array out, bool symmetric,
                bool allow_infinite, const Request& request) {
  const Shape shape = pairs->shape();
  if (begin < 0 || end < begin || end > shape.rows) detail::fail("no such rows");
  if (out.ndim() != 2 || out.shape(0) != (symmetric ? shape.rows : end) - begin ||
      out.shape(1) != shape.cols) {
    detail::fail("out has the wrong shape");
  }
  if (py::isinstance<py::array_t<float>>(out)) {
    fill_as<float>(*pairs, {begin, end}, out, {symmetric, allow_infinite}, request.execution);
  } else if (py::isinstance<py::array_t<double>>(out)) {
    fill_as<double>(*pairs, {begin, end}, out, {symmetric, allow_infinite}, request.execution);
  } else {
    detail::fail("out must be float32 or float64");
  }
}

void fill(const Handle<Pairs>& pairs, const py::array& out, bool symmetric, bool allow_infinite,
          const Request& request, const py::object& progress) {
  fill_strip(pairs, 0, pairs->shape().rows, out, symmetric, allow_infinite,
             watched(request, progress));
}

}  // namespace

const Bindings driver_bindings([](py::module_& module) {
#if __has_include(<pthread.h>)
  pthread_atfork(nullptr, nullptr, [] { serial = true; });
#endif
  module.attr("openmp") = openmp;
  module.def("default_threads", &detail::default_threads);
  module.def("usable_threads", &usable_threads);
  define_class<Request>(module, "Request").def(py::init(&make_request));
  define_class<Handle<Pairs>>(module, "Pairs")
      .def_property_readonly("shape", [](const Handle<Pairs>& pairs) {
        return std::pair(pairs->shape().rows, pairs->shape().cols);
      });
  module.def("watched", &watched);
  module.def("fill", &fill);
  module.def("fill_strip", &fill_strip);
});

}  // namespace genkern::binding
