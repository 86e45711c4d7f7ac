#include "binding.hpp"
#include "genkern/series/autoregressive.hpp"

namespace genkern::binding {

const Bindings series_bindings([](py::module_& module) {
  define_class<Handle<detail::LaggedSeries>>(module, "LaggedSeries");
  define(module, "lagged_series", detail::lagged_series);
  define(module, "autoregressive_exponent", detail::autoregressive_exponent);
  define(module, "autoregressive_guarantee", detail::autoregressive_guarantee);
});

}  // namespace genkern::binding
