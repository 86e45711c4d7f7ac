#include "arrays.hpp"
#include "genkern/transport/north_west.hpp"
#include "genkern/transport/plan_sums.hpp"
#include "genkern/transport/unifrac.hpp"

namespace genkern::binding {
namespace {

using RowsHandle = Handle<detail::Rows>;

Eigen::MatrixXd as_cost(const Array<double>& cost) {
  if (cost.ndim() != 2) detail::fail("cost must have two dimensions");
  if (cost.size() == 0) return {};
  return Eigen::Map<const Eigen::MatrixXd>(cost.data(), cost.shape(1), cost.shape(0)).transpose();
}

}  // namespace

const Bindings transport_bindings([](py::module_& module) {
  const py::call_guard<NoGil> no_gil;
  define(module, "transport", detail::transport);
  py::enum_<UniFracKind>(module, "UniFracKind", py::module_local())
      .value("weighted", UniFracKind::weighted)
      .value("unweighted", UniFracKind::unweighted)
      .value("normalized", UniFracKind::normalized)
      .value("generalized", UniFracKind::generalized);
  define_class<Handle<detail::Phylogeny>>(module, "Phylogeny");
  module.def("phylogeny", [](const Array<Index>& parents, const Array<double>& lengths,
                             Index columns) {
    return Handle<detail::Phylogeny>(detail::phylogeny(listed(parents), listed(lengths), columns));
  });
  define(module, "unifrac", detail::unifrac);
  define(module, "unifrac_guarantee", detail::unifrac_guarantee);
  module.def("check_masses",
             [](const RowsHandle& x, const RowsHandle& y) { detail::check_masses(x, y); });
  module.def("check_tree",
             [](const std::vector<Index>& parents, const std::vector<double>& lengths) {
               detail::tree_ground(parents, lengths, 0);
             });
  module.def(
      "table_guarantee",
      [](const Array<double>& cost, double t, bool whole) {
        return detail::table_guarantee(as_cost(cost), t, whole);
      },
      no_gil);
  module.def(
      "log_table_sum",
      [](const RowsHandle& x, const RowsHandle& y, const Request& request,
         const Array<double>& cost, double t, bool permanent, bool normalize, double max_steps) {
        return Handle<Pairs>(detail::log_table_sum(x, y, request, as_cost(cost), t, permanent,
                                                   normalize, max_steps));
      },
      no_gil);
  module.def(
      "log_north_west",
      [](const RowsHandle& x, const RowsHandle& y, const Request& request,
         const Array<double>& cost, double t, const std::vector<std::vector<Index>>& orders,
         bool normalize) {
        return Handle<Pairs>(
            detail::log_north_west(x, y, request, as_cost(cost), t, orders, normalize));
      },
      no_gil);
});

}  // namespace genkern::binding
