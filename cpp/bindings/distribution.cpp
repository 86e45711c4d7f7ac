#include <pybind11/eigen.h>

#include "binding.hpp"
#include "genkern/distribution/detail/conjugate.hpp"
#include "genkern/distribution/detail/count_products.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/latent_product.hpp"
#include "genkern/distribution/detail/pooled_determinant.hpp"

namespace genkern::binding {
namespace {

using detail::Family;

detail::RecordsPtr records(const RowMatrix& rows) {
  // An array without rows can claim any width.
  if (rows.cols() > (Index{1} << 36)) detail::fail("a distribution has too many parameters");
  return std::make_shared<RowMatrix>(rows);
}

double cumulant(Family family, const std::vector<double>& theta) {
  return detail::cumulant(family, theta.data(), static_cast<Index>(theta.size()));
}

const Bindings distribution_bindings([](py::module_& module) {
  py::enum_<Family>(module, "Family", py::module_local())
      .value("bernoulli", Family::bernoulli)
      .value("multinomial", Family::multinomial)
      .value("poisson", Family::poisson)
      .value("geometric", Family::geometric)
      .value("gamma", Family::gamma)
      .value("dirichlet", Family::dirichlet);
  define_class<Handle<RowMatrix>>(module, "Records");
  define_class<Handle<detail::ScaledSets>>(module, "ScaledSets");
  define_class<Handle<detail::LatentModels>>(module, "LatentModels");
  module.attr("largest_pooled_set") = detail::largest_pooled_set;
  define(module, "records", records);
  define(module, "cumulant", cumulant);
  define(module, "log_gaussian_product", detail::log_gaussian_product);
  define(module, "log_generalized_variance", detail::log_generalized_variance);
  define(module, "gaussian_kullback_leibler", detail::gaussian_kullback_leibler);
  define(module, "log_family_product", detail::log_family_product);
  define(module, "family_kullback_leibler", detail::family_kullback_leibler);
  define(module, "log_poisson_product", detail::log_poisson_product);
  define(module, "log_multinomial_product", detail::log_multinomial_product);
  define(module, "log_dirichlet_multinomial", detail::log_dirichlet_multinomial);
  define(module, "log_normal_evidence", detail::log_normal_evidence);
  define(module, "log_wishart_evidence", detail::log_wishart_evidence);
  define(module, "scaled_sets", detail::scaled_sets);
  define(module, "pooled_log_determinant", detail::pooled_log_determinant);
  define(module, "latent_models", detail::latent_models);
  define(module, "log_latent_product", detail::log_latent_product);
});

}  // namespace
}  // namespace genkern::binding
