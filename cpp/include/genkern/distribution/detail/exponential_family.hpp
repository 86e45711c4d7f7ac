// Probability products and Kullback-Leibler divergences from the cumulant K. A record is
// (natural parameters, mean parameters, K).
#pragma once

#include "genkern/detail/log_gamma.hpp"
#include "genkern/engine/records.hpp"

namespace genkern::detail {

/// Bernoulli and multinomial parameters are the logarithms of all the probabilities, so that any
/// may be 0. Gamma parameters are every shape - 1, then every -rate.
enum class Family { bernoulli, multinomial, poisson, geometric, gamma, dirichlet };

/// NaN outside the family's domain. For the multinomial it is that of one trial.
template <class V>
V cumulant(Family family, const V* theta, Index count) {
  const auto positive_log_gamma = [](V v) { return v > 0 ? log_gamma(v) : splat<V>(not_a_number); };
  V sum{};
  V other = family == Family::multinomial ? splat<V>(-infinity) : V{};
  switch (family) {
    case Family::bernoulli:
      for (Index k = 0; k < count / 2; ++k) sum += log_add(theta[k], theta[count / 2 + k]);
      return sum;
    case Family::multinomial:
      for (Index k = 0; k < count; ++k) other = maximum(other, theta[k]);
      for (Index k = 0; k < count; ++k) sum += exp(theta[k] - other);
      return other > -infinity ? other + log(sum) : other;
    case Family::poisson:
      for (Index k = 0; k < count; ++k) sum += exp(theta[k]);
      return sum;
    case Family::geometric:
      for (Index k = 0; k < count; ++k) sum -= log(-expm1(theta[k]));
      return sum;
    case Family::gamma:
      for (Index k = 0; k < count / 2; ++k)
        sum += positive_log_gamma(theta[k] + 1) - (theta[k] + 1) * log(-theta[count / 2 + k]);
      return sum;
    case Family::dirichlet:
      for (Index k = 0; k < count; ++k) {
        sum += positive_log_gamma(theta[k] + 1);
        other += theta[k] + 1;
      }
      return sum - positive_log_gamma(other);
  }
  fail("unknown family");
}

/// K(rho theta + rho theta') - rho K - rho K'. That is the logarithm of the integral of (p q)^rho
/// if rho is 1/2 or the base measure is flat.
inline PairsPtr log_family_product(const RecordsPtr& x, const RecordsPtr& y, const Request& request,
                                   Family family, double rho) {
  require_positive("rho", rho);
  const Index count = x->cols() / 2;
  const RecordLayout layout{2 * count + 1, count, 8.0 * static_cast<double>(count)};
  return record_pairs(x, y, layout, request,
                      [=](const double* p, const Doubles* q, Doubles* theta, Worker&) {
                        for (Index k = 0; k < count; ++k) theta[k] = rho * (p[k] + q[k]);
                        return cumulant(family, theta, count) - rho * (p[2 * count] + q[2 * count]);
                      });
}

/// K' - K - (theta' - theta) eta, or with both directions (theta - theta') (eta - eta').
inline PairsPtr family_kullback_leibler(const RecordsPtr& x, const RecordsPtr& y,
                                        const Request& request, bool symmetric) {
  const Index count = x->cols() / 2;
  const RecordLayout layout{2 * count + 1, 0, static_cast<double>(count)};
  return record_pairs(
      x, y, layout, request, [=](const double* p, const Doubles* q, Doubles*, Worker&) {
        Doubles sum = symmetric ? Doubles{} : q[2 * count] - p[2 * count];
        for (Index k = 0; k < count; ++k) {
          const Doubles weight = p[count + k] - (symmetric ? q[count + k] : Doubles{});
          sum += weight != 0 ? weight * (p[k] - q[k]) : Doubles{};
        }
        return maximum(Doubles{}, sum);
      });
}

}  // namespace genkern::detail
