// Kernels that are a product over the coordinates, computed as the exponential of a sum.
#pragma once

#include <cmath>

#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

/// The term for any function of two coordinates that is 0 at (0, 0) and never negative.
template <class Function>
struct CoordinateTerm : DistanceTerm {
  static constexpr int planes = 2;
  static constexpr double cycles = 4;
  static constexpr double exact_cycles = cycles;
  static constexpr bool split_dense = false;
  static constexpr bool allows_float32 = false;
  using Planes = Bin<Doubles, 2>;
  Function function;

  GENKERN_INLINE Planes prepare(Doubles p) const { return {p, function(p, Doubles{})}; }
  GENKERN_INLINE Doubles exact(const Planes& p, const Planes& q) const {
    return function(p[0], q[0]);
  }
  GENKERN_INLINE Doubles cross(const Planes& p, const Planes& q) const {
    return exact(p, q) - (p[1] + q[1]);
  }
  GENKERN_INLINE Doubles alone(const Planes& p) const { return p[1]; }
  GENKERN_INLINE Doubles magnitude(const Planes& p) const { return p[1]; }
};

template <class Function>
PairsPtr coordinate_sum(const RowsPtr& x, const RowsPtr& y, const Request& request,
                        Function function) {
  return per_bin_pairs(CoordinateTerm<Function>{{}, function}, x, y, request);
}

/// d log(1 + weight) minus the logarithm of the all-subsets kernel.
inline PairsPtr all_subsets_deficit(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                    double weight, double t) {
  require_nonnegative("weight", weight);
  require_nonnegative("t", t);
  return coordinate_sum(x, y, request, [=](Doubles p, Doubles q) {
    const Doubles exponent = -t * (p - q) * (p - q);
    return log1p(-weight * expm1(exponent) / (1 + weight * exp(exponent)));
  });
}

inline PairsPtr gamma_exponent(const RowsPtr& x, const RowsPtr& y, const Request& request,
                               double rate) {
  require_positive("rate", rate);
  return coordinate_sum(x, y, request, [=](Doubles p, Doubles q) { return log1p((p + q) / rate); });
}

inline PairsPtr levy_exponent(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return coordinate_sum(x, y, request, [](Doubles p, Doubles q) { return sqrt(p + q); });
}

}  // namespace detail

/// The product of 1 + weight exp(-t (x_i - y_i)^2). Positive definite.
struct AllSubsetsKernel {
  double weight = 1;
  double t = 1;

  Guarantee guarantee() const { return detail::feeling_unused_bins(detail::positive_valued); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    const PairsPtr deficit = on_rows(all_subsets_deficit, x, y, Domain::vector, request, weight, t);
    return exp_of(affine_of(deficit, -1, static_cast<double>(columns_of(x)) * std::log1p(weight)),
                  1);
  }
};

/// The product of (1 + (x_i + y_i) / rate)^-shape on nonnegative rows. Infinitely divisible.
struct GammaKernel {
  double shape = 1;
  double rate = 1;

  Guarantee guarantee() const { return {Definiteness::infinitely_divisible, true, true}; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("shape", shape);
    return exp_of(on_rows(gamma_exponent, x, y, Domain::measure, request, rate), -shape);
  }
};

/// exp(-t sum of sqrt(x_i + y_i)) on nonnegative rows. Infinitely divisible.
struct LevyKernel {
  double t = 1;

  Guarantee guarantee() const { return {Definiteness::infinitely_divisible, true, true}; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    using namespace detail;
    require_positive("t", t);
    return exp_of(on_rows(levy_exponent, x, y, Domain::measure, request), -t);
  }
};

}  // namespace genkern
