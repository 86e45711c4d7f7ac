#include "genkern/multiresolution/multiresolution.hpp"
#include "arrays.hpp"

namespace genkern::binding {
namespace {

py::list nested_measures(const Handle<detail::Rows>& rows, const std::vector<Index>& parents,
                         bool extra_bin, const Request& request) {
  py::list result;
  for (detail::Compressed& node : without_gil([&] {
         return detail::nested_measures(*rows, detail::Tree(parents), extra_bin, request.execution);
       })) {
    result.append(exported(std::move(node)));
  }
  return result;
}

PairsPtr branching(const std::vector<Index>& parents, const std::vector<double>& epsilon,
                   const std::vector<Handle<Pairs>>& nodes,
                   const std::vector<Handle<Pairs>>& slopes, bool logs) {
  return std::make_shared<detail::Branching>(detail::Tree(parents), epsilon, pointers(nodes),
                                             pointers(slopes), logs);
}

}  // namespace

const Bindings multiresolution_bindings([](py::module_& module) {
  module.attr("deepest_hierarchy") = detail::deepest_hierarchy;
  module.def("nested_measures", &nested_measures);
  define(module, "branching", branching);
  define(module, "branching_guarantee", detail::branching_guarantee);
});

}  // namespace genkern::binding
