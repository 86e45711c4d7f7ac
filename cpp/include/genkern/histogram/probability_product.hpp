#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"
#include "genkern/engine/per_bin.hpp"
#include "genkern/histogram/detail/row_divergence.hpp"
#include "genkern/histogram/hellinger.hpp"

namespace genkern {
namespace detail {

/// The inner product of p^rho, taking 0^0 as 0.
struct PowerProductTerm : OverlapTerm {
  static constexpr double cycles = 0.13;
  static constexpr bool is_product = true;
  double rho = 1;

  template <class V>
  GENKERN_INLINE Bin<V, 1> prepare(V p) const {
    if (rho == 1) return {p};
    if (rho == 0.5) return {sqrt(p)};
    if (rho == 0) return {p > 0 ? splat<V>(1) : V{}};
    if constexpr (is_float32<V>) {
      float values[lanes<float>];
      store(values, p);
      for (int first = 0; first < lanes<float>; first += lanes<double>) {
        const Doubles powers = pow(load_as<double>(values + first), rho);
        for (int l = 0; l < lanes<double>; ++l)
          values[first + l] = static_cast<float>(lane(powers, l));
      }
      return {load(values)};
    } else {
      return {pow(p, rho)};
    }
  }

  template <class P>
  GENKERN_INLINE auto cross(const P& p, const P& q) const {
    return p[0] * q[0];
  }
};

/// Whether the sum of a row's values to the power `degree` may leave the range of a double.
inline bool has_extreme_powers(const Rows& rows, double degree) {
  const double least = std::pow(1e-290, 1 / degree);
  for (Index i = 0; i < rows.size(); ++i) {
    const double total = rows.mass(i) / rows.divisor(i);
    if (total > 0 && (total < least * static_cast<double>(rows.nonzeros(i)) || total * least > 1))
      return true;
  }
  return false;
}

/// Each row over its largest magnitude, and the logarithms of those magnitudes.
inline std::pair<RowsPtr, std::vector<double>> over_largest(const Rows& rows,
                                                            const Execution& execution) {
  Compressed scaled;
  scaled.cols = rows.bins() + 1;  // with the bin of empty rows
  std::vector<double> logs;
  run_serially(execution, [&](Worker& worker) {
    for (Index i = 0; i < rows.size(); ++i) {
      double largest = 0;
      rows.for_each_nonzero(i, worker,
                            [&](Index, double v) { largest = (std::max)(largest, std::abs(v)); });
      rows.for_each_nonzero(i, worker, [&](Index bin, double v) { scaled.add(bin, v / largest); });
      scaled.end_row();
      logs.push_back(std::log(largest / rows.divisor(i)));
    }
  });
  return {
      std::make_shared<Rows>(sparse_matrix(std::move(scaled)), Domain::vector, 0, "X", execution),
      logs};
}

inline WideTiles wide_power_product(const PowerProductTerm& term, const RowsPtr& x,
                                    const RowsPtr& y, const Request& request) {
  if (!has_extreme_powers(*x, 2 * term.rho) && !has_extreme_powers(*y, 2 * term.rho)) return {};
  const auto left = over_largest(*x, request.execution);
  const auto right = x == y ? left : over_largest(*y, request.execution);
  const PairsPtr scales = exp_of(outer_sum(left.second, right.second, request), term.rho);
  const PairsPtr whole = product_of(per_bin_pairs(term, left.first, right.first, request), scales);
  return [whole, tiles = whole->wide(request.execution)](
             Range rows, Range cols, Wide* out, Worker& worker) { tiles(rows, cols, out, worker); };
}

inline PairsPtr power_product(const RowsPtr& x, const RowsPtr& y, const Request& request,
                              double rho) {
  require_nonnegative("rho", rho);
  PowerProductTerm term;
  term.rho = rho;
  // Powers above 1 soon leave the range of a float.
  const PairsPtr sums = with_wide(
      per_bin_pairs(term, term, x, y, request, rho <= 1),
      [term, x, y, matched = request.matched](const Execution& execution) {
        return term.rho == 0 ? WideTiles{} : wide_power_product(term, x, y, {execution, matched});
      });
  const bool at_most_one = x->domain() == Domain::histogram && rho >= 0.5;
  return at_most_one ? clamp_of(sums, 0, 1) : sums;
}

}  // namespace detail

/// The sum of (p q)^rho for rho > 0 (Jebara, Kondor and Howard 2004). Positive definite.
struct ProbabilityProductKernel {
  double rho = 0.5;
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    detail::require_positive("rho", rho);
    return detail::on_rows(detail::power_product, x, y, detail::domain_for(unit_mass), request,
                           rho);
  }
};

/// The sum of sqrt(p q). Positive definite.
struct BhattacharyyaKernel {
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::positive_valued; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return ProbabilityProductKernel{0.5, unit_mass}.pairs(x, y, request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    return SquaredHellinger{unit_mass}.pairs(x, y, request);
  }
};

}  // namespace genkern
