#include "genkern/histogram/histogram.hpp"

#include "binding.hpp"

namespace genkern::binding {

const Bindings histogram_bindings([](py::module_& module) {
  py::module_ engines = module.def_submodule("engines");
  for (const auto& [name, engine] : detail::row_engines()) define(engines, name, engine);
  define(module, "kullback_leibler", detail::kullback_leibler);
  define(module, "kullback_leibler_guarantee", detail::kullback_leibler_guarantee);
  define(module, "midpoint_entropy_guarantee", detail::midpoint_entropy_guarantee);
  define(module, "jensen_tsallis_guarantee", detail::jensen_tsallis_guarantee);
  define(module, "heat_guarantee", detail::closure::heat);
  define(module, "aitchison", detail::aitchison);
  define(module, "power_product", detail::power_product);
  define(module, "log_affinity", detail::log_affinity);
  define(module, "check_series", detail::check_series);
  module.attr("many_trials") = detail::many_trials;
  define(module, "jensen_tsallis", detail::jensen_tsallis);
  define(module, "weighted_jensen_tsallis", detail::weighted_jensen_tsallis);
  define(
      module, "entropies", +[](const detail::RowsPtr& rows, const Request& request) {
        return detail::entropies(*rows, request.execution);
      });
  define(
      module, "generalized_jensen_shannon",
      +[](const detail::RowsPtr& rows, const std::vector<double>& weights, const Request& request) {
        return detail::generalized_jensen_shannon(*rows, weights, request.execution);
      });
});

}  // namespace genkern::binding
