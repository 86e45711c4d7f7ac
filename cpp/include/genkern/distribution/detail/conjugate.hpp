// Log marginal likelihoods of two samples pooled, under conjugate priors.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "genkern/algebra/elementwise.hpp"
#include "genkern/data/covariance.hpp"
#include "genkern/detail/log_gamma.hpp"
#include "genkern/distribution/detail/cholesky.hpp"
#include "genkern/engine/per_bin.hpp"
#include "genkern/engine/records.hpp"

namespace genkern::detail {

/// What pooling one bin's counts adds to their separate terms lgamma(alpha + count).
struct PooledCountTerm : OverlapTerm {
  static constexpr int planes = 2;
  static constexpr double cycles = 6;
  static constexpr bool allows_float32 = false;
  double alpha = 1;
  double log_gamma_alpha = 0;

  GENKERN_INLINE Bin<Doubles, 2> prepare(Doubles p) const { return {p, log_gamma(p + alpha)}; }
  GENKERN_INLINE Doubles cross(const Bin<Doubles, 2>& p, const Bin<Doubles, 2>& q) const {
    const Doubles gain = log_gamma(alpha + (p[0] + q[0])) + log_gamma_alpha - (p[1] + q[1]);
    return minimum(p[0], q[0]) > 0 ? gain : Doubles{};
  }
};

/// The same with one alpha for each bin, by merging the two rows.
inline PairsPtr pooled_counts_by_bin(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                     const std::vector<double>& alpha) {
  struct Entry {
    Index bin;
    double count, own;
  };
  const auto list = [&](const Rows& rows) {
    std::vector<std::vector<Entry>> lists(rows.size());
    for_each_sample(
        rows.size(), 50 * rows.nonzeros(), request.execution, [&](Index i, Worker& worker) {
          rows.for_each_nonzero(i, worker, [&](Index bin, double count) {
            lists[i].push_back(
                {bin, count, log_gamma(alpha[bin] + count) - log_gamma(alpha[bin]) / 2});
          });
        });
    return lists;
  };
  return pair_function(
      x->size(), y->size(), 2e3, request,
      [left = list(*x), right = list(*y), alpha](Index i, Index j, Worker& worker) {
        double sum = 0;
        for (auto a = left[i].begin(), b = right[j].begin();
             a != left[i].end() && b != right[j].end();) {
          const Index gap = a->bin - b->bin;
          if (gap == 0) sum += log_gamma(alpha[a->bin] + (a->count + b->count)) - (a->own + b->own);
          a += gap <= 0;
          b += gap >= 0;
        }
        worker.spend(static_cast<Index>(left[i].size()));
        return sum;
      });
}

/// lB(alpha + x + y) - lB(alpha), with one alpha for all bins or one for each.
inline PairsPtr log_dirichlet_multinomial(const RowsPtr& x, const RowsPtr& y,
                                          const Request& request,
                                          const std::vector<double>& alpha) {
  check_comparable(*x, *y);
  const bool shared = alpha.size() == 1;
  if (x->domain() != Domain::measure ||
      !(shared || static_cast<Index>(alpha.size()) == x->bins())) {
    fail("concentration has ", alpha.size(), " entries for ", x->bins(), " columns");
  }
  double total = 0;
  for (const double value : alpha) {
    require_positive("each concentration", value);
    total += value * (shared ? static_cast<double>(std::max<Index>(1, x->bins())) : 1);
  }
  const auto alone = [&](const Rows& rows) {
    std::vector<double> sums(rows.size());
    for_each_sample(rows.size(), 50 * rows.nonzeros(), request.execution,
                    [&](Index i, Worker& worker) {
                      rows.for_each_nonzero(i, worker, [&](Index bin, double count) {
                        const double prior = alpha[shared ? 0 : bin];
                        sums[i] += log_gamma(prior + count) - log_gamma(prior);
                      });
                    });
    return sums;
  };
  const PairsPtr pooled =
      shared ? per_bin_pairs(PooledCountTerm{{}, alpha[0], log_gamma(alpha[0])}, x, y, request)
             : pooled_counts_by_bin(x, y, request, alpha);
  const PairsPtr totals = outer(x->masses(), y->masses(), request, [=](Doubles n, Doubles m) {
    return log_gamma(splat<Doubles>(total)) - log_gamma(total + (n + m));
  });
  return sum_of(sum_of(pooled, totals), outer_sum(alone(*x), alone(*y), request));
}

/// Normal data with a known variance. Records are (count, mean - prior mean, sum of squares).
inline PairsPtr log_normal_evidence(const RecordsPtr& x, const RecordsPtr& y,
                                    const Request& request, Index d, double prior_variance,
                                    double noise_variance) {
  check_dimension(d);
  const double log_density = std::log(2 * pi * noise_variance);
  return record_pairs(
      x, y, {d + 2, 0, static_cast<double>(d + 10)}, request,
      [=](const double* p, const Doubles* q, Doubles*, Worker&) {
        const Doubles n = p[0] + q[0];
        Doubles apart{};
        Doubles total{};
        for (Index k = 1; k <= d; ++k) {
          apart += (p[k] - q[k]) * (p[k] - q[k]);
          total += (p[0] * p[k] + q[0] * q[k]) * (p[0] * p[k] + q[0] * q[k]);
        }
        const Doubles squares = p[d + 1] + q[d + 1] + apart * p[0] * q[0] / nonzero(n);
        const Doubles volume = n * log_density + log1p(n * (prior_variance / noise_variance));
        return -0.5 * (static_cast<double>(d) * volume + squares / noise_variance +
                       total / nonzero(n) / (noise_variance + n * prior_variance));
      });
}

/// Normal data under a normal-inverse-Wishart prior.
/// Records are (count, mean - prior mean, scatter + half of the scale matrix).
inline PairsPtr log_wishart_evidence(const RecordsPtr& x, const RecordsPtr& y,
                                     const Request& request, double kappa, double nu,
                                     const Eigen::MatrixXd& prior_scale) {
  const Index d = prior_scale.rows();
  check_dimension(d);
  if (prior_scale.cols() != d) fail("scale must be square");
  const auto size = static_cast<double>(d);
  double constant = nu / 2 * log_determinant_of(Factor(prior_scale), d);
  for (Index k = 0; k < d; ++k) constant -= log_gamma((nu - static_cast<double>(k)) / 2);
  const RecordLayout layout{1 + d + triangle(d), Cholesky::scratch(d) + 2 * d,
                            size * size * (size / 20 + 2)};
  return record_pairs(x, y, layout, request,
                      [=](const double* p, const Doubles* q, Doubles* scratch, Worker& worker) {
                        const Doubles n = p[0] + q[0];
                        Doubles* const gap = scratch + Cholesky::scratch(d);
                        Doubles* const mean = gap + d;
                        const Doubles between = p[0] * q[0] / nonzero(n);
                        const Doubles shrunk = kappa * n / (kappa + n);
                        Doubles sum = constant - size / 2 * (n * std::log(pi) + log1p(n / kappa));
                        for (Index a = 0, k = 0; a < d; ++a) {
                          gap[a] = p[1 + a] - q[1 + a];
                          mean[a] = (p[0] * p[1 + a] + q[0] * q[1 + a]) / nonzero(n);
                          for (Index b = 0; b <= a; ++b, ++k) {
                            scratch[k] = p[1 + d + k] + q[1 + d + k] + between * gap[a] * gap[b] +
                                         shrunk * mean[a] * mean[b];
                          }
                          sum += log_gamma((nu - static_cast<double>(a) + n) * 0.5);
                        }
                        const Cholesky scale(scratch, d);
                        scale.factorize(worker);
                        return sum - (nu + n) * 0.5 * scale.log_determinant({0, d});
                      });
}

}  // namespace genkern::detail
