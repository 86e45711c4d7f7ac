// The closure rules (Berg, Christensen and Ressel 1984; Schoenberg 1938). Python calls these too.
#pragma once

#include <cmath>

#include "genkern/definiteness.hpp"

namespace genkern::detail::closure {

using D = Definiteness;

constexpr Diagonal kept(bool condition, Diagonal diagonal) {
  return condition ? diagonal : Diagonal::unknown;
}

/// `result`, for a function of the values of `base`.
constexpr Guarantee over(Guarantee base, Guarantee result) {
  return feeling_unused_bins(result, base.feels_unused_bins);
}

inline Guarantee sum(Guarantee a, Guarantee b) {
  const D claim = a.positive() && b.positive() ? D::positive
                  : a.conditionally_positive() && b.conditionally_positive()
                      ? D::conditionally_positive
                      : proved(a.negative() && b.negative(), D::negative);
  return {claim,
          a.symmetric && b.symmetric,
          a.nonnegative && b.nonnegative,
          kept(a.diagonal == Diagonal::zero && b.diagonal == Diagonal::zero, Diagonal::zero),
          a.unbounded || b.unbounded,
          a.feels_unused_bins || b.feels_unused_bins};
}

inline Guarantee product(Guarantee a, Guarantee b) {
  const D claim = a.divisible() && b.divisible()
                      ? D::infinitely_divisible
                      : proved(a.positive() && b.positive(), D::positive);
  return {claim,
          a.symmetric && b.symmetric,
          a.nonnegative && b.nonnegative,
          kept(a.diagonal == b.diagonal, a.diagonal),
          a.unbounded || b.unbounded,
          a.feels_unused_bins || b.feels_unused_bins};
}

/// factor >= 0
inline Guarantee scaled(Guarantee g, double factor) {
  if (factor == 0 && g.divisible()) g.definiteness = D::positive;
  g.diagonal = kept(factor == 1 || g.diagonal == Diagonal::zero, g.diagonal);
  return g;
}

inline Guarantee shifted(Guarantee g, double constant) {
  if (constant == 0) return g;
  if (g.positive()) g.definiteness = constant > 0 ? D::positive : D::conditionally_positive;
  g.nonnegative = g.nonnegative && constant > 0;
  g.diagonal = Diagonal::unknown;
  return g;
}

inline Guarantee negated(Guarantee g) {
  const D claim =
      g.negative() ? D::conditionally_positive : proved(g.conditionally_positive(), D::negative);
  return {claim,       g.symmetric,        false, kept(g.diagonal == Diagonal::zero, g.diagonal),
          g.unbounded, g.feels_unused_bins};
}

/// exponent > 0
inline Guarantee power(Guarantee g, double exponent) {
  const bool closed = exponent == 1 || g.divisible() ||
                      (g.positive() && exponent == std::floor(exponent)) ||
                      (g.negative() && g.nonnegative && exponent < 1);
  g.definiteness = proved(closed, g.definiteness);
  return g;
}

/// A polynomial with nonnegative coefficients.
inline Guarantee polynomial(Guarantee k) {
  return over(k, {proved(k.positive(), D::positive), k.symmetric, k.nonnegative});
}

inline Guarantee exp(Guarantee k) {
  return over(k, {proved(k.conditionally_positive(), D::infinitely_divisible), k.symmetric, true,
                  kept(k.diagonal == Diagonal::zero, Diagonal::one)});
}

/// exp(-t psi)
inline Guarantee exponential(Guarantee psi) { return exp(negated(psi)); }

/// exp(-psi / 4t), and unless `normalize` a factor that depends on the number of bins.
inline Guarantee heat(Guarantee psi, bool normalize) {
  return normalize ? exponential(psi) : feeling_unused_bins(scaled(exponential(psi), 2));
}

inline Guarantee log1p(Guarantee psi) {
  psi.definiteness = proved(psi.negative() && psi.nonnegative, D::negative);
  psi.diagonal = kept(psi.diagonal == Diagonal::zero, psi.diagonal);
  return psi;
}

/// (t + psi)^-power; every power of it has the same form.
inline Guarantee reciprocal(Guarantee psi) {
  return over(psi, {proved(psi.negative() && psi.nonnegative, D::infinitely_divisible),
                    psi.symmetric, psi.nonnegative});
}

inline Guarantee centered(Guarantee psi) {
  return feeling_unused_bins({proved(psi.negative(), D::positive), psi.symmetric});
}

inline Guarantee normalized(Guarantee k) {
  return over(k, {proved(k.positive(), k.definiteness), k.symmetric, k.nonnegative || k.divisible(),
                  kept(k.divisible() || k.diagonal == Diagonal::one, Diagonal::one)});
}

/// k(x, x) + k(y, y) - 2 k(x, y)
inline Guarantee squared_distance(Guarantee k) {
  const bool closed = k.conditionally_positive();
  return over(k, {proved(closed, D::negative), k.symmetric, closed, Diagonal::zero});
}

inline Guarantee negative_log(Guarantee k) {
  const bool unit = k.diagonal == Diagonal::one;
  return over(k, {proved(k.divisible(), D::negative), k.symmetric, unit && k.positive(),
                  kept(unit, Diagonal::zero), true});
}

}  // namespace genkern::detail::closure
