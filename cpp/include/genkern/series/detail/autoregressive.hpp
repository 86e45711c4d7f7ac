#pragma once

#include <cmath>

#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/engine/records.hpp"

namespace genkern::detail {

/// (1 - alpha) log det(I + X'X) + alpha log det(I + Z'Z). A record is its share of I + Z'Z, whose
/// first `lags` rows are those of X, so that one factorisation gives both.
inline PairsPtr autoregressive_exponent(const RecordsPtr& x, const RecordsPtr& y,
                                        const Request& request, Index lags, Index d, double alpha) {
  check_dimension(d);
  check_dimension(lags);
  const Index n = lags + d;
  const RecordLayout layout{triangle(n), Cholesky::scratch(n),
                            std::pow(static_cast<double>(n), 3) / 20};
  return record_pairs(x, y, layout, request,
                      [=](const double* p, const Doubles* q, Doubles* scratch, Worker& worker) {
                        for (Index k = 0; k < triangle(n); ++k) scratch[k] = p[k] + q[k];
                        const Cholesky sum(scratch, n);
                        sum.factorize(worker);
                        return sum.log_determinant({0, lags}) +
                               alpha * sum.log_determinant({lags, n});
                      });
}

}  // namespace genkern::detail
