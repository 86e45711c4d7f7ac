// Optimal transport where it has a closed form: on a line and on a tree.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "genkern/data/tree.hpp"
#include "genkern/histogram/total_variation.hpp"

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

/// The edge above each node of a tree. The bins are the first nodes.
struct Ground {
  std::vector<Index> parents;
  std::vector<double> lengths;
  /// Every node but the root, before its parent.
  std::vector<Index> upwards;
  /// Only on a line whose bins are in order, where sparse rows can skip the empty ones.
  std::vector<double> positions;

  double total_length() const {
    double total = 0;
    for (const Index node : upwards) total += lengths[node];
    if (!(total <= 1e150)) fail("the bins are more than 1e150 apart; rescale them");
    return total;
  }

  /// Calls visit(e, flow) with the length of each edge times the mass of x less y below it.
  template <class Visit>
  void flows(const Compressed& x, Range p, const Compressed& y, Range q, Worker& worker,
             const Visit& visit) const {
    const auto below = worker.scratch<CompensatedSum<double>>(count_of(parents));
    std::fill_n(below.data(), parents.size(), CompensatedSum<double>{});
    for (Index k = p.begin; k < p.end; ++k) below[x.columns[k]].high = x.values[k];
    for (Index k = q.begin; k < q.end; ++k) below[y.columns[k]].add(-y.values[k]);
    for (Index e = 0; e < count_of(upwards); ++e) {
      const Index node = upwards[e];
      below[parents[node]].add(below[node].high);
      below[parents[node]].low += below[node].low;
      visit(e, lengths[node] * std::abs(below[node].high + below[node].low));
    }
    worker.spend(count_of(parents));
  }

  /// The distance from the differences of the rows, which cannot cancel.
  double exact(const Compressed& x, Range p, const Compressed& y, Range q, Worker& worker) const {
    double total = 0;
    if (positions.empty()) {
      flows(x, p, y, q, worker, [&](Index, double flow) { total += flow; });
      return total;
    }
    worker.spend(p.size() + q.size());
    CompensatedSum<double> carried;
    for (Index last = 0; p.size() > 0 || q.size() > 0;) {
      const Index u = p.size() > 0 ? x.columns[p.begin] : x.cols;
      const Index v = q.size() > 0 ? y.columns[q.begin] : x.cols;
      const Index bin = (std::min)(u, v);
      total += (positions[bin] - positions[last]) * std::abs(carried.high + carried.low);
      const double first = u <= v ? x.values[p.begin++] : 0;
      carried.add(first - (v <= u ? y.values[q.begin++] : 0));
      last = bin;
    }
    return total;
  }
};

inline Ground line_ground(std::vector<double> positions, Index bins) {
  if (positions.empty()) {
    positions.resize(bins);
    std::iota(positions.begin(), positions.end(), 0.0);
  }
  if (count_of(positions) != bins) {
    fail("positions has ", positions.size(), " values and the samples have ", bins,
         " columns; give one position for each");
  }
  for (const double position : positions) {
    if (!std::isfinite(position)) fail("positions must be finite, got ", position);
  }
  Ground line{
      std::vector<Index>(bins, -1), std::vector<double>(bins), std::vector<Index>(bins), {}};
  std::vector<Index>& order = line.upwards;
  std::iota(order.begin(), order.end(), Index{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return positions[a] < positions[b]; });
  for (Index k = 0; k + 1 < bins; ++k) {
    line.parents[order[k]] = order[k + 1];
    line.lengths[order[k]] = positions[order[k + 1]] - positions[order[k]];
  }
  if (bins > 0) order.pop_back();
  if (std::is_sorted(positions.begin(), positions.end())) line.positions = std::move(positions);
  return line;
}

inline Ground tree_ground(const std::vector<Index>& parents, std::vector<double> lengths,
                          Index bins) {
  const Tree tree(parents);
  if (lengths.empty()) lengths.assign(parents.size(), 1);
  if (lengths.size() != parents.size()) {
    fail("lengths has ", lengths.size(), " values and tree has ", parents.size(),
         " nodes; give the length of the edge above each node");
  }
  if (bins > tree.size()) {
    fail("the samples have ", bins, " columns and tree has only ", tree.size(),
         " nodes; every column needs a node");
  }
  Ground ground{parents, lengths, {tree.downwards.rbegin(), tree.downwards.rend() - 1}, {}};
  for (const Index node : ground.upwards) require_nonnegative("a length", lengths[node]);
  return ground;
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
  TransportPairs(Ground ground, const std::pair<Side, Side>& rows, const RowsPtr& x_flows,
                 const RowsPtr& y_flows, PairsPtr quick, Shape shape, Shape tile, bool matched)
      : Pairs(shape, tile),
        ground_(std::move(ground)),
        x_(rows.first),
        y_(rows.second),
        quick_(std::move(quick)),
        x_totals_(quick_ ? x_flows->masses() : std::vector<double>{}),
        y_totals_(quick_ ? y_flows->masses() : std::vector<double>{}),
        farthest_(ground_.total_length()),
        matched_(matched) {}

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
    }
  }

 private:
  Ground ground_;
  Side x_;
  Side y_;
  PairsPtr quick_;
  std::vector<double> x_totals_;
  std::vector<double> y_totals_;
  double farthest_;
  bool matched_;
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
    return std::make_shared<TransportPairs>(std::move(ground), rows, nullptr, nullptr, nullptr,
                                            shape, tile, request.matched);
  }
  const bool sparse = !parents.empty() && 8 * filled < x->bins();
  const RowsPtr left = flows_of(*rows.first, ground, sparse, request.execution);
  const RowsPtr right = x == y ? left : flows_of(*rows.second, ground, sparse, request.execution);
  const PairsPtr quick = total_variation(left, right, request);
  return std::make_shared<TransportPairs>(std::move(ground), rows, left, right, quick, shape,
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

  Guarantee guarantee() const { return detail::hilbertian; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    return detail::on_rows(detail::transport, x, y, detail::domain_for(unit_mass), request,
                           positions, tree, lengths);
  }
};

}  // namespace genkern
