// Probability product kernels (Jebara, Kondor and Howard 2004).
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/distribution/detail/between_models.hpp"
#include "genkern/distribution/detail/latent_product.hpp"
#include "genkern/distribution/detail/model_lists.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern {
namespace detail {

template <class Model>
inline constexpr bool is_latent =
    std::is_same_v<Model, GaussianMixture> || std::is_same_v<Model, HiddenMarkovModel::Ptr>;

/// The states of mixtures or HMMs, end to end. Each emits a Gaussian or letters.
struct States {
  template <class Model>
  explicit States(const std::vector<Model>& models) {
    for (const Model& model : models) {
      add(model);
      offsets.push_back(static_cast<Index>(starts.size()));
    }
  }

  std::vector<Index> offsets{0};
  std::vector<double> starts;
  std::vector<RowMatrix> transitions;
  std::vector<Gaussian> gaussians;
  std::vector<Multinomial> letters;

 private:
  void add(const GaussianMixture& mixture) {
    const RowMatrix shares = mixture_shares(mixture.weights, mixture.components.size());
    starts.insert(starts.end(), shares.data(), shares.data() + shares.size());
    gaussians.insert(gaussians.end(), mixture.components.begin(), mixture.components.end());
  }

  void add(const HiddenMarkovModel::Ptr& model) {
    require_present(model);
    transitions.push_back(model->chain().transition);
    const std::vector<RowMatrix> emitted = model->emissions().parameters();
    const Index d = emitted[0].cols();
    for (Index s = 0; s < model->states(); ++s) {
      starts.push_back(model->chain().start(0, s));
      const double* const first = &emitted[0](s, 0);
      if (emitted.size() == 1) {
        letters.push_back({{first, first + d}});
      } else {
        gaussians.push_back({emitted[0].row(s), emitted[1].row(s).reshaped(d, Eigen::AutoSize)});
      }
    }
  }
};

template <class Model>
std::pair<PowersPtr, PowersPtr> powers_of_both(const std::vector<Model>& x,
                                               const std::vector<Model>& y, double rho,
                                               const char* noun, const Request& request) {
  const auto [left, right] = distributions_of(x, y, false, noun, request);
  return for_both(left, right, [&](const DistributionsPtr& side, const char*) {
    return powers_of(side, rho, request);
  });
}

inline PairsPtr latent_product(const States& x, const States& y, double rho, Index steps,
                               bool normalize, const Request& request) {
  if (steps < 1) fail("HMMs are compared over some steps; give a positive length");
  const bool letters = !x.letters.empty() || !y.letters.empty();
  if (letters && !(x.gaussians.empty() && y.gaussians.empty()))
    fail("some models emit symbols and others frames; fit all alike");
  const char* const noun = "counting across the models, state";
  const auto emitted = letters ? powers_of_both(x.letters, y.letters, rho, noun, request)
                               : powers_of_both(x.gaussians, y.gaussians, rho, noun, request);
  const auto models = for_both(x, y, [&](const States& side, const char*) {
    return latent_models(side.offsets, side.starts, side.transitions, rho);
  });
  using Side = std::pair<PowersPtr, LatentModelsPtr>;
  const auto logs = [&](const Side& a, const Side& b, const Request& part) {
    const PairsPtr states = log_product(a.first, b.first, {part.execution, false});
    return log_latent_product(states, a.second, b.second, part, steps);
  };
  const Side left{emitted.first, models.first};
  const Side right{emitted.second, models.second};
  return from_logs(logs, left, &x == &y ? left : right, normalize, request);
}

/// The integral of (p q)^rho, or its latent form.
template <class Model>
PairsPtr model_product(const std::vector<Model>& x, const std::vector<Model>& y, double rho,
                       Index length, bool normalize, const Request& request) {
  if constexpr (is_latent<Model>) {
    const Index steps = std::is_same_v<Model, GaussianMixture> ? 1 : length;
    const States left(x);
    if (&x == &y) return latent_product(left, left, rho, steps, normalize, request);
    return latent_product(left, States(y), rho, steps, normalize, request);
  } else {
    const auto [left, right] = powers_of_both(x, y, rho, "sample", request);
    return from_logs(log_product, left, right, normalize, request);
  }
}

}  // namespace detail

/// The integral of (p q)^rho between the distributions of models.hpp, or between HMMs over `length`
/// steps. Mixtures and HMMs have a closed form only at rho = 1. Positive definite.
struct DistributionProductKernel {
  double rho = 0.5;
  Index length = 0;
  bool normalize = false;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class Model>
  PairsPtr pairs(const std::vector<Model>& x, const std::vector<Model>& y,
                 const Request& request) const {
    if (detail::is_latent<Model> && rho != 1) {
      detail::fail("between mixtures or HMMs the integral has a closed form only at rho = 1; use ",
                   "that, or LatentProductKernel");
    }
    return detail::model_product(x, y, rho, length, normalize, request);
  }
};

/// The same for mixtures and HMMs with each hidden state's term raised to rho. Positive definite.
struct LatentProductKernel {
  double rho = 0.5;
  Index length = 0;
  bool normalize = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class Model>
  PairsPtr pairs(const std::vector<Model>& x, const std::vector<Model>& y,
                 const Request& request) const {
    return detail::model_product(x, y, rho, length, normalize, request);
  }
};

}  // namespace genkern
