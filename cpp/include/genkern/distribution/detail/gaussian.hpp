// Closed forms between Gaussians. A covariance is its diagonal, or if `full` its lower triangle.
#pragma once

#include <cmath>

#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/engine/records.hpp"

namespace genkern::detail {

/// Records are (mean, covariance, one more number). `finish(log det S, d' S^-1 d, x's, y's)` gets
/// S, the sum of the covariances, and d, the difference of the means.
template <class Finish>
PairsPtr covariance_sum_pairs(const RecordsPtr& x, const RecordsPtr& y, const Request& request,
                              Index d, bool full, Finish finish) {
  check_dimension(d);
  const Index size = full ? triangle(d) : d;
  const RecordLayout layout{
      d + size + 1, full ? Cholesky::scratch(d + 1) : 0,
      static_cast<double>(size) * (full ? static_cast<double>(d) / 10 + 2 : 4)};
  return record_pairs(x, y, layout, request,
                      [=](const double* p, const Doubles* q, Doubles* scratch, Worker& worker) {
                        Doubles log_determinant{};
                        Doubles form{};
                        if (full) {
                          const Cholesky sum(scratch, d + 1);
                          for (Index k = 0; k < size; ++k) scratch[k] = p[d + k] + q[d + k];
                          for (Index k = 0; k < d; ++k) sum.row(d)[k] = p[k] - q[k];
                          sum.row(d)[d] = Doubles{};
                          sum.factorize(worker);
                          log_determinant = sum.log_determinant({0, d});
                          form = sum.border_form();
                        }
                        for (Index k = 0; !full && k < d; ++k) {
                          const Doubles variance = p[d + k] + q[d + k];
                          log_determinant += log(variance);
                          form += (p[k] - q[k]) * (p[k] - q[k]) / variance;
                        }
                        return finish(log_determinant, form, p[d + size], q[d + size]);
                      });
}

/// log of the integral of (p q)^rho. The last number of a record is its log determinant.
inline PairsPtr log_gaussian_product(const RecordsPtr& x, const RecordsPtr& y,
                                     const Request& request, Index d, bool full, double rho) {
  require_positive("rho", rho);
  const double constant =
      0.5 * static_cast<double>(d) * ((1 - 2 * rho) * std::log(2 * pi) - std::log(rho));
  return covariance_sum_pairs(
      x, y, request, d, full, [=](Doubles both, Doubles form, double first, Doubles second) {
        return constant + 0.5 * ((1 - rho) * (first + second) - both - rho * form);
      });
}

/// log det(I + C / eta), or at eta = 0 log det C, for the covariance C of two measures' equal
/// mixture. Records hold half of each one's covariance plus eta.
inline PairsPtr log_generalized_variance(const RecordsPtr& x, const RecordsPtr& y,
                                         const Request& request, Index d, double eta) {
  const double unit = eta > 0 ? static_cast<double>(d) * std::log(eta) : 0;
  return covariance_sum_pairs(x, y, request, d, true,
                              [=](Doubles both, Doubles form, double, Doubles) {
                                return both + log1p(form * 0.25) - unit;
                              });
}

/// Records are (mean, covariance, precision, log determinant). It is written in differences, so
/// that equal Gaussians give exactly 0 wherever their mean lies.
inline PairsPtr gaussian_kullback_leibler(const RecordsPtr& x, const RecordsPtr& y,
                                          const Request& request, Index d, bool full,
                                          bool symmetric) {
  check_dimension(d);
  const Index size = full ? triangle(d) : d;
  const RecordLayout layout{d + 2 * size + 1, 0, static_cast<double>(size)};
  return record_pairs(x, y, layout, request,
                      [=](const double* p, const Doubles* q, Doubles*, Worker&) {
                        Doubles sum = symmetric ? Doubles{} : q[d + 2 * size] - p[d + 2 * size];
                        for (Index a = 0, k = d; a < d; ++a) {
                          for (Index b = full ? 0 : a; b <= a; ++b, ++k) {
                            const Doubles shift = (p[a] - q[a]) * (p[b] - q[b]);
                            const Doubles spread = p[k] - q[k];
                            const double back = symmetric ? p[size + k] : 0;
                            sum += (a == b ? 1.0 : 2.0) *
                                   ((q[size + k] + back) * shift + (q[size + k] - back) * spread);
                          }
                        }
                        return maximum(Doubles{}, 0.5 * sum);
                      });
}

}  // namespace genkern::detail
