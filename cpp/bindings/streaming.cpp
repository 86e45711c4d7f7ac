#include "arrays.hpp"
#include "callback.hpp"
#include "genkern/streaming/condensed.hpp"
#include "genkern/streaming/detail/quadratic_forms.hpp"
#include "genkern/streaming/neighbors.hpp"
#include "genkern/streaming/product.hpp"

namespace genkern::binding {
namespace {

/// Tiles from a Python function, for kernels that would otherwise build their whole matrix.
class Tiled final : public Pairs {
 public:
  Tiled(Shape shape, Index side, const py::function& function)
      : Pairs(shape, {side, side}), owner_(keep(function)), function_(function) {}

  void compute(Range rows, Range cols, double* out, Worker&) const override {
    const Callback call;
    const Array<double> values(
        call(function_, py::make_tuple(rows.begin, rows.end, cols.begin, cols.end)));
    if (values.size() != rows.size() * cols.size()) detail::fail("a tile has the wrong size");
    std::copy_n(values.data(), values.size(), out);
  }

 private:
  std::shared_ptr<const void> owner_;
  py::handle function_;
};

Handle<Pairs> tiled(Index rows, Index cols, Index side, const py::function& function) {
  constexpr Index most = Index{1} << 31;
  if (rows < 0 || cols < 0 || rows > most || cols > most || side < 1 || side > 4096) {
    detail::fail("no such shape or tile");
  }
  return PairsPtr(std::make_shared<Tiled>(Shape{rows, cols}, side, function));
}

template <class T>
py::tuple nearest_as(const Pairs& pairs, detail::Traversal traversal, bool skip_self, Index count,
                     Index column_count, const Request& request) {
  const Shape shape = pairs.shape();
  detail::check_neighbor_count(count, shape.cols - skip_self);
  if (column_count != 0) detail::check_neighbor_count(column_count, shape.rows);
  Array<T> values({shape.rows, count});
  Array<Index> indices({shape.rows, count});
  Array<T> column_values({shape.cols, column_count});
  Array<Index> column_indices({shape.cols, column_count});
  {
    const NoGil no_gil;
    detail::find_nearest<T>(
        pairs, traversal, skip_self, {count, values.mutable_data(), indices.mutable_data()},
        {column_count, column_values.mutable_data(), column_indices.mutable_data()},
        request.execution);
  }
  return py::make_tuple(py::make_tuple(values, indices),
                        py::make_tuple(column_values, column_indices));
}

py::tuple nearest(const Handle<Pairs>& pairs, bool float32, bool symmetric, bool allow_infinite,
                  bool skip_self, Index count, Index column_count, const Request& request) {
  const auto find = float32 ? nearest_as<float> : nearest_as<double>;
  return find(*pairs, {symmetric, allow_infinite}, skip_self, count, column_count, request);
}

Array<double> gram_product(const Handle<Pairs>& pairs, const Array<double>& vectors, bool symmetric,
                           bool allow_infinite, bool transposed, const Request& request) {
  const Shape shape = pairs->shape();
  if (vectors.ndim() != 2 || vectors.shape(1) != (transposed ? shape.rows : shape.cols)) {
    detail::fail("the vectors have the wrong shape");
  }
  const Index count = vectors.shape(0);
  Array<double> result({count, transposed ? shape.cols : shape.rows});
  {
    const NoGil no_gil;
    detail::Product(*pairs, {symmetric, allow_infinite}, transposed, vectors.data(), count,
                    request.execution)
        .write(result.mutable_data());
  }
  return result;
}

py::tuple quadratic_forms(const Handle<Pairs>& pairs, double offset, const Array<double>& vectors,
                          const std::vector<double>& class_weights, const Request& request) {
  if (vectors.ndim() != 2) detail::fail("the vectors have the wrong shape");
  const detail::FormsOfStrips strips(
      *pairs, offset, {vectors.data(), vectors.shape(1), vectors.shape(0)}, class_weights);
  const auto found = without_gil([&] { return strips.sum(request.execution); });
  return py::make_tuple(Array<double>(vectors.shape(0), found.forms.data()), found.squares,
                        found.largest);
}

std::vector<double> permuted_products(const Array<double>& a, const Array<double>& b,
                                      const Array<Index>& orders, const Request& request) {
  const Index size = orders.ndim() == 2 ? orders.shape(1) : -1;
  if (size < 1 || a.size() / size != size || b.size() != a.size())
    detail::fail("the matrices and the orders do not match");
  const std::vector<Index> own = listed(orders);
  const NoGil no_gil;
  return detail::permuted_products(a.data(), b.data(), size, own, orders.shape(0),
                                   request.execution);
}

void fill_condensed(const Handle<Pairs>& pairs, py::array out, bool allow_infinite,
                    const Request& request) {
  detail::check_traversal(pairs->shape(), {true, allow_infinite});
  with_floats(out, detail::condensed_size(pairs->shape().rows), [&](auto* data) {
    detail::fill_condensed(*pairs, data, allow_infinite, request.execution);
  });
}

}  // namespace

const Bindings streaming_bindings([](py::module_& module) {
  module.def("tiled", &tiled);
  module.def("nearest", &nearest);
  module.def("gram_product", &gram_product);
  module.def("quadratic_forms", &quadratic_forms);
  module.attr("form_padding") = detail::FormsOfStrips::padding;
  module.def("permuted_products", &permuted_products);
  module.def("fill_condensed", &fill_condensed);
});

}  // namespace genkern::binding
