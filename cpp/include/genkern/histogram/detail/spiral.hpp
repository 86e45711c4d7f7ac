// Lower bounds for a divergence that is homogeneous in each bin. A mass p is mapped to the point
// sqrt(p) exp(i w log p) of a spiral, as in one frequency of the feature maps of Vedaldi and
// Zisserman (2012). The ratio of the squared distance to the divergence then depends on p / q
// alone, so that one choice of constants holds for all data.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "genkern/engine/bounds.hpp"
#include "genkern/engine/per_bin.hpp"

namespace genkern::detail {

struct Spiral {
  double frequency;
  double weight;
  /// Of one more feature, sqrt(p) itself, unless this is 0.
  double root_weight;

  Index features() const { return root_weight > 0 ? 3 : 2; }
};

/// Each maximises the least ratio among those whose largest is under 1. It is 0.92 and 0.93.
inline constexpr Spiral jensen_shannon_spiral{0.33, 0.3219, 0};
inline constexpr Spiral chi_squared_spiral{0.82, 0.3228, 0.6744};

/// `bins` may count the bin of empty rows. The rows must outlive the result.
inline Embedding on_spiral(const Spiral& spiral, const Rows& rows, Index bins) {
  using V = Pack<float>;
  const Index width = round_up(spiral.features() * bins, lanes<float>);
  const Index padded = round_up(bins, lanes<float>);
  const auto place = [spiral, &rows, bins, width, padded](Index i, float* point, Worker& worker) {
    const auto planes = worker.scratch<float>(3 * padded);
    if (rows.matrix().sparse()) {
      std::fill_n(planes.data(), padded, 0.0F);
      rows.for_each_nonzero(i, worker, [&](Index bin, double value) {
        planes[bin] = static_cast<float>(value / rows.divisor(i));
      });
    } else {
      rows.read(i, {0, padded}, planes.data());
    }
    for (Index b = 0; b < padded; b += lanes<float>) {
      const V p = load(&planes[b]);
      const V root = sqrt(p > 1e-30F ? p : V{});  // smaller ones would make subnormal products
      const V turns = log2_normal(p) * splat<V>(spiral.frequency * ln2 / (2 * pi));
      const V angle = turns - ((turns + 0x1.8p23F) - 0x1.8p23F);
      const V radius = root * splat<V>(std::sqrt(spiral.weight));
      store(&planes[b], radius * cos_of_turns(angle));
      store(&planes[padded + b], radius * sin_of_turns(angle));
      store(&planes[2 * padded + b], root * splat<V>(std::sqrt(spiral.root_weight)));
    }
    for (Index k = 0; k < spiral.features(); ++k)
      point = std::copy_n(&planes[k * padded], bins, point);
    std::fill_n(point, width - spiral.features() * bins, 0.0F);
    worker.spend(width);
    // Rounding the angles and a run of products errs by under 2e-5 of the norms.
    const double mass = rows.domain() == Domain::histogram ? 1 : rows.mass(i);
    return (spiral.weight + spiral.root_weight) * mass * (1 - 5e-5) / 2;
  };
  return {rows.size(), width, place};
}

/// Whether squares of its rows' roots keep their digits in a float.
inline bool has_ordinary_masses(const Rows& rows) {
  for (Index i = 0; rows.domain() != Domain::histogram && i < rows.size(); ++i) {
    if (rows.mass(i) > 1e10 || (rows.mass(i) > 0 && rows.mass(i) < 1e-10)) return false;
  }
  return true;
}

/// Nothing where they could not pay. `cycles` is what the divergence's term states.
inline BoundsPtr spiral_bounds(const Spiral& spiral, double cycles, const RowsPtr& x,
                               const RowsPtr& y) {
  // Mapping a row costs as much as comparing it with a few others.
  if (x->size() < (y->kept() ? 16 : 64) || !has_ordinary_masses(*x) || !has_ordinary_masses(*y))
    return nullptr;
  const auto real = [](Index count) { return static_cast<double>(count); };
  const Index bins = x->bins() + (x->empty_rows().size() + y->empty_rows().size() > 0);
  const RouteCosts costs = route_costs(*x, *y, cycles, true);
  const bool sparse = takes_sparse_route(*x, *y, cycles, true, {});
  const double in_tile =
      (sparse ? costs.sparse : costs.dense) / (real(x->size()) * real(y->size()));
  const double bound = 1 + real(spiral.features()) * real(bins) * machine::product_cost / 2;
  if (!(2 * bound < in_tile)) return nullptr;
  const double alone =
      machine::lone_pair_cost +
      (sparse ? machine::indexing_cost * real(x->nonzeros()) / real(x->size()) : 2 * in_tile);
  const auto embed = [&](const Rows& rows) {
    struct Key {
      Spiral spiral;
      Index bins;
    };
    return rows.prepared<Embedding>(Key{spiral, bins},
                                    [&] { return on_spiral(spiral, rows, bins); });
  };
  const auto left = embed(*x);
  // A computed value may be 1e-3 below the true one.
  return std::make_shared<Bounds>(Bounds{left, x == y ? left : embed(*y), (in_tile - bound) / alone,
                                         [](double v) { return v * 1.002; }});
}

inline PairsPtr with_spiral(PairsPtr plain, const Spiral& spiral, double cycles, const RowsPtr& x,
                            const RowsPtr& y, const Request& request) {
  if (request.matched) return plain;
  return with_bounds(std::move(plain),
                     [spiral, cycles, x, y] { return spiral_bounds(spiral, cycles, x, y); });
}

}  // namespace genkern::detail
