#include <limits>

#include "arrays.hpp"
#include "genkern/features/additive_map.hpp"
#include "genkern/features/detail/projection.hpp"
#include "genkern/features/detail/topics.hpp"

namespace genkern::binding {
namespace {

template <class T>
void project(const Array<T>& rows, const Array<T>& matrix, py::array out, const Request& request) {
  if (rows.ndim() != 2 || matrix.ndim() != 2 || out.ndim() != 2 ||
      rows.shape(1) != matrix.shape(0) || out.shape(0) != rows.shape(0) ||
      out.shape(1) != matrix.shape(1)) {
    detail::fail("the shapes of a product do not match");
  }
  T* const data = writable<T>(out, out.size());
  const NoGil no_gil;
  detail::project(rows.data(), rows.shape(0), matrix.data(), {matrix.shape(0), matrix.shape(1)},
                  data, request.execution);
}

using detail::BinFeatures;

void write_dense(const BinFeatures& map, py::array out, const Request& request) {
  if (out.ndim() != 2 || out.shape(0) != map.size() || out.shape(1) != map.width()) {
    detail::fail("out has the wrong shape");
  }
  with_floats(out, out.size(), [&](auto* data) { map.write_dense(data, request.execution); });
}

template <class I>
void write_sparse(const BinFeatures& map, py::array values, py::array columns, py::array offsets,
                  const Request& request) {
  if (std::max(map.stored(), map.width()) > std::numeric_limits<I>::max()) {
    detail::fail("the indices need 64 bits");
  }
  I* const column_data = writable<I>(columns, map.stored());
  I* const offset_data = writable<I>(offsets, map.size() + 1);
  with_floats(values, map.stored(), [&](auto* data) {
    map.write_sparse(data, column_data, offset_data, request.execution);
  });
}

detail::Topics topics_for(const detail::Matrix& counts, const Array<double>& topics) {
  if (!counts.sparse() || counts.float32 || topics.ndim() != 2 || topics.shape(0) != counts.cols) {
    detail::fail("the counts must be sparse float64, with a row of topics for each column");
  }
  return {counts, topics.data(), topics.shape(1)};
}

Array<double> topic_probabilities(const detail::Matrix& counts, const Array<double>& topics,
                                  const Array<double>& weights, const Request& request) {
  const detail::Topics model = topics_for(counts, topics);
  if (weights.ndim() != 2 || weights.shape(0) != counts.rows || weights.shape(1) != model.k) {
    detail::fail("the weights must have a row for each sample and a column for each topic");
  }
  Array<double> result(counts.stored());
  double* const out = result.mutable_data();
  without_gil([&] { model.probabilities(weights.data(), out, request.execution); });
  return result;
}

Array<double> topic_weights(const detail::Matrix& counts, const Array<double>& topics, Index steps,
                            double tolerance, const Request& request) {
  const detail::Topics model = topics_for(counts, topics);
  Array<double> result({counts.rows, model.k});
  double* const out = result.mutable_data();
  without_gil([&] { model.fold_in(out, steps, tolerance, request.execution); });
  return result;
}

}  // namespace

const Bindings features_bindings([](py::module_& module) {
  module.def("project", [](const py::array& rows, const py::array& matrix, const py::array& out,
                           const Request& request) {
    out.itemsize() == 4 ? project<float>(rows, matrix, out, request)
                        : project<double>(rows, matrix, out, request);
  });
  py::enum_<MapKind>(module, "MapKind", py::module_local())
      .value("js", MapKind::jensen_shannon)
      .value("chi2", MapKind::chi_squared)
      .value("intersection", MapKind::intersection)
      .value("hellinger", MapKind::hellinger)
      .value("linear", MapKind::linear);
  module.attr("largest_map_order") = detail::largest_map_order;
  define(module, "map_error", detail::map_error);
  define(module, "best_map_step", detail::best_map_step);
  define_class<BinFeatures>(module, "BinFeatures")
      .def(py::init([](const Handle<detail::Rows>& rows, MapKind kind, Index order, double step) {
        return BinFeatures(rows, kind, order, step);
      }))
      .def_property_readonly("width", [](const BinFeatures& map) { return map.width(); })
      .def_property_readonly("stored", [](const BinFeatures& map) { return map.stored(); })
      .def("write_dense", &write_dense)
      .def("write_sparse",
           [](const BinFeatures& map, const py::array& values, const py::array& columns,
              const py::array& offsets, const Request& request) {
             const auto write =
                 columns.itemsize() == 4 ? write_sparse<std::int32_t> : write_sparse<Index>;
             write(map, values, columns, offsets, request);
           });
  module.def("topic_probabilities", &topic_probabilities);
  module.def("topic_weights", &topic_weights);
});

}  // namespace genkern::binding
