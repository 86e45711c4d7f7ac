#pragma once

#include <algorithm>
#include <vector>

#include "genkern/data/rows.hpp"
#include "genkern/engine/sweep.hpp"

namespace genkern::detail {

/// The nonzero bins of each row, prepared for one term. Always in double: these loops are bound
/// by scattered additions, which are no faster in float.
template <int Planes>
class SparseRows {
 public:
  using Values = Bin<Doubles, Planes>;

  /// `prepare(i, values)` gives the planes for raw nonzero values of row i.
  template <class Prepare>
  SparseRows(const Rows& rows, const Prepare& prepare, const Execution& execution)
      : offsets_(static_cast<std::size_t>(rows.size()) + 1),
        plane_stride_(rows.nonzeros() + lanes<double>),
        bins_(rows.nonzeros()),
        values_(Planes * plane_stride_) {
    for (std::size_t i = 0; i + 1 < offsets_.size(); ++i) {
      offsets_[i + 1] = offsets_[i] + rows.nonzeros(static_cast<Index>(i));
    }
    const Index work = rows.matrix().stored() + 8 * rows.nonzeros();
    for_each_sample(size(), work, execution, [&](Index i, Worker& worker) {
      const Range range = entries(i);
      Index filled = range.begin;
      rows.for_each_nonzero(i, worker, [&](Index bin, double value) {
        bins_[filled] = bin;
        values_[filled++] = value;
      });
      if (filled != range.end) fail("the samples changed during the call");
      for (Index k = range.begin; k < range.end; k += lanes<double>) {
        const Values planes = prepare(i, load_first<double>(&values_[k], range.end - k));
        for (int plane = 0; plane < Planes; ++plane) {
          for (int l = 0; l < lanes<double> && k + l < range.end; ++l) {
            values_[plane * plane_stride_ + k + l] =
                lane(planes[static_cast<std::size_t>(plane)], l);
          }
        }
        worker.spend(lanes<double>);
      }
    });
  }

  Index size() const { return static_cast<Index>(offsets_.size()) - 1; }
  Range entries(Index i) const { return entries(Range{i, i + 1}); }
  Range entries(Range rows) const {
    return {offsets_[static_cast<std::size_t>(rows.begin)],
            offsets_[static_cast<std::size_t>(rows.end)]};
  }
  const Index* bins() const { return bins_.data(); }
  const double* plane(int k) const { return values_.data() + k * plane_stride_; }

  /// The sum of `function(bin)` over row i.
  template <class Function>
  double sum(Index i, const Function& function, Worker& worker) const {
    const Range range = entries(i);
    CompensatedSum<Doubles> total;
    for (Index k = range.begin; k < range.end; k += lanes<double>) {
      Values planes;
      for (int p = 0; p < Planes; ++p) {
        planes[static_cast<std::size_t>(p)] = load_first<double>(plane(p) + k, range.end - k);
      }
      total.add(function(planes));
      worker.spend(lanes<double>);
    }
    return total.total();
  }

 private:
  std::vector<Index> offsets_;
  Index plane_stride_;
  Buffer<Index> bins_;
  Buffer<double> values_;
};

/// One row, and what stands in plane 0 for the bins that it lacks.
template <int Planes>
struct SparseRow {
  const SparseRows<Planes>& rows;
  Index index;
  double background = 0;
};

/// Lines two rows up over the bins that either has, and calls `consume(x, y, padded_length)` on
/// one run of them at a time. Returns the number of those bins.
template <int Planes, class Consume>
Index merge_rows(SparseRow<Planes> x, SparseRow<Planes> y, Worker& worker, const Consume& consume) {
  constexpr Index run = packs_per_run * lanes<double>;
  alignas(64) double p[Planes][run];
  alignas(64) double q[Planes][run];
  Range left = x.rows.entries(x.index);
  Range right = y.rows.entries(y.index);
  const Index* const x_bins = x.rows.bins();
  const Index* const y_bins = y.rows.bins();
  constexpr Index none = (std::numeric_limits<Index>::max)();
  Index merged = 0;
  while (left.size() > 0 || right.size() > 0) {
    // Nearly equal rows, for which this is needed, mostly have the same bins.
    const Index most = (std::min)({run, left.size(), right.size()});
    const bool aligned =
        std::equal(x_bins + left.begin, x_bins + left.begin + most, y_bins + right.begin);
    Index n = aligned ? most : 0;
    for (int k = 0; k < Planes; ++k) {
      std::copy_n(x.rows.plane(k) + left.begin, n, p[k]);
      std::copy_n(y.rows.plane(k) + right.begin, n, q[k]);
    }
    left.begin += n;
    right.begin += n;
    for (; n < run && (left.size() > 0 || right.size() > 0); ++n) {
      const Index a = left.size() > 0 ? x_bins[left.begin] : none;
      const Index b = right.size() > 0 ? y_bins[right.begin] : none;
      for (int k = 0; k < Planes; ++k) {
        p[k][n] = a <= b ? x.rows.plane(k)[left.begin] : k == 0 ? x.background : 0;
        q[k][n] = b <= a ? y.rows.plane(k)[right.begin] : k == 0 ? y.background : 0;
      }
      left.begin += a <= b;
      right.begin += b <= a;
    }
    merged += n;
    for (; n % lanes<double> != 0; ++n) {
      for (int k = 0; k < Planes; ++k) p[k][n] = q[k][n] = 0;
    }
    consume(Panel<double, Planes>{p[0], 0, run}, Panel<double, Planes>{q[0], 0, run}, n);
    worker.spend(n);
  }
  return merged;
}

/// A term's sum between two sparse rows, without the split. `bins` matters only with backgrounds.
template <class Term, int Planes>
double merged_sum(const Term& term, SparseRow<Planes> x, SparseRow<Planes> y, Index bins,
                  Worker& worker) {
  double total = 0;
  const auto add = [&](const auto& function) {
    double sum = 0;
    const Index merged = merge_rows(x, y, worker, [&](const auto& p, const auto& q, Index length) {
      sum += sum_pair(p, q, length, function, worker);
    });
    if (x.background > 0 && merged < bins) {
      const Bin<Doubles, Planes> p{splat<Doubles>(x.background)};
      const Bin<Doubles, Planes> q{splat<Doubles>(y.background)};
      sum += static_cast<double>(bins - merged) * lane(function(p, q), 0);
    }
    total += sum;
  };
  if constexpr (is_distance<Term>) {
    Term::exact_parts(term, add);
    return total;
  } else {
    add(cross_of(term));
    return Term::cross_weight * total;
  }
}

}  // namespace genkern::detail
