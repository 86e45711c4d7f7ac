#include "binding.hpp"
#include "genkern/algebra/diagonal.hpp"
#include "genkern/algebra/stored.hpp"

namespace genkern::binding {
namespace {

Handle<Pairs> stored(const Array<double>& values) {
  if (values.ndim() != 2) detail::fail("stored values must have two dimensions");
  const Shape shape{values.shape(0), values.shape(1)};
  return PairsPtr(std::make_shared<detail::Stored>(values.data(), shape, keep(values)));
}

void bind_closure(py::module_& module) {
  py::enum_<Definiteness>(module, "Definiteness", py::module_local())
      .value("INFINITELY_DIVISIBLE", Definiteness::infinitely_divisible)
      .value("POSITIVE", Definiteness::positive)
      .value("CONDITIONALLY_POSITIVE", Definiteness::conditionally_positive)
      .value("NEGATIVE", Definiteness::negative)
      .value("UNKNOWN", Definiteness::unknown);
  py::enum_<Diagonal>(module, "Diagonal", py::module_local())
      .value("unknown", Diagonal::unknown)
      .value("zero", Diagonal::zero)
      .value("one", Diagonal::one);
  define_class<Guarantee>(module, "Guarantee")
      .def(py::init<Definiteness, bool, bool, Diagonal, bool>())
      .def_readonly("definiteness", &Guarantee::definiteness)
      .def_readonly("symmetric", &Guarantee::symmetric)
      .def_readonly("nonnegative", &Guarantee::nonnegative)
      .def_readonly("diagonal", &Guarantee::diagonal)
      .def_readonly("unbounded", &Guarantee::unbounded)
      .def_property_readonly("positive", [](const Guarantee& self) { return self.positive(); })
      .def_property_readonly("negative", [](const Guarantee& self) { return self.negative(); })
      .def("sum", detail::closure::sum)
      .def("product", detail::closure::product)
      .def("scaled", detail::closure::scaled)
      .def("shifted", detail::closure::shifted)
      .def("negated", detail::closure::negated)
      .def("power", detail::closure::power)
      .def("polynomial", detail::closure::polynomial)
      .def("exp", detail::closure::exp)
      .def("exponential", detail::closure::exponential)
      .def("log1p", detail::closure::log1p)
      .def("reciprocal", detail::closure::reciprocal)
      .def("centered", detail::closure::centered)
      .def("normalized", detail::closure::normalized)
      .def("squared_distance", detail::closure::squared_distance)
      .def("negative_log", detail::closure::negative_log);
}

}  // namespace

const Bindings algebra_bindings([](py::module_& module) {
  bind_closure(module);
  module.def("stored", &stored);
  define(module, "affine", detail::affine_of);
  define(module, "exp", detail::exp_of);
  define(module, "expm1", detail::expm1_of);
  define(module, "log", detail::log_of);
  define(module, "log1p", detail::log1p_of);
  define(module, "clamp", detail::clamp_of);
  define(module, "finite", detail::finite_of);
  define(module, "power", detail::power_of);
  define(module, "polynomial", detail::polynomial_of);
  define(module, "add", detail::sum_of);
  define(module, "multiply", detail::product_of);
  define(module, "log_add", detail::log_sum_of);
  define(module, "values", detail::values_of);
  define(module, "outer_sum", detail::outer_sum);
  define(module, "normalized", detail::normalized_of);
  define(module, "log_normalized", detail::log_normalized_of);
  define(module, "widened", detail::widened);
  define(module, "wide_normalized", detail::wide_normalized_of);
  define(module, "has_extreme_norm", detail::has_extreme_norm);
  define(module, "has_lost_norm", detail::has_lost_norm);
  define(module, "squared_distance", detail::squared_distance_of);
});

}  // namespace genkern::binding
