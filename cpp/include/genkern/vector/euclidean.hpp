// Kernels of the inner product and of the Euclidean distance.
#pragma once

#include <cmath>

#include "genkern/algebra/defined_by.hpp"
#include "genkern/algebra/diagonal.hpp"
#include "genkern/histogram/probability_product.hpp"

namespace genkern {
namespace detail {

/// Far from the origin the split cancels, and the engine falls back on the differences.
struct SquaredEuclideanTerm : InnerProductSplitTerm {
  static constexpr double exact_cycles = 0.16;

  template <class P>
  GENKERN_INLINE auto exact(const P& p, const P& q) const {
    return (p[0] - q[0]) * (p[0] - q[0]);
  }
};

inline PairsPtr squared_euclidean(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(SquaredEuclideanTerm{}, x, y, request);
}

}  // namespace detail

/// |x - y|^2. Negative definite.
struct SquaredEuclidean {
  Guarantee guarantee() const { return detail::hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::squared_euclidean, x, y, detail::Domain::vector, request);
  }
};

/// <x, y>. Positive definite.
struct LinearKernel {
  Guarantee guarantee() const { return detail::positive_definite; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::power_product, x, y, detail::Domain::vector, request, 1.0);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    return SquaredEuclidean{}.pairs(x, y, request);
  }
};

/// (<x, y> + offset)^degree for offset >= 0. Positive definite.
struct PolynomialKernel {
  int degree = 2;
  double offset = 1;

  auto expression() const {
    detail::require_nonnegative("offset", offset);
    return pow(LinearKernel{} + offset, degree);
  }
  GENKERN_DEFINED_BY_EXPRESSION
};

/// exp(-|x - y|^2 / (2 sigma^2)). Infinitely divisible.
struct GaussianKernel {
  double sigma = 1;

  auto expression() const {
    detail::require_positive("sigma", sigma);
    return Exponential{SquaredEuclidean{}, 0.5 / (sigma * sigma)};
  }
  GENKERN_DEFINED_BY_EXPRESSION
};

/// exp(-t |x - y|^exponent). Infinitely divisible for 0 < exponent <= 2.
struct LaplaceKernel {
  double t = 1;
  double exponent = 1;

  auto expression() const { return Exponential{pow(SquaredEuclidean{}, exponent / 2), t}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

/// (4 pi t)^(-d / 2) exp(-|x - y|^2 / (4 t)) in d dimensions; `normalize` drops the first factor.
/// Infinitely divisible.
struct EuclideanHeatKernel {
  double t = 1;
  bool normalize = false;

  Guarantee guarantee() const { return detail::closure::heat(detail::hilbertian, normalize); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const Index dimension = normalize ? 0 : detail::columns_of(x);
    return detail::heat_of(SquaredEuclidean{}.pairs(x, y, request), t, dimension);
  }
};

/// The Gaussian kernel in the feature space of another kernel.
template <class Kernel>
auto gaussian_over(const Kernel& kernel, double sigma = 1) {
  detail::require_positive("sigma", sigma);
  return Exponential{squared_distance(kernel), 0.5 / (sigma * sigma)};
}

}  // namespace genkern
