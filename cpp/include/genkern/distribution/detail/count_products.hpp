// Sums of (p q)^rho for the two families whose base measure has factorials, so that the cumulant
// gives them only at rho = 1/2. Records are those of exponential_family.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/distribution/detail/exponential_family.hpp"
#include "genkern/engine/pair_function.hpp"

namespace genkern::detail {

/// log of the sum over n of exp(n slope) / n!^power, outward from its largest term.
inline double log_factorial_series(double slope, double power, Worker& worker) {
  if (slope == -infinity) return 0;
  const double mode = std::floor(std::exp(slope / power));
  if (!(mode <= 1e12)) fail("a Poisson rate above 1e12 needs rho = 1/2");
  if (std::sqrt(90 * mode / power) + 45 / power > 1e8) {
    fail("the series between these Poisson distributions has over 1e8 terms; raise rho");
  }
  double sum = 1;
  for (const double step : {1.0, -1.0}) {
    double term = 0;
    for (double n = mode; term > -45 && n + step >= 0; n += step) {
      term += step * (slope - power * std::log((std::max)(n, n + step)));
      sum += std::exp(term);
      worker.spend(20);
    }
  }
  return mode * slope - power * log_gamma(mode + 1) + std::log(sum);
}

inline PairsPtr log_poisson_product(const RecordsPtr& x, const RecordsPtr& y,
                                    const Request& request, double rho) {
  require_positive("rho", rho);
  if (x->cols() != y->cols() || x->cols() % 2 == 0) fail("X and Y have different dimensions");
  const Index d = x->cols() / 2;
  return pair_function(x->rows(), y->rows(), 2e3 * static_cast<double>(d), request,
                       [=](Index i, Index j, Worker& worker) {
                         double sum = -rho * ((*x)(i, 2 * d) + (*y)(j, 2 * d));
                         for (Index k = 0; k < d; ++k)
                           sum += log_factorial_series(rho * ((*x)(i, k) + (*y)(j, k)), 2 * rho,
                                                       worker);
                         return sum;
                       });
}

inline constexpr Index most_convolved_trials = 2000;

/// Convolves the bins one by one, in O(bins trials^2).
inline PairsPtr log_multinomial_product(const RecordsPtr& x, const RecordsPtr& y,
                                        const Request& request, double rho, Index trials) {
  require_positive("rho", rho);
  if (x->cols() != y->cols()) fail("X and Y have different numbers of bins");
  if (trials < 1 || trials > most_convolved_trials) {
    fail("multinomials of more than ", most_convolved_trials, " trials need rho = 1/2, got ",
         trials, " trials");
  }
  std::vector<double> factorials;
  for (Index n = 0; n <= trials; ++n)
    factorials.push_back(2 * rho * log_gamma(static_cast<double>(n + 1)));
  const auto cycles = static_cast<double>(10 * x->cols() * trials * trials);
  return pair_function(
      x->rows(), y->rows(), cycles, request, [=](Index i, Index j, Worker& worker) {
        std::vector<double> sums(trials + 1, -infinity);  // by the number of trials used so far
        sums[0] = 0;
        for (Index k = 0; k < x->cols() / 2; ++k) {
          const double slope = rho * ((*x)(i, k) + (*y)(j, k));
          for (Index n = trials; n > 0 && slope > -infinity; --n) {
            for (Index here = 1; here <= n; ++here) {
              sums[n] = log_add(
                  sums[n], sums[n - here] + static_cast<double>(here) * slope - factorials[here]);
            }
            worker.spend(20 * n);
          }
        }
        return sums[trials] + factorials[trials];
      });
}

}  // namespace genkern::detail
