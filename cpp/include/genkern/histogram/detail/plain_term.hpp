// From a term that is only a function of two bins to what the dense and sparse engines ask for.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "genkern/engine/per_bin.hpp"

namespace genkern::detail {

template <class Term, class = void>
inline constexpr double cycles_of = 0.25;
template <class Term>
inline constexpr double cycles_of<Term, std::void_t<decltype(Term::cycles)>> = Term::cycles;

template <class Term, class = void>
inline constexpr bool states_overlap = false;
template <class Term>
inline constexpr bool states_overlap<
    Term, std::void_t<decltype(std::declval<const Term&>().overlap(Doubles{}, Doubles{}))>> = true;

/// The dense engine visits every bin, so it sums the term as it is.
template <class Term>
struct PlainDenseTerm : OverlapTerm {
  static constexpr double cycles = cycles_of<Term>;
  Term term;

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return term(p[0], q[0]);
  }
};

/// Splits f(p, q) into f(p, 0) + f(0, q) and a rest, which needs shared bins only.
template <class Term>
struct PlainSparseRule {
  static constexpr double cycles = cycles_of<Term>;
  /// A dear term keeps f(p, 0) and f(0, p) beside each value; a cheap one computes them again.
  static constexpr int planes = cycles > 0.6 && !states_overlap<Term> ? 3 : 1;
  Term term;

  /// Each row's sum against an empty row, and the least result that its rounding leaves exact.
  struct Alone {
    explicit Alone(Index rows) : sum(rows), size(rows), threshold(rows) {}
    Buffer<double> sum;
    Buffer<double> size;
    Buffer<double> threshold;
  };

  struct Side {
    SparseRows<planes> rows;
    Alone as_first;
    Alone as_second;
  };

  Side side(const Rows& rows, const Execution& execution) const {
    const auto prepare = [&](Index i, Doubles raw) -> Bin<Doubles, planes> {
      const Doubles p = raw / rows.divisor(i);
      if constexpr (planes == 1) {
        return {p};
      } else {
        return {p, term(p, Doubles{}), term(Doubles{}, p)};
      }
    };
    Side side{{rows, prepare, execution}, Alone(rows.size()), Alone(rows.size())};
    for_each_sample(rows.size(), rows.nonzeros(), execution, [&](Index i, Worker& worker) {
      const auto fill = [&](Alone& alone, const auto& part) {
        const double size = side.rows.sum(i, [&](const auto& p) { return abs(part(p)); }, worker);
        const double roundings = 8 + static_cast<double>(rows.nonzeros(i)) / 4;
        alone.size[i] = size;
        alone.sum[i] = size == 0 ? 0 : side.rows.sum(i, part, worker);
        alone.threshold[i] = size == 0 ? 0 : trust_threshold<double>(size, roundings);
      };
      fill(side.as_first, [&](const auto& p) { return first_alone(p); });
      fill(side.as_second, [&](const auto& q) { return second_alone(q); });
    });
    return side;
  }

  template <class P>
  GENKERN_INLINE Doubles cross(const P& p, const P& q) const {
    if constexpr (states_overlap<Term>) {
      return term.overlap(p[0], q[0]);
    } else {
      return (term(p[0], q[0]) - first_alone(p)) - second_alone(q);
    }
  }

  GENKERN_INLINE double estimate(const Side& x, Index i, const Side& y, Index j,
                                 double shared) const {
    const double rest = states_overlap<Term> ? -2 * shared : shared;
    const double value = (x.as_first.sum[i] + y.as_second.sum[j]) + rest;
    const double threshold = x.as_first.threshold[i] + y.as_second.threshold[j];
    return std::abs(value) >= threshold ? value : not_a_number;
  }

