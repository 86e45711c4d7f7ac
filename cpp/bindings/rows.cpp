#include "genkern/data/rows.hpp"

#include <string>

#include "binding.hpp"

namespace genkern::binding {
namespace {

using detail::Domain;
using detail::Matrix;
using detail::Rows;

/// The array itself if it is contiguous float32 or float64, else a float64 copy.
py::array as_floats(const py::array& values) {
  if (py::isinstance<py::array_t<float>>(values)) return Array<float>(values);
  return Array<double>(values);
}

Matrix dense(const py::array& array) {
  if (array.ndim() != 2) detail::fail("a dense matrix must have two dimensions");
  const py::array values = as_floats(array);
  return {values.shape(0), values.shape(1), values.itemsize() == 4, values.data(), nullptr,
          nullptr,         keep(values)};
}

/// Always a copy, so that nothing can change an index once it is checked.
Array<Index> own_indices(const py::array& indices, const std::string& name) {
  const char kind = indices.dtype().kind();
  if (kind != 'i' && kind != 'u' && indices.size() > 0) {
    detail::fail(name, " is corrupt: its indices are not integers; rebuild it");
  }
  return Array<Index>(py::object(indices.attr("astype")(py::dtype::of<Index>())));
}

Matrix sparse(const py::array& array, const py::array& given_columns,
              const py::array& given_offsets, Index cols, const std::string& name) {
  const Array<Index> columns = own_indices(given_columns, name);
  const Array<Index> offsets = own_indices(given_offsets, name);
  if (array.ndim() != 1 || columns.ndim() != 1 || offsets.ndim() != 1 || offsets.size() == 0 ||
      columns.size() != array.size() || cols < 0) {
    detail::fail(name, " is corrupt: its data and indices do not match; rebuild it");
  }
  const py::array values = as_floats(array);
  const Matrix matrix{offsets.size() - 1,
                      cols,
                      values.itemsize() == 4,
                      values.data(),
                      offsets.data(),
                      columns.data(),
                      keep(py::make_tuple(values, columns, offsets))};
  detail::check_structure(matrix, values.size(), name.c_str());
  return matrix;
}

detail::RowsPtr read_rows(const Matrix& matrix, Domain domain, double smoothing,
                          const std::string& name, const Request& request) {
  return std::make_shared<Rows>(matrix, domain, smoothing, name.c_str(), request.execution);
}

detail::RowsPtr keep_rows(const Matrix& matrix, Domain domain, double smoothing,
                          const std::string& name, const Request& request) {
  return std::make_shared<Rows>(matrix, domain, smoothing, name.c_str(), request.execution, true);
}

}  // namespace

const Bindings rows_bindings([](py::module_& module) {
  py::enum_<Domain>(module, "Domain", py::module_local())
      .value("vector", Domain::vector)
      .value("measure", Domain::measure)
      .value("histogram", Domain::histogram)
      .value("logits", Domain::logits);
  define_class<Matrix>(module, "Matrix").def_static("dense", &dense).def_static("sparse", &sparse);
  define_class<Handle<Rows>>(module, "Rows")
      .def_property_readonly("masses", [](const Handle<Rows>& rows) { return rows->masses(); })
      .def_property_readonly("empty_rows",
                             [](const Handle<Rows>& rows) { return rows->empty_rows(); });
  define(module, "read_rows", read_rows);
  define(module, "keep_rows", keep_rows);
});

}  // namespace genkern::binding
