// Kernels and divergences that also need each sample's value against itself.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "genkern/algebra/arithmetic.hpp"
#include "genkern/detail/driver.hpp"

namespace genkern {
namespace detail {

/// All values, row after row.
inline std::vector<double> values_of(const PairsPtr& pairs, const Request& request) {
  const Shape shape = pairs->shape();
  std::vector<double> values(static_cast<std::size_t>(shape.rows * shape.cols));
  Execution quiet = request.execution;
  quiet.progress = nullptr;
  fill<double>(*pairs, {values.data(), shape.cols, 1}, {false, true}, quiet);
  return values;
}

template <class Kernel, class X>
std::vector<double> self_values(const Kernel& kernel, const X& x, const Request& request) {
  return values_of(kernel.pairs(x, x, Request{request.execution, true}), request);
}

inline void check_norms(const std::vector<double>& norms, const char* name) {
  for (std::size_t i = 0; i < norms.size(); ++i) {
    if (!(norms[i] >= 0 && std::isfinite(norms[i]))) {
      fail("sample ", i, " of ", name, " has k(x, x) = ", norms[i],
           ", so the kernel cannot be normalised; rescale the data or use another kernel");
    }
  }
}

/// k / sqrt(u[i] v[j]), or 0 where that is 0 / 0.
inline PairsPtr normalized_of(PairsPtr k, std::vector<double> u, std::vector<double> v,
                              const Request& request) {
  check_norms(u, "X");
  check_norms(v, "Y");
  const PairsPtr norms = outer(std::move(u), std::move(v), request,
                               [](Doubles a, Doubles b) { return a == b ? a : sqrt(a) * sqrt(b); });
  return combine(std::move(k), norms,
                 [](Doubles value, Doubles norm) { return norm > 0 ? value / norm : Doubles{}; });
}

/// The same in logarithms.
inline PairsPtr log_normalized_of(PairsPtr log_k, std::vector<double> u, std::vector<double> v,
                                  const Request& request) {
  return combine(
      std::move(log_k), outer_sum(std::move(u), std::move(v), request),
      [](Doubles value, Doubles norms) { return norms > -infinity ? value - 0.5 * norms : norms; });
}

/// `normalized_of` for any size of k, given the logarithms of the norms.
inline PairsPtr wide_normalized_of(const PairsPtr& k, std::vector<double> u, std::vector<double> v,
                                   const Request& request) {
  const PairsPtr logs = outer(std::move(u), std::move(v), request, [](Doubles a, Doubles b) {
    return a + b > -infinity ? -0.5 * (a + b) : a + b;
  });
  return widened(product_of(k, exp_of(logs, 1)), request);
}

inline bool is_extreme_norm(double norm, bool logs) {
  return logs ? !(std::abs(norm) < 680) : !(norm > 1e-295 && norm < 1e300);
}

/// Whether a norm, or with `logs` its logarithm, may have lost digits to its size. Negative norms
/// are refused whatever their size.
inline bool has_extreme_norm(const std::vector<double>& norms, bool logs) {
  bool found = false;
  for (const double norm : norms) {
    if (!logs && norm < 0) return false;
    found = found || is_extreme_norm(norm, logs);
  }
  return found;
}

/// Whether one has lost them, judged by their widened logarithms. A true 0 has not.
inline bool has_lost_norm(const std::vector<double>& norms, const std::vector<double>& wide_logs,
                          bool logs) {
  if (norms.size() != wide_logs.size()) fail("every norm needs a logarithm");
  for (std::size_t i = 0; i < norms.size(); ++i) {
    if (!is_extreme_norm(norms[i], logs) || !std::isfinite(wide_logs[i])) continue;
    if (!logs || std::abs(norms[i] - wide_logs[i]) > 1e-14 * std::abs(wide_logs[i])) return true;
  }
  return false;
}

/// Normalises `raw`, given each side's values against itself.
inline PairsPtr normalized_by(const PairsPtr& raw, const PairsPtr& x_own, const PairsPtr& y_own,
                              const Request& request) {
  const bool logs = raw->logarithm() != nullptr;
  const auto wide_logs = [&](const PairsPtr& own) {
    return values_of(widened(log_of(own), request), request);
  };
  const auto loses = [&](const std::vector<double>& norms, const PairsPtr& own) {
    return has_extreme_norm(norms, logs) && has_lost_norm(norms, wide_logs(own), logs);
  };
  const auto u = values_of(logs ? log_of(x_own) : x_own, request);
  const auto v = values_of(logs ? log_of(y_own) : y_own, request);
  if (loses(u, x_own) || loses(v, y_own)) {
    return wide_normalized_of(raw, wide_logs(x_own), wide_logs(y_own), request);
  }
  if (!logs) return normalized_of(raw, u, v, request);
  return exp_of(log_normalized_of(raw->logarithm(), u, v, request), 1);
}

/// u[i] + v[j] - 2 k. What is within rounding of 0 is 0, so that equal samples give 0.
inline PairsPtr squared_distance_of(PairsPtr k, std::vector<double> u, std::vector<double> v,
                                    const Request& request) {
  return combine(std::move(k), outer_sum(std::move(u), std::move(v), request),
                 [](Doubles value, Doubles norms) {
                   const Doubles distance = norms - 2 * value;
                   return abs(distance) < 0x1p-50 * abs(norms) ? Doubles{} : distance;
                 });
}

/// k(x, x) + k(y, y) - 2 k(x, y), for a kernel that has no formula of its own.
template <class Kernel, class X, class Y>
PairsPtr distances_from_values(const Kernel& k, const X& x, const Y& y, const Request& request) {
  const PairsPtr values = k.pairs(x, y, request);
  if (values->logarithm() && k.guarantee().diagonal == Diagonal::one)
    return affine_of(expm1_of(values->logarithm(), 1), -2, 0);
  return squared_distance_of(values, self_values(k, x, request), self_values(k, y, request),
                             request);
}

template <class Kernel, class X, class Y, class = void>
inline constexpr bool has_distances = false;
template <class Kernel, class X, class Y>
inline constexpr bool
    has_distances<Kernel, X, Y,
                  std::void_t<decltype(std::declval<const Kernel&>().distances(
                      Induced{}, std::declval<const X&>(), std::declval<const Y&>(), Request{}))>> =
        true;

template <class Kernel, class X, class Y>
PairsPtr distances_of(const Kernel& k, const X& x, const Y& y, const Request& request) {
  if constexpr (has_distances<Kernel, X, Y>) {
    return k.distances(Induced{}, x, y, request);
  } else {
    return distances_from_values(k, x, y, request);
  }
}

template <class Base, class Map, class X, class Y>
PairsPtr distances_of(const Mapping<Base, Map>& k, const X& x, const Y& y, const Request& request) {
  if (!k.slope) return distances_from_values(k, x, y, request);
  return affine_of(distances_of(k.base, x, y, request), *k.slope, 0);
}

template <class A, class B, class X, class Y>
PairsPtr distances_of(const Combination<A, B>& k, const X& x, const Y& y, const Request& request) {
  if (k.combine != sum_of) return distances_from_values(k, x, y, request);
  return sum_of(distances_of(k.first, x, y, request), distances_of(k.second, x, y, request));
}

template <class Kernel>
struct SquaredDistance {
  Kernel kernel;

