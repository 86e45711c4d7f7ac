// The sums over branches of which the UniFrac distances are made.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/transport/detail/phylogeny.hpp"

namespace genkern::detail {

/// A value for each branch of each sample. Branches near the root, which many samples reach, are
/// held as dense rows, and the rest as sparse ones.
struct BranchRows {
  /// `places` has each branch's dense column, or -1.
  template <class Value>
  BranchRows(BranchShares shares, std::vector<Index> given_places, const Value& value, bool kept,
             const Execution& execution)
      : places(std::move(given_places)) {
    const Index width = std::count_if(places.begin(), places.end(), [](Index k) { return k >= 0; });
    const Index size = count_of(shares);
    Buffer<double> dense(size * width);
    Compressed sparse;
    sparse.cols = count_of(places);
    Index stored = 0;
    for (const auto& row : shares)
      for (const auto& entry : row) stored += places[entry.first] < 0;
    sparse.columns.resize(stored + 1);
    sparse.values.resize(stored + 1);
    run_serially(execution, [&](Worker& worker) {
      for (Index i = 0, next = 0; i < size; ++i) {
        double* const row = dense.data() + i * width;
        std::fill_n(row, width, 0.0);
        worker.spend(width + count_of(shares[i]));
        // No test decides where a value goes, since the processor could not guess it.
        for (const auto& [branch, share] : std::exchange(shares[i], {})) {
          const Index place = places[branch];
          double* const targets[] = {sparse.values.data() + next, row + std::max<Index>(place, 0)};
          *targets[place >= 0] = value(branch, share);
          sparse.columns[next] = branch;
          next += place < 0;
        }
        sparse.offsets.push_back(next);
      }
    });
    sparse.columns.pop_back();
    sparse.values.pop_back();
    const auto read = [&](Matrix matrix) {
      return std::make_shared<Rows>(std::move(matrix), Domain::measure, 0, "X", execution, kept);
    };
    common = read(dense_matrix(std::move(dense), size, width));
    rare = read(sparse_matrix(std::move(sparse)));
  }

  /// Those that at least the share `least` of the samples reach are dense.
  static std::vector<Index> places_for(const BranchShares& shares, Index branches, double least) {
    std::vector<Index> counts(branches);
    for (const auto& row : shares)
      for (const auto& entry : row) ++counts[entry.first];
    Index width = 0;
    for (Index& count : counts) {
      const bool dense =
          count > 16 && static_cast<double>(count) >= least * static_cast<double>(shares.size());
      count = dense ? width++ : -1;
    }
    return counts;
  }

  std::vector<Index> places;
  RowsPtr common;
  RowsPtr rare;
};

/// Sum b (p + q)^alpha |p - q| / (p + q) over sum b (p + q)^alpha, or NaN where that is doubtful.
class GeneralizedSums final : public Pairs {
 public:
  struct Side {
    Side(const Phylogeny& tree, const Rows& rows, double alpha, const Execution& execution)
        : shares(compressed(branch_shares(tree, rows, execution), tree.size())),
          totals(rows.size()) {
      alone.resize(shares.values.size());
      for_each_sample(rows.size(), 32 * count_of(alone), execution, [&](Index i, Worker& worker) {
        CompensatedSum<double> total;
        for (Index k = shares.offsets[i]; k < shares.offsets[i + 1]; ++k)
          total.add(alone[k] = tree.length(shares.columns[k]) * std::pow(shares.values[k], alpha));
        totals[i] = total.total();
        worker.spend(16 * shares.entries(i).size());
      });
    }

    Compressed shares;
    /// What each branch adds to both sums if the other sample lacks it.
    std::vector<double> alone;
    std::vector<double> totals;
  };
  using SidePtr = std::shared_ptr<const Side>;

