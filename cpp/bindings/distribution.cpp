#include <pybind11/eigen.h>

#include "binding.hpp"
#include "genkern/distribution/detail/between_models.hpp"
#include "genkern/distribution/detail/conjugate.hpp"
#include "genkern/distribution/detail/latent_product.hpp"
#include "genkern/distribution/generalized_variance.hpp"
#include "genkern/distribution/mean_embedding.hpp"

namespace genkern::binding {
namespace {

using detail::Family;

double cumulant(Family family, const std::vector<double>& theta) {
  return detail::cumulant(family, theta.data(), static_cast<Index>(theta.size()));
}

PairsPtr outer_product(const std::vector<double>& u, const std::vector<double>& v,
                       const Request& request) {
  return detail::outer(u, v, request, [](detail::Doubles a, detail::Doubles b) { return a * b; });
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
  define_class<Handle<detail::Distributions>>(module, "Distributions");
  define_class<Handle<detail::Powers>>(module, "Powers");
  define_class<Handle<detail::ScaledSets>>(module, "ScaledSets");
  define_class<Handle<detail::LatentModels>>(module, "LatentModels");
  define(module, "cumulant", cumulant);
  define(module, "is_singular", detail::is_singular);
  define(module, "gaussian_records", detail::gaussian_records);
  define(module, "family_records", detail::family_records);
  define(module, "powers_of", detail::powers_of);
  define(module, "log_product", detail::log_product);
  define(module, "distribution_divergence", detail::distribution_divergence);
  define(module, "distribution_divergence_guarantee", detail::distribution_divergence_guarantee);
  define(module, "variance_records", detail::variance_records);
  define(module, "log_generalized_variance", detail::log_generalized_variance);
  define(module, "generalized_variance_guarantee", detail::generalized_variance_guarantee);
  define(module, "evidence_records", detail::evidence_records);
  define(module, "log_dirichlet_multinomial", detail::log_dirichlet_multinomial);
  define(module, "log_normal_evidence", detail::log_normal_evidence);
  define(module, "log_wishart_evidence", detail::log_wishart_evidence);
  define(module, "outer_product", outer_product);
  define(module, "scaled_sets", detail::scaled_sets);
  define(module, "pooled_log_determinant", detail::pooled_log_determinant);
  define(module, "latent_models", detail::latent_models);
  define(module, "log_latent_product", detail::log_latent_product);
  define_class<Handle<detail::SetShares>>(module, "SetShares");
  define(module, "set_shares", detail::set_shares);
  define(module, "set_means", detail::set_means);
  define(module, "set_distances", detail::set_distances);
  define(module, "set_mean_guarantee", detail::set_mean_guarantee);
});

}  // namespace
}  // namespace genkern::binding