  /// Two rows share no more bins than the shorter one has.
  double reconsider(const Side& x, Index i, const Side& y, Index j, double shared) const {
    const double rest = states_overlap<Term> ? -2 * shared : shared;
    const double value = (x.as_first.sum[i] + y.as_second.sum[j]) + rest;
    const Index terms = (std::min)(x.rows.entries(i).size(), y.rows.entries(j).size());
    const double threshold = trust_threshold<double>(x.as_first.size[i] + y.as_second.size[j],
                                                     8 + static_cast<double>(terms) / 4);
    return std::abs(value) >= threshold ? value : not_a_number;
  }

  double exact(const Side& x, Index i, const Side& y, Index j, Worker& worker) const {
    using Row = SparseRow<planes>;
    return merged_sum(PlainDenseTerm<Term>{{}, term}, Row{x.rows, i}, Row{y.rows, j}, 0, worker);
  }

 private:
  template <class P>
  GENKERN_INLINE Doubles first_alone(const P& p) const {
    return planes == 1 ? term(p[0], Doubles{}) : p[planes / 2];
  }

  template <class P>
  GENKERN_INLINE Doubles second_alone(const P& q) const {
    return planes == 1 ? term(Doubles{}, q[0]) : q[planes - 1];
  }
};

template <class T, class Term>
double term_at(const Term& term, double p, double q) {
  return static_cast<double>(lane(term(splat<Pack<T>>(p), splat<Pack<T>>(q)), 0));
}

/// The engines skip empty bins and pad rows with more of them.
template <class T, class Term>
void require_zero_on_empty_bins(const Term& term) {
  const double value = term_at<T>(term, 0, 0);
  if (value == 0) return;
  fail("a per-bin term must be 0 on two empty bins, but gives ", value, " in ",
       is_float32<T> ? "float" : "double", "; ",
       std::isfinite(value) ? "subtract that constant"
                            : "divide with packs::quotient, or write p + q > 0 ? value : V{}");
}

/// Tries on a few bins what a term claims, since a false claim would give wrong values silently.
template <class Term>
void check_claims(const Term& term, bool symmetric) {
  const auto f = [&](double p, double q) { return term_at<double>(term, p, q); };
  for (const auto& [p, q] : {std::pair(0.3, 0.0), {0.125, 0.7}, {0.6, 0.01}, {2.0, 5.0}}) {
    const auto differ = [](double a, double b, double size) {
      return a != b && (std::isinf(a - b) || std::abs(a - b) > 1e-9 * size);
    };
    if (symmetric && differ(f(p, q), f(q, p), std::abs(f(p, q)))) {
      fail("a per-bin term gives ", f(p, q), " on (", p, ", ", q, ") and ", f(q, p),
           " on the reverse; set symmetric to false in its guarantee");
    }
    if constexpr (states_overlap<Term>) {
      const double stated = lane(term.overlap(splat<Doubles>(p), splat<Doubles>(q)), 0);
      const double found = (f(p, 0) + f(0, q) - f(p, q)) / 2;
      if (q > 0 && differ(stated, found, std::abs(f(p, q)) + std::abs(f(p, 0) + f(0, q)))) {
        fail("a per-bin term's overlap is ", stated, " on (", p, ", ", q,
             "), but (f(p, 0) + f(0, q) - f(p, q)) / 2 is ", found, "; correct it or leave it out");
      }
    }
  }
}

/// The sum of `term(p, q)` over the bins.
template <class Term>
PairsPtr sum_over_bins(const Term& term, const RowsPtr& x, const RowsPtr& y,
                       const Request& request) {
  if (x->smoothing() != 0) fail("only the Kullback-Leibler divergence takes smoothed rows");
  require_zero_on_empty_bins<double>(term);
  if (x->float32() && y->float32()) require_zero_on_empty_bins<float>(term);
  if (takes_sparse_route(*x, *y, cycles_of<Term>, true, request)) {
    return sparse_pairs(PlainSparseRule<Term>{term}, x, y, request);
  }
  return dense_pairs(PlainDenseTerm<Term>{{}, term}, x, y, request);
}

}  // namespace genkern::detail