  GeneralizedSums(PhylogenyPtr tree, SidePtr x, SidePtr y, double alpha, const Request& request)
      : Pairs(result_shape(x->shares.size(), y->shares.size(), request),
              tile_for(result_shape(x->shares.size(), y->shares.size(), request),
                       static_cast<double>(count_of(y->alone) / (y->shares.size() + 1)))),
        tree_(std::move(tree)),
        x_(std::move(x)),
        y_(std::move(y)),
        alpha_(alpha),
        matched_(request.matched) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    const auto spread = worker.scratch<Own>(tree_->size());
    std::fill_n(spread.data(), tree_->size(), Own{});
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Range own = x_->shares.entries(i), partners = matched_ ? Range{i, i + 1} : cols;
      for (Index k = own.begin; k < own.end; ++k)
        spread[x_->shares.columns[k]] = {x_->shares.values[k], x_->alone[k]};
      for (Index j = partners.begin; j < partners.end; ++j) {
        *out++ = between(spread.data(), x_->totals[i] + y_->totals[j], y_->shares.entries(j));
        worker.spend(y_->shares.entries(j).size() + 1);
      }
      for (Index k = own.begin; k < own.end; ++k) spread[x_->shares.columns[k]] = {};
    }
  }

 private:
  struct Own {
    double share;
    double alone;
  };

  /// Both sums start as if no branch were shared, and the shared ones then correct them.
  double between(const Own* x, double apart, Range entries) const {
    constexpr Index run = 256;
    alignas(64) double p[run], q[run], lengths[run], alone[run];
    double gaps = apart, masses = apart;
    while (entries.size() > 0) {
      Index count = 0;
      for (; count < run && entries.size() > 0; ++entries.begin) {
        const Index branch = y_->shares.columns[entries.begin];
        p[count] = x[branch].share;
        q[count] = y_->shares.values[entries.begin];
        lengths[count] = tree_->length(branch);
        alone[count] = x[branch].alone + y_->alone[entries.begin];
        count += x[branch].share > 0;
      }
      for (; count % lanes<double> != 0; ++count)
        p[count] = q[count] = 1, lengths[count] = alone[count] = 0;
      Doubles gap{}, mass{};
      for (Index k = 0; k < count; k += lanes<double>) {
        const Doubles sum = load(p + k) + load(q + k);
        const Doubles weight = load(lengths + k) * (alpha_ == 0.5 ? sqrt(sum) : pow(sum, alpha_));
        gap += weight * (abs(load(p + k) - load(q + k)) / sum) - load(alone + k);
        mass += weight - load(alone + k);
      }
      gaps += sum_lanes(gap);
      masses += sum_lanes(mass);
    }
    return gaps > 1e-3 * apart ? (std::min)(1.0, gaps / masses) : not_a_number;
  }

  PhylogenyPtr tree_;
  SidePtr x_;
  SidePtr y_;
  double alpha_;
  bool matched_;
};

/// The same two sums for one pair, from masses of twice the precision, so that nothing cancels.
inline std::pair<double, double> careful_branch_sums(const Phylogeny& tree, const Rows& x, Index i,
                                                     const Rows& y, Index j, double alpha,
                                                     Worker& worker) {
  const std::vector<Reached> first = tree.reached(x, i, worker),
                             second = tree.reached(y, j, worker);
  const auto total = [](const std::vector<Reached>& side) {
    return side.empty() ? Mass{1, 0} : side.back().mass;
  };
  double gaps = 0, masses = 0;
  for (std::size_t a = 0, b = 0; a < first.size() || b < second.size();) {
    const Index u = a < first.size() ? first[a].branch : tree.size();
    const Index v = b < second.size() ? second[b].branch : tree.size();
    const Mass p = u <= v ? first[a++].mass : Mass{}, q = v <= u ? second[b++].mass : Mass{};
    const double sum = p.high / total(first).high + q.high / total(second).high;
    if (sum == 0) continue;
    const double weight = tree.length((std::min)(u, v)) * (alpha == 1 ? sum : std::pow(sum, alpha));
    gaps += weight * (share_gap(p, total(first), q, total(second)) / sum);
    masses += weight;
  }
  return {gaps, masses};
}

}  // namespace genkern::detail
