// The choice between the dense and the sparse engine.
#pragma once

#include <algorithm>
#include <cmath>

#include "genkern/engine/dense.hpp"
#include "genkern/engine/sparse.hpp"

namespace genkern::detail {

/// Rough cycles for a whole matrix in each engine.
struct RouteCosts {
  double dense;
  double sparse;
};

/// `cycles` is what the term states.
inline RouteCosts route_costs(const Rows& x, const Rows& y, double cycles, bool allows_float32) {
  const auto real = [](Index count) { return static_cast<double>(count); };
  const double pairs = real(x.size()) * real(y.size());
  const double bins = real(x.bins());
  if (pairs * bins == 0) return {0, 0};
  // Real data shares more bins than independent rows would, hence the exponent below 1.
  const double shared =
      std::pow(real(x.nonzeros()) * real(y.nonzeros()) / (pairs * bins * bins), 0.8);
  const bool float32 = allows_float32 && x.float32() && y.float32();
  const double term = cycles * machine::term_cost;
  const double slot = term + machine::whole_slot_cost + machine::scattered_slot_cost;
  const Index to_index = (x.kept() ? 0 : x.nonzeros()) + (y.kept() ? 0 : y.nonzeros());
  return {(float32 ? term / machine::float_gain : term) * pairs * bins,
          slot * shared * pairs * bins + machine::indexing_cost * real(to_index)};
}

inline bool takes_sparse_route(const Rows& x, const Rows& y, double cycles, bool allows_float32,
                               const Request& request) {
  check_comparable(x, y);
  if (x.matrix().sparse() || y.matrix().sparse()) return true;
  if (request.matched) return false;
  const RouteCosts costs = route_costs(x, y, cycles, allows_float32);
  return costs.sparse < costs.dense;
}

/// The sum of a term over the bins. `sparse` is the same sum, split so that `cross` is 0 where
/// either bin is empty.
template <class Term, class SparseTerm>
PairsPtr per_bin_pairs(const Term& term, const SparseTerm& sparse, const RowsPtr& x,
                       const RowsPtr& y, const Request& request, bool allows_float32 = true) {
  allows_float32 = allows_float32 && Term::allows_float32;
  if (x->smoothing() != 0) fail("only the Kullback-Leibler divergence takes smoothed rows");
  if (takes_sparse_route(*x, *y, Term::cycles, allows_float32, request)) {
    return sparse_pairs(TermRule<SparseTerm>{sparse}, x, y, request);
  }
  return dense_pairs(term, x, y, request, allows_float32);
}

template <class Term>
PairsPtr per_bin_pairs(const Term& term, const RowsPtr& x, const RowsPtr& y,
                       const Request& request) {
  return per_bin_pairs(term, term, x, y, request);
}

}  // namespace genkern::detail
