#include "binding.hpp"
#include "genkern/series/autoregressive.hpp"
#include "genkern/series/global_alignment.hpp"
#include "genkern/series/time_warping.hpp"

namespace genkern::binding {

const Bindings series_bindings([](py::module_& module) {
  define_class<Handle<detail::LaggedSeries>>(module, "LaggedSeries");
  define(module, "lagged_series", detail::lagged_series);
  define(module, "autoregressive_exponent", detail::autoregressive_exponent);
  define(module, "autoregressive_guarantee", detail::autoregressive_guarantee);
  define(module, "log_global_alignment", detail::log_global_alignment);
  define(module, "warping_cost", detail::warping_cost);
  define(module, "time_warping_guarantee", detail::time_warping_guarantee);
});

}  // namespace genkern::binding
