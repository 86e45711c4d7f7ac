// Probability product kernels (Jebara, Kondor and Howard 2004).
#pragma once

#include <type_traits>
#include <vector>

#include "genkern/algebra/from_logs.hpp"
#include "genkern/distribution/detail/count_products.hpp"
#include "genkern/distribution/detail/gaussian.hpp"
#include "genkern/distribution/detail/latent_product.hpp"
#include "genkern/distribution/detail/model_records.hpp"
#include "genkern/histogram/detail/log_inner_product.hpp"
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

/// The logarithm of the integral of (p q)^rho, or of its latent form.
struct LogProduct {
  double rho;
  Index length;
  const char* noun = "sample";

  PairsPtr operator()(const std::vector<Gaussian>& x, const std::vector<Gaussian>& y,
                      const Request& request) const {
    const GaussianRecords both(x, y, false, noun);
    return log_gaussian_product(both.x, both.y, request, both.d, both.full, rho);
  }

  template <class Model>
  PairsPtr operator()(const std::vector<Model>& x, const std::vector<Model>& y,
                      const Request& request) const {
    require_positive("rho", rho);
    if constexpr (is_latent<Model>) {
      return over_states(States(x), States(y), std::is_same_v<Model, GaussianMixture> ? 1 : length,
                         request);
    } else {
      return in_family(FamilyRecords(x, y, noun), request);
    }
  }

 private:
  PairsPtr in_family(const FamilyRecords& both, const Request& request) const {
    const Family family = both.first.family;
    const Index trials = both.first.trials;
    const auto scaled = [](const RecordsPtr& side, double factor) -> RowMatrix {
      return factor * side->leftCols(side->cols() / 2);
    };
    if (family == Family::multinomial && (rho == 0.5 || trials == 1)) {
      const PairsPtr one_trial =
          log_inner_product(log_features(scaled(both.x, rho), request),
                            log_features(scaled(both.y, rho), request), request);
      return affine_of(one_trial, static_cast<double>(trials), 0);
    }
    if (family == Family::multinomial)
      return log_multinomial_product(both.x, both.y, request, rho, trials);
    if (family == Family::poisson && rho != 0.5)
      return log_poisson_product(both.x, both.y, request, rho);
    // The domain is convex, so pairs converge if each does with itself.
    for (const RowMatrix& theta : {scaled(both.x, 2 * rho), scaled(both.y, 2 * rho)}) {
      for (Index i = 0; i < theta.rows(); ++i) {
        if (std::isnan(cumulant(family, &theta(i, 0), theta.cols())))
          fail("the integral diverges for sample ", i, "; lower rho");
      }
    }
    return log_family_product(both.x, both.y, request, family, rho);
  }

  PairsPtr over_states(const States& x, const States& y, Index steps,
                       const Request& request) const {
    if (steps < 1) fail("HMMs are compared over some steps; give a positive length");
    const bool letters = !x.letters.empty() || !y.letters.empty();
    if (letters && !(x.gaussians.empty() && y.gaussians.empty()))
      fail("some models emit symbols and others frames; fit all alike");
    const Request all{request.execution, false};
    const auto models = [&](const States& side) {
      return latent_models(side.offsets, side.starts, side.transitions, rho);
    };
    const LogProduct emitted{rho, 0, "counting across the models, state"};
    return log_latent_product(
        letters ? emitted(x.letters, y.letters, all) : emitted(x.gaussians, y.gaussians, all),
        models(x), models(y), request, steps);
  }
};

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
    return detail::from_logs(detail::LogProduct{rho, length}, x, y, normalize, request);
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
    return detail::from_logs(detail::LogProduct{rho, length}, x, y, normalize, request);
  }
};

}  // namespace genkern
