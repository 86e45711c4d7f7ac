#pragma once

#include "genkern/algebra/defined_by.hpp"
#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/kullback_leibler_sparse.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

template <Direction direction>
PairsPtr kullback_leibler_as(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  using Term = KullbackLeiblerTerm<direction>;
  if (!takes_sparse_route(*x, *y, Term::cycles, true, request)) {
    return dense_pairs(Term{}, x, y, request);
  }
  if (x->smoothing() == 0 || x->bins() == 0) {
    return sparse_pairs(SupportRule<direction>{}, x, y, request);
  }
  return sparse_pairs(SmoothedRule<direction>{x->bins()}, x, y, request);
}

inline PairsPtr kullback_leibler(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                 bool symmetric) {
  if (symmetric) return kullback_leibler_as<Direction::symmetric>(x, y, request);
  return x->domain() == Domain::histogram
             ? kullback_leibler_as<Direction::directed_histograms>(x, y, request)
             : kullback_leibler_as<Direction::directed_measures>(x, y, request);
}

inline Guarantee kullback_leibler_guarantee(bool symmetric, double smoothing, bool unit_mass) {
  return feeling_unused_bins(
      {Definiteness::unknown, symmetric, symmetric || unit_mass, Diagonal::zero, true},
      smoothing > 0);
}

}  // namespace detail

/// The sum of p log(p / q), plus the same with p and q swapped if `symmetric`, after adding the
/// pseudocount `smoothing` to every bin. Not negative definite.
struct KullbackLeibler {
  bool symmetric = false;
  double smoothing = 0;
  bool unit_mass = true;

  Guarantee guarantee() const {
    return detail::kullback_leibler_guarantee(symmetric, smoothing, unit_mass);
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto [left, right] =
        detail::as_rows(x, y, detail::domain_for(unit_mass), request, smoothing);
    return detail::kullback_leibler(left, right, request, symmetric);
  }
};

/// exp(-t (KL(p, q) + KL(q, p))) (Moreno, Ho and Vasconcelos 2003). Not positive definite.
struct KullbackLeiblerKernel {
  double t = 1;
  double smoothing = 0;
  bool unit_mass = true;

  auto expression() const { return Exponential{KullbackLeibler{true, smoothing, unit_mass}, t}; }
  GENKERN_DEFINED_BY_EXPRESSION
};

}  // namespace genkern
