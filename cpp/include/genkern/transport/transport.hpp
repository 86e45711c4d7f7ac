// Optimal transport where it has a closed form: on a line and on a tree.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/histogram/total_variation.hpp"
#include "genkern/transport/detail/ground.hpp"

namespace genkern {
namespace detail {

inline bool same_mass(double a, double b, bool float32) {
  return std::abs(a - b) <= (float32 ? 1e-5 : 1e-9) * (std::max)(a, b);
}

/// Measures can be transported only onto equal masses.
inline void check_masses(const RowsPtr& x, const RowsPtr& y) {
  check_comparable(*x, *y);
  if (x->domain() == Domain::histogram || x->size() == 0 || y->size() == 0) return;
  const double first = x->masses()[0];
  for (const Rows* side : {x.get(), y.get()}) {
    const std::vector<double> masses = side->masses();
    for (Index i = 0; i < side->size(); ++i) {
      if (same_mass(masses[i], first, x->matrix().float32 || y->matrix().float32)) continue;
      fail("row ", i, " of ", side == x.get() ? "X" : "Y", " has mass ", masses[i],
           " and row 0 of X has ", first, "; transport needs equal masses, so set unit_mass=True");
    }
  }
}

/// Each row's flow through every edge, so that the distance is a total variation.
inline RowsPtr flows_of(const Compressed& rows, const Ground& ground, bool sparse,
                        const Execution& execution) {
  const Index edges = count_of(ground.upwards);
  Buffer<double> dense(sparse ? 0 : rows.size() * edges);
  Compressed kept;
  kept.cols = edges;
  if (sparse) {
    run_serially(execution, [&](Worker& worker) {
      for (Index i = 0; i < rows.size(); ++i) {
        ground.flows(rows, rows.entries(i), rows, {}, worker, [&](Index e, double flow) {
          if (flow != 0) kept.add(e, flow);
        });
        kept.end_row();
      }
    });
  } else {
    for_each_sample(rows.size(), 8 * dense.size(), execution, [&](Index i, Worker& worker) {
      ground.flows(rows, rows.entries(i), rows, {}, worker,
                   [&](Index e, double flow) { dense[i * edges + e] = flow; });
    });
  }
  Matrix matrix =
      sparse ? sparse_matrix(std::move(kept)) : dense_matrix(std::move(dense), rows.size(), edges);
  return std::make_shared<Rows>(std::move(matrix), Domain::measure, 0, "mass times length",
                                execution);
}

class TransportPairs final : public Pairs {
  using Side = std::shared_ptr<const Compressed>;

 public:
  /// Without flows, every pair is computed exactly.
  TransportPairs(Ground ground, const RowsPtr& x, const RowsPtr& y,
                 const std::pair<Side, Side>& rows, const RowsPtr& x_flows, const RowsPtr& y_flows,
                 PairsPtr quick, Shape shape, Shape tile, bool matched)
      : Pairs(shape, tile),
        ground_(std::move(ground)),
        x_(rows.first),
        y_(rows.second),
        quick_(std::move(quick)),
        x_totals_(quick_ ? x_flows->masses() : std::vector<double>{}),
        y_totals_(quick_ ? y_flows->masses() : std::vector<double>{}),
        farthest_(ground_.total_length()),
        matched_(matched) {
    // Rescaling a row rounds its bins, and may leave a trace of mass to cross the longest edge.
    const bool float32 = x->matrix().float32 || y->matrix().float32;
    suspect_ = (float32 ? 1e-3 : 1e-5) * ground_.outsized_length();
    if (suspect_ == 0 || x->size() == 0) return;
    x_raw_ = x;
    y_raw_ = y;
    if (x->domain() != Domain::histogram) suspect_ *= x->mass(0);
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    if (quick_) quick_->compute(rows, cols, out, worker);
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Range p = x_->entries(i);
      const Range partners = matched_ ? Range{i, i + 1} : cols;
      for (Index j = partners.begin; j < partners.end; ++j, ++out) {
        const Range q = y_->entries(j);
        if (p.size() == 0 || q.size() == 0) {
          *out = p.size() == q.size() ? 0 : farthest_;
        } else if (!quick_ || *out < 1e-5 * (x_totals_[i] + y_totals_[j])) {
          *out = ground_.exact(*x_, p, *y_, q, worker);  // the rounding of the flows would show
        }
      }
      if (suspect_ > 0) mend(i, partners, out - partners.size(), worker);
    }
  }

 private:
  void mend(Index i, Range partners, double* line, Worker& worker) const {
    for (Index j = partners.begin; j < partners.end; ++j, ++line) {
      if (*line >= suspect_ || *line == 0) continue;
      Compressed pair;
      add_unrounded(*x_raw_, i, pair, worker);
      add_unrounded(*y_raw_, j, pair, worker);
      const bool rescaled = x_raw_->domain() == Domain::histogram;
      *line = ground_.unrounded(pair, worker) *
              (rescaled ? 1 : x_raw_->mass(i) / 2 + y_raw_->mass(j) / 2);
    }
  }

  Ground ground_;
  Side x_;
  Side y_;
  PairsPtr quick_;
  std::vector<double> x_totals_;
  std::vector<double> y_totals_;
  double farthest_;
  bool matched_;
  double suspect_ = 0;  // distances below this are computed again
  RowsPtr x_raw_;
  RowsPtr y_raw_;
};

/// On the tree `parents` if there is one, else on a line.
inline PairsPtr transport(const RowsPtr& x, const RowsPtr& y, const Request& request,
                          const std::vector<double>& positions, const std::vector<Index>& parents,
                          const std::vector<double>& lengths) {
  check_masses(x, y);
  const Shape shape = result_shape(x->size(), y->size(), request);
  Ground ground = parents.empty() ? line_ground(positions, x->bins())
                                  : tree_ground(parents, lengths, x->bins());
  const auto rows = prepare_both(
      *x, *y, x == y, [&](const Rows& side) { return nonzeros_of(side, request.execution); });
  const Index filled = (x->nonzeros() + y->nonzeros()) / std::max<Index>(1, x->size() + y->size());
  const bool skips = !ground.positions.empty() && 100 * filled < x->bins();
  if (request.matched || skips) {
    const Shape tile = tile_for(shape, static_cast<double>(20 * (skips ? filled : x->bins())));
    return std::make_shared<TransportPairs>(std::move(ground), x, y, rows, nullptr, nullptr,
                                            nullptr, shape, tile, request.matched);
  }
  const bool sparse = !parents.empty() && 8 * filled < x->bins();
  const RowsPtr left = flows_of(*rows.first, ground, sparse, request.execution);
  const RowsPtr right = x == y ? left : flows_of(*rows.second, ground, sparse, request.execution);
  const PairsPtr quick = total_variation(left, right, request);
  return std::make_shared<TransportPairs>(std::move(ground), x, y, rows, left, right, quick, shape,
                                          quick->tile(), false);
}

}  // namespace detail

/// The least cost of moving one histogram onto another, on a line or a tree. Negative definite.
/// An empty row is as far from every other as the line or the whole tree is long.
struct Transport {
  /// Of the bins on the line; by default 0, 1, 2, ...
  std::vector<double> positions = {};
  /// If not empty, the parent of each node, and -1 for the root. The bins are the first nodes.
  std::vector<Index> tree = {};
  /// Of the edge above each node; by default 1.
  std::vector<double> lengths = {};
  bool unit_mass = true;

  Guarantee guarantee() const { return detail::feeling_unused_bins(detail::hilbertian); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::transport, x, y, detail::domain_for(unit_mass), request,
                           positions, tree, lengths);
  }
};

}  // namespace genkern
