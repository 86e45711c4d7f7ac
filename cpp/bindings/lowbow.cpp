#include "genkern/lowbow/lowbow.hpp"
#include "arrays.hpp"
#include "genkern/lowbow/detail/smoothed.hpp"

namespace genkern::binding {
namespace {

using detail::Curves;

Curves make_curves(const Array<Index>& tokens, const Array<Index>& offsets, Index words,
                   double sigma, const Request& request) {
  return without_gil(
      [&] { return Curves(listed(tokens), listed(offsets), words, sigma, request.execution); });
}

std::vector<std::pair<double, double>> motion(const Curves& curves,
                                              const std::vector<double>& locations,
                                              double smoothing, const Request& request) {
  if (curves.size() != 1) detail::fail("motion is measured on one document");
  detail::require_nonnegative("smoothing", smoothing);
  std::vector<std::pair<double, double>> result(locations.size());
  detail::parallel_for(detail::count_of(locations), request.execution,
                       [&](Index g, Worker& worker) {
                         result[g] = curves.motion(0, locations[g], smoothing, worker);
                       });
  return result;
}

}  // namespace

const Bindings lowbow_bindings([](py::module_& module) {
  define(module, "mean_guarantee", detail::mean_guarantee);
  define(
      module, "mean_along", +[](const std::vector<Handle<Pairs>>& parts, bool logs) {
        return detail::mean_of(pointers(parts), logs);
      });
  define_class<Curves>(module, "Curves")
      .def(py::init(&make_curves))
      .def("at",
           [](const Curves& curves, double location, int order, const Request& request) {
             return exported(
                 without_gil([&] { return curves.at(location, order, request.execution); }));
           })
      .def("motion", &motion, py::call_guard<NoGil>());
  define(module, "smoothed_squared_hellinger", detail::smoothed_squared_hellinger);
  define(module, "smoothed_fisher_rao", detail::smoothed_fisher_rao);
  define(module, "smoothed_jensen_shannon", detail::smoothed_jensen_shannon);
  define(module, "smoothed_chi_squared", detail::smoothed_chi_squared);
  define(module, "smoothed_root_l1", detail::smoothed_root_l1);
});

}  // namespace genkern::binding
