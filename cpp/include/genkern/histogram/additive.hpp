#pragma once

#include "genkern/histogram/chi_squared.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/histogram/total_variation.hpp"

namespace genkern {

enum class Additive { jensen_shannon, chi_squared, intersection };

namespace detail {

/// Each bin with its logarithm, or 0 if it is empty.
struct WithLogarithm : OverlapTerm {
  static constexpr int planes = 2;

  template <class V>
  GENKERN_INLINE Bin<V, 2> prepare(V p) const {
    return {p, p > 0 ? log(p) : V{}};
  }
};

/// p log(1 + q / p) + q log(1 + p / q), as two parts that are never negative.
struct AdditiveJensenShannonTerm : WithLogarithm {
  static constexpr double cycles = 2;
  static constexpr double cross_weight = 0.5 / ln2;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    const auto low = minimum(p[0], q[0]);
    return (p[0] + q[0]) * log1p_ratio(low, maximum(p[0], q[0])) + low * abs(p[1] - q[1]);
  }
};

struct AdditiveChiSquaredTerm : OverlapTerm {
  static constexpr double cycles = 1.1;
  static constexpr double cross_weight = 2;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return half_harmonic_mean(p[0], q[0]);
  }
};

struct IntersectionTerm : OverlapTerm {
  static constexpr double cycles = 0.2;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return minimum(p[0], q[0]);
  }
};

inline PairsPtr additive_jensen_shannon(const RowsPtr& x, const RowsPtr& y,
                                        const Request& request) {
  return per_bin_pairs(AdditiveJensenShannonTerm{}, x, y, request);
}

inline PairsPtr additive_chi_squared(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(AdditiveChiSquaredTerm{}, x, y, request);
}

inline PairsPtr intersection(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  return per_bin_pairs(IntersectionTerm{}, x, y, request);
}

}  // namespace detail

/// A sum of one kernel over the bins, scaled so that k(p, p) is the mass of p (Vedaldi and
/// Zisserman 2012). Positive definite.
struct AdditiveKernel {
  Additive kind = Additive::jensen_shannon;
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const detail::RowEngine engine = kind == Additive::jensen_shannon
                                         ? detail::additive_jensen_shannon
                                     : kind == Additive::chi_squared ? detail::additive_chi_squared
                                                                     : detail::intersection;
    return detail::on_rows(engine, x, y, detail::domain_for(unit_mass), request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    if (kind == Additive::chi_squared) return ChiSquared{unit_mass}.pairs(x, y, request);
    if (kind == Additive::intersection) return TotalVariation{unit_mass}.pairs(x, y, request);
    return detail::affine_of(JensenShannon{unit_mass}.pairs(x, y, request), 2 / detail::ln2, 0);
  }
};

}  // namespace genkern