  Guarantee guarantee() const { return closure::squared_distance(kernel.guarantee()); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const PairsPtr values = distances_of(kernel, x, y, request);
    return guarantee().nonnegative ? clamp_of(values, 0, infinity) : values;
  }
};

}  // namespace detail

/// k(x, y) / sqrt(k(x, x) k(y, y)), or 0 where either norm is 0.
template <class Kernel>
struct Normalized {
  Kernel kernel;

  Guarantee guarantee() const { return detail::closure::normalized(kernel.guarantee()); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const Request matched{request.execution, true};
    const PairsPtr raw = kernel.pairs(x, y, request);
    const PairsPtr x_own = kernel.pairs(x, x, matched);
    return detail::normalized_by(raw, x_own, kernel.pairs(y, y, matched), request);
  }
};

template <class Kernel>
Normalized(Kernel) -> Normalized<Kernel>;

/// k(x, x) + k(y, y) - 2 k(x, y)
template <class Kernel>
detail::SquaredDistance<Kernel> squared_distance(const Kernel& kernel) {
  return {kernel};
}

/// The Hilbertian metric sqrt(psi(x, y) - psi(x, x) / 2 - psi(y, y) / 2).
template <class Divergence>
auto metric(const Divergence& psi) {
  if (!psi.guarantee().negative()) {
    detail::fail("only a negative definite divergence has a Hilbertian metric");
  }
  return pow(0.5 * squared_distance(-psi), 0.5);
}

}  // namespace genkern
