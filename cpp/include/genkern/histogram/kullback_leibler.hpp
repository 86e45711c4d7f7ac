#pragma once

#include "genkern/algebra/defined_by.hpp"
#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/cross_entropy.hpp"
#include "genkern/histogram/detail/kullback_leibler_sparse.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"

namespace genkern {
namespace detail {

template <Direction direction>
PairsPtr kullback_leibler_as(const RowsPtr& x, const RowsPtr& y, const Request& request) {
  using Term = KullbackLeiblerTerm<direction>;
  // Against a few rows the term is as fast, and needs no prepared copy of the many.
  const bool product = x->domain() == Domain::histogram && !request.matched &&
                       (std::min)(x->size(), y->size()) > 12 && x->empty_rows().empty() &&
                       y->empty_rows().empty();
  if (!takes_sparse_route(*x, *y, product ? InnerProductSplitTerm::cycles : Term::cycles, true,
                          request)) {
    PairsPtr by_term = dense_pairs(Term{}, x, y, request, true, product);
    if (!product) return by_term;
    return by_cross_entropy(x, y, read_histogram_logs<float>, read_histogram_logs<double>,
                            !Term::directed, std::move(by_term), request);
  }
  if (x->smoothing() == 0 || x->bins() == 0) {
    return sparse_pairs(SupportRule<direction>{}, x, y, request);
  }
  return sparse_pairs(SmoothedRule<direction>{x->bins()}, x, y, request);
}

/// p log(p / q) - p + q, which is never negative; the added part sums to 0.
inline Doubles directed_logit_term(Doubles root, Doubles log_ratio) {
  const Doubles size = minimum(abs(log_ratio), splat<Doubles>((Limits<double>::max)()));
  const Doubles decay = exp(-size);
  const Doubles distant = log_ratio > 0 ? size - (1 - decay) : (1 - decay) - size * decay;
  const Doubles close =
      size * size * exp_curvature(-log_ratio) * (log_ratio > 0 ? splat<Doubles>(1) : decay);
  return log_ratio == infinity ? log_ratio : root * (root * (size < 0.3466 ? close : distant));
}

inline Doubles symmetric_logit_term(Doubles root, Doubles log_ratio) {
  const Doubles size = abs(log_ratio);
  return size == infinity ? size : root * (root * size) * shortfall(size);
}

template <class T>
void read_softmax_logs(const Rows& rows, Index i, T* weights, T* logs, Worker& worker) {
  constexpr auto least = static_cast<double>(least_weight<T>);
  read_softmax(rows, i, weights, logs, least, least / 2, worker);
}

inline PairsPtr kullback_leibler_of_logits(const RowsPtr& x, const RowsPtr& y,
                                           const Request& request, bool symmetric) {
  PairsPtr careful =
      pairs_in_logs(symmetric ? symmetric_logit_term : directed_logit_term, x, y, request);
  if (request.matched) return careful;
  return by_cross_entropy(x, y, read_softmax_logs<float>, read_softmax_logs<double>, symmetric,
                          std::move(careful), request);
}

inline PairsPtr kullback_leibler(const RowsPtr& x, const RowsPtr& y, const Request& request,
                                 bool symmetric) {
  if (x->domain() == Domain::logits) return kullback_leibler_of_logits(x, y, request, symmetric);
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
  /// Whether the rows are logits or log-probabilities, with minus infinity in masked bins.
  bool logits = false;

  Guarantee guarantee() const {
    return detail::feeling_unused_bins(
        detail::kullback_leibler_guarantee(symmetric, smoothing, unit_mass), logits);
  }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto [left, right] =
        detail::as_rows(x, y, detail::domain_for(unit_mass, logits, smoothing), request, smoothing);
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
