// Calls into Python from code that has released the GIL.
#pragma once

#include <chrono>
#include <thread>

#include "binding.hpp"

namespace genkern::binding {

/// Before 3.14, a Python that is exiting unwinds a daemon thread wherever it waits for the GIL.
/// Unwinding through the core would abort the process, so the thread sleeps here instead.
/// `step` must not throw.
template <class Step>
auto or_sleep_at_exit(const Step& step) {
  struct SleepUnlessDone {
    bool done = false;
    ~SleepUnlessDone() {
      while (!done) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } guard;
  // Late in the exit, Python has forgotten the thread, and cannot be asked for anything.
  if (!Py_IsInitialized() && !PyGILState_GetThisThreadState()) return decltype(step()){};
  const auto result = step();
  guard.done = true;
  return result;
}

/// Holds the GIL for a scope, in which it calls Python functions.
class Callback {
 public:
  Callback() : state_(or_sleep_at_exit(PyGILState_Ensure)) {}
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback() { PyGILState_Release(state_); }

  py::object operator()(py::handle function, const py::tuple& arguments) const {
    PyObject* const result =
        or_sleep_at_exit([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
    if (result == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(result);
  }

 private:
  PyGILState_STATE state_;
};

}  // namespace genkern::binding
