#include "binding.hpp"
#include "genkern/series/detail/autoregressive.hpp"

namespace genkern::binding {

const Bindings series_bindings([](py::module_& module) {
  define(module, "autoregressive_exponent", detail::autoregressive_exponent);
});

}  // namespace genkern::binding
