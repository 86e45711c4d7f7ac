// Divergences between the histograms (p + c) / (1 + c m) that visit the nonzero bins of p only.
#pragma once

#include "genkern/algebra/maps.hpp"
#include "genkern/engine/sparse.hpp"
#include "genkern/histogram/chi_squared.hpp"
#include "genkern/histogram/hellinger.hpp"
#include "genkern/histogram/jensen_shannon.hpp"

namespace genkern::detail {

/// A distance term between p + c and q + c. The second plane is the distance from an empty bin.
template <class Term>
struct SmoothedTerm : DistanceTerm {
  static constexpr double cycles = 2;
  static constexpr int planes = 2;
  using Planes = Bin<Doubles, 2>;
  double c;

  Doubles between(Doubles p, Doubles q) const {
    return Term{}.exact(Term{}.prepare(p + c), Term{}.prepare(q + c));
  }
  Planes prepare(Doubles p) const { return {p, between(p, Doubles{})}; }
  Doubles exact(const Planes& p, const Planes& q) const { return between(p[0], q[0]); }
  Doubles cross(const Planes& p, const Planes& q) const { return exact(p, q) - (p[1] + q[1]); }
  Doubles alone(const Planes& p) const { return p[1]; }
  Doubles magnitude(const Planes& p) const { return 16 * p[1]; }
};

/// sqrt(p + c) - sqrt(c) is as sparse as p, so this one is still an inner product.
struct SmoothedHellingerTerm : InnerProductSplitTerm {
  static constexpr int planes = 2;
  using Planes = Bin<Doubles, 2>;
  double c;

  Planes prepare(Doubles p) const { return {p / (sqrt(p + c) + std::sqrt(c)), p}; }
  Doubles exact(const Planes& p, const Planes& q) const {
    const Doubles difference = (p[1] - q[1]) / (p[0] + q[0] + 2 * std::sqrt(c));
    return difference * difference;
  }
};

/// Multiplying both rows by a number multiplies the term by its power `degree`.
template <class Term>
PairsPtr smoothed_pairs(const RowsPtr& x, const RowsPtr& y, const Request& request, double c,
                        double degree = 1) {
  require_positive("smoothing", c);
  check_comparable(*x, *y);
  Term term{};
  term.c = c;
  const double scale = std::pow(1 + c * static_cast<double>(x->bins()), -degree);
  return affine_of(sparse_pairs(TermRule<Term>{term}, x, y, request), scale, 0);
}

inline PairsPtr smoothed_squared_hellinger(const RowsPtr& x, const RowsPtr& y,
                                           const Request& request, double c) {
  return smoothed_pairs<SmoothedHellingerTerm>(x, y, request, c);
}

inline PairsPtr smoothed_fisher_rao(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                    double c) {
  return transform(smoothed_squared_hellinger(x, y, request, c),
                   [](Doubles h) GENKERN_INLINE_LAMBDA {
                     return 4 * asin_of_root(minimum(splat<Doubles>(0.5), h * 0.25));
                   });
}

inline PairsPtr smoothed_jensen_shannon(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                        double c) {
  return smoothed_pairs<SmoothedTerm<JensenShannonTerm>>(x, y, request, c);
}

inline PairsPtr smoothed_chi_squared(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                     double c) {
  return smoothed_pairs<SmoothedTerm<ChiSquaredTerm>>(x, y, request, c);
}

inline PairsPtr smoothed_root_l1(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                 double c) {
  return smoothed_pairs<SmoothedTerm<RootL1Term>>(x, y, request, c, 0.5);
}

}  // namespace genkern::detail
