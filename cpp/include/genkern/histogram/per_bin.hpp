// A divergence or an additive kernel from a function of two bins.
#pragma once

#include <type_traits>

#include "genkern/algebra/arithmetic.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/histogram/detail/plain_term.hpp"
#include "genkern/packs.hpp"

namespace genkern {

/// The sum of `term(p, q)` over the bins of two histograms, with the guarantee that its author
/// declares. A Term is copyable, may be called from several threads at once, and has
///
///   template <class V> V operator()(V p, V q) const
///       The term f, on packs of float or double (packs.hpp). p and q are finite and not negative,
///       and f(0, 0) must be 0.
///   template <class V> V overlap(V p, V q) const       optional
///       (f(p, 0) + f(0, q) - f(p, q)) / 2 for positive p and q, in a form that costs less.
///   static constexpr double cycles                     optional
///       A guess at the cycles for one bin: 0.25 if left out, 1 with a division, 3 with a log.
template <class Term>
struct PerBin {
  static_assert(
      std::is_invocable_r_v<detail::Doubles, const Term&, detail::Doubles, detail::Doubles>,
      "a per-bin term needs template <class V> V operator()(V p, V q) const");

  Term term = {};
  Guarantee declared = {};
  bool unit_mass = true;

  Guarantee guarantee() const { return declared; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    detail::check_claims(term, declared.symmetric);
    const auto [left, right] = detail::as_rows(x, y, detail::domain_for(unit_mass), request);
    return detail::sum_over_bins(term, left, right, request);
  }
};

template <class Term, class... Parameters>
PerBin(Term, Parameters...) -> PerBin<Term>;

}  // namespace genkern
