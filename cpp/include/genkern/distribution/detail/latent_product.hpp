// Sums over the hidden states of two mixtures or two HMMs, of their joint terms to the power rho.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/data/sequences.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/distribution/detail/groups.hpp"
#include "genkern/engine/pair_function.hpp"

namespace genkern::detail {

/// Weights and transitions, already raised to rho, and their logarithms. A mixture is one step.
struct LatentModels {
  Groups groups;
  std::vector<double> log_starts;
  std::vector<RowMatrix> transitions;
  std::vector<RowMatrix> log_transitions;
};

using LatentModelsPtr = std::shared_ptr<const LatentModels>;

inline LatentModelsPtr latent_models(const std::vector<Index>& offsets,
                                     const std::vector<double>& starts,
                                     const std::vector<RowMatrix>& transitions, double rho) {
  require_positive("rho", rho);
  LatentModels models{{offsets, static_cast<Index>(starts.size())}, {}, {}, {}};
  for (const double start : starts) models.log_starts.push_back(rho * std::log(start));
  if (!transitions.empty() && static_cast<Index>(transitions.size()) != models.groups.size())
    fail("a model has no transitions");
  for (Index i = 0; i < models.groups.size(); ++i) {
    const Index states = models.groups.parts(i).size();
    if (states == 0) fail("model ", i, " has no states");
    if (transitions.empty()) continue;
    if (transitions[i].rows() != states || transitions[i].cols() != states)
      fail("model ", i, " has transitions of the wrong shape");
    models.transitions.emplace_back(
        transitions[i].unaryExpr([=](double p) { return std::pow(p, rho); }));
    models.log_transitions.emplace_back(
        transitions[i].unaryExpr([=](double p) { return rho * std::log(p); }));
  }
  return std::make_shared<LatentModels>(std::move(models));
}

/// Takes the largest of some logarithms out, exponentiates the rest, and returns it.
inline double exponentiate(RowMatrix& values) {
  const double largest = values.maxCoeff();
  const double shift = largest > -infinity ? largest : 0;
  values = values.unaryExpr(
      [=](double v) { return v > -infinity ? std::exp((std::max)(v - shift, -400.0)) : 0; });
  return largest;
}

inline bool has_tiny(const RowMatrix& values, double tiny) {
  return (values.array() > 0 && values.array() < tiny).any();
}

/// The scaled recursion; NaN as soon as a term could underflow.
inline double scaled_latent_sum(RowMatrix forward, RowMatrix emission, const RowMatrix& a,
                                const RowMatrix& b, Index steps, Worker& worker) {
  double total = exponentiate(forward);
  const double emission_scale = exponentiate(emission);
  if (has_tiny(emission, 1e-80) || has_tiny(a, 1e-40) || has_tiny(b, 1e-40)) return not_a_number;
  RowMatrix half(forward.rows(), forward.cols());
  for (Index t = 1; t < steps; ++t) {
    if (has_tiny(forward, 1e-140)) return not_a_number;
    half = forward.lazyProduct(b);
    forward = a.transpose().lazyProduct(half).cwiseProduct(emission);
    const double scale = forward.maxCoeff();
    if (scale == 0) return -infinity;
    forward /= scale;
    total += std::log(scale) + emission_scale;
    worker.spend(forward.size() * forward.rows());
  }
  return total + std::log(forward.sum());
}

/// log(exp(a)' exp(b))
inline RowMatrix log_transposed_product(const RowMatrix& a, const RowMatrix& b) {
  RowMatrix product = RowMatrix::Constant(a.cols(), b.cols(), -infinity);
  for (Index k = 0; k < a.rows(); ++k) {
    for (Index i = 0; i < a.cols(); ++i) {
      for (Index j = 0; j < b.cols() && a(k, i) > -infinity; ++j)
        product(i, j) = log_add(product(i, j), a(k, i) + b(k, j));
    }
  }
  return product;
}

/// `states` holds the log kernel between every two states' emissions.
inline PairsPtr log_latent_product(const PairsPtr& states, const LatentModelsPtr& x,
                                   const LatentModelsPtr& y, const Request& request, Index steps) {
  grouped_shape(*states, x->groups, y->groups, request);
  const auto lacks_transitions = [](const LatentModels& models) {
    return models.groups.size() > 0 && models.transitions.empty();
  };
  if (steps < 1 || (steps > 1 && (lacks_transitions(*x) || lacks_transitions(*y))))
    fail("cannot take ", steps, " steps");
  const double cycles =
      x->groups.mean_size() * y->groups.mean_size() * (200 + 20 * static_cast<double>(steps));
  return pair_function(
      x->groups.size(), y->groups.size(), cycles, request, [=](Index i, Index j, Worker& worker) {
        const Range left = x->groups.parts(i);
        const Range right = y->groups.parts(j);
        RowMatrix emission(left.size(), right.size());
        states->compute(left, right, emission.data(), worker);
        RowMatrix forward = emission;
        for (Index a = 0; a < left.size(); ++a) {
          for (Index b = 0; b < right.size(); ++b)
            forward(a, b) += x->log_starts[left.begin + a] + y->log_starts[right.begin + b];
        }
        if (steps > 1) {
          const double scaled = scaled_latent_sum(forward, emission, x->transitions[i],
                                                  y->transitions[j], steps, worker);
          if (!std::isnan(scaled)) return scaled;
        }
        for (Index t = 1; t < steps; ++t) {
          forward = log_transposed_product(log_transposed_product(forward, x->log_transitions[i]),
                                           y->log_transitions[j]) +
                    emission;
          worker.spend(50 * forward.size() * forward.rows());
        }
        const double largest = exponentiate(forward);
        return largest + std::log(forward.sum());
      });
}

}  // namespace genkern::detail
