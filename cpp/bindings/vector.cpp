#include "binding.hpp"
#include "genkern/vector/coordinatewise.hpp"
#include "genkern/vector/euclidean.hpp"

namespace genkern::binding {

const Bindings vector_bindings([](py::module_& module) {
  define(module, "squared_euclidean", detail::squared_euclidean);
  define(module, "all_subsets_deficit", detail::all_subsets_deficit);
  define(module, "gamma_exponent", detail::gamma_exponent);
  define(module, "levy_exponent", detail::levy_exponent);
});

}  // namespace genkern::binding
