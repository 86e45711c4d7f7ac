#include "binding.hpp"
#include "genkern/histogram/additive.hpp"
#include "genkern/histogram/chi_squared.hpp"
#include "genkern/histogram/fisher_rao.hpp"
#include "genkern/histogram/generalized_jensen_shannon.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/histogram/jensen_tsallis.hpp"
#include "genkern/histogram/kullback_leibler.hpp"
#include "genkern/histogram/multinomial.hpp"
#include "genkern/histogram/total_variation.hpp"

namespace genkern::binding {

const Bindings histogram_bindings([](py::module_& module) {
  define(module, "jensen_shannon", detail::jensen_shannon);
  define(module, "midpoint_entropy", detail::midpoint_entropy);
  define(module, "kullback_leibler", detail::kullback_leibler);
  define(module, "kullback_leibler_guarantee", detail::kullback_leibler_guarantee);
  define(module, "midpoint_entropy_guarantee", detail::midpoint_entropy_guarantee);
  define(module, "jensen_tsallis_guarantee", detail::jensen_tsallis_guarantee);
  define(module, "heat_guarantee", detail::closure::heat);
  define(module, "chi_squared", detail::chi_squared);
  define(module, "total_variation", detail::total_variation);
  define(module, "squared_hellinger", detail::squared_hellinger);
  define(module, "root_l1", detail::root_l1);
  define(module, "fisher_rao", detail::fisher_rao);
  define(module, "power_product", detail::power_product);
  define(module, "affinity_deficit", detail::affinity_deficit);
  define(module, "log_affinity", detail::log_affinity);
  define(module, "check_series", detail::check_series);
  module.attr("many_trials") = detail::many_trials;
  define(module, "jensen_tsallis", detail::jensen_tsallis);
  define(module, "weighted_jensen_tsallis", detail::weighted_jensen_tsallis);
  define(module, "additive_jensen_shannon", detail::additive_jensen_shannon);
  define(module, "additive_chi_squared", detail::additive_chi_squared);
  define(module, "intersection", detail::intersection);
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
