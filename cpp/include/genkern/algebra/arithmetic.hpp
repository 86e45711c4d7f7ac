// Sums, products and scalar functions of kernels and divergences.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "genkern/algebra/closure.hpp"
#include "genkern/algebra/maps.hpp"

namespace genkern {
namespace detail {

template <class T>
using IfPairwise =
    std::enable_if_t<std::is_same_v<decltype(std::declval<T>().guarantee()), Guarantee>>;

/// `map` applied to the values of `base`.
template <class Base, class Map>
struct Mapping {
  Base base;
  Guarantee proved;
  Map map;
  /// Given if the map is affine.
  std::optional<double> slope;

  Guarantee guarantee() const { return proved; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return map(base.pairs(x, y, request));
  }
};

template <class Base, class Map>
Mapping<Base, Map> mapping(const Base& base, Guarantee proved, Map map,
                           std::optional<double> slope = {}) {
  return {base, proved, std::move(map), slope};
}

template <class A, class B>
struct Combination {
  A first;
  B second;
  Guarantee proved;
  PairsPtr (*combine)(const PairsPtr&, const PairsPtr&);

  Guarantee guarantee() const { return proved; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return combine(first.pairs(x, y, request), second.pairs(x, y, request));
  }
};

template <class A, class B, class = IfPairwise<A>, class = IfPairwise<B>>
Combination<A, B> operator+(const A& a, const B& b) {
  return {a, b, closure::sum(a.guarantee(), b.guarantee()), sum_of};
}

template <class A, class B, class = IfPairwise<A>, class = IfPairwise<B>>
Combination<A, B> operator*(const A& a, const B& b) {
  return {a, b, closure::product(a.guarantee(), b.guarantee()), product_of};
}

template <class A, class = IfPairwise<A>>
auto operator*(double factor, const A& a) {
  require_nonnegative("factor", factor);
  return mapping(
      a, closure::scaled(a.guarantee(), factor),
      [=](const PairsPtr& v) { return affine_of(v, factor, 0); }, factor);
}

template <class A, class = IfPairwise<A>>
auto operator*(const A& a, double factor) {
  return factor * a;
}

template <class A, class = IfPairwise<A>>
auto operator+(const A& a, double constant) {
  if (!std::isfinite(constant)) fail("constant must be finite, got ", constant);
  return mapping(
      a, closure::shifted(a.guarantee(), constant),
      [=](const PairsPtr& v) { return affine_of(v, 1, constant); }, 1.0);
}

template <class A, class = IfPairwise<A>>
auto operator+(double constant, const A& a) {
  return a + constant;
}

template <class A, class = IfPairwise<A>>
auto operator-(const A& a) {
  return mapping(a, closure::negated(a.guarantee()),
                 [](const PairsPtr& v) { return affine_of(v, -1, 0); });
}

}  // namespace detail

using detail::operator+;
using detail::operator*;
using detail::operator-;

template <class A, class = detail::IfPairwise<A>>
auto pow(const A& a, double exponent) {
  detail::require_positive("exponent", exponent);
  return detail::mapping(a, detail::closure::power(a.guarantee(), exponent),
                         [=](const PairsPtr& v) { return detail::power_of(v, exponent); });
}

template <class Kernel, class = detail::IfPairwise<Kernel>>
auto exp(const Kernel& k) {
  return detail::mapping(k, detail::closure::exp(k.guarantee()),
                         [](const PairsPtr& v) { return detail::exp_of(v, 1); });
}

template <class Divergence, class = detail::IfPairwise<Divergence>>
auto log1p(const Divergence& psi) {
  return detail::mapping(psi, detail::closure::log1p(psi.guarantee()), detail::log1p_of);
}

template <class Kernel, class = detail::IfPairwise<Kernel>>
auto negative_log(const Kernel& k) {
  const Guarantee proved = detail::closure::negative_log(k.guarantee());
  return detail::mapping(k, proved, [=](const PairsPtr& v) {
    const PairsPtr values = detail::affine_of(detail::log_of(v), -1, 0);
    return proved.nonnegative ? detail::clamp_of(values, 0, detail::infinity) : values;
  });
}

/// coefficients[0] + coefficients[1] k + coefficients[2] k^2 + ...
template <class Kernel, class = detail::IfPairwise<Kernel>>
auto polynomial(const Kernel& k, const std::vector<double>& coefficients) {
  for (const double c : coefficients) detail::require_nonnegative("each coefficient", c);
  return detail::mapping(k, detail::closure::polynomial(k.guarantee()),
                         [=](const PairsPtr& v) { return detail::polynomial_of(v, coefficients); });
}

}  // namespace genkern
