// Explicit features for the additive kernels (Vedaldi and Zisserman 2012).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "genkern/gram.hpp"

namespace genkern {

/// `hellinger` is the square root of each bin, and `linear` the bin itself; both are exact.
enum class MapKind { jensen_shannon, chi_squared, intersection, hellinger, linear };

namespace detail {

inline constexpr Index largest_map_order = 100;

inline bool is_exact(MapKind kind) { return kind == MapKind::hellinger || kind == MapKind::linear; }

/// The squared amplitudes at the frequencies 0, step, ..., order * step.
inline std::vector<double> map_weights(MapKind kind, Index order, double step) {
  if (order < 0 || order > largest_map_order) {
    fail("order must be between 0 and ", largest_map_order, ", got ", order);
  }
  require_positive("step", step);
  if (is_exact(kind)) return {1.0};
  std::vector<double> weights;
  for (Index j = 0; j <= order; ++j) {
    const double frequency = static_cast<double>(j) * step;
    const double sech = 1 / std::cosh(pi * frequency);
    const double cauchy = 1 / (1 + 4 * frequency * frequency);
    const double spectrum = kind == MapKind::chi_squared    ? sech
                            : kind == MapKind::intersection ? 2 / pi * cauchy
                                                            : sech * cauchy / ln2;
    weights.push_back((j == 0 ? 1 : 2) * step * spectrum);
  }
  return weights;
}

/// The largest error of one bin, relative to the larger of its two values.
inline double map_error(MapKind kind, Index order, double step) {
  const std::vector<double> weights = map_weights(kind, order, step);
  double worst = 0;
  for (int k = 0; k < 200 && !is_exact(kind); ++k) {
    const double gap = 1e-3 * k * k;  // between the logarithms
    const double low = std::exp(-gap);
    const double exact = kind == MapKind::chi_squared ? 2 * low / (1 + low)
                         : kind == MapKind::intersection
                             ? low
                             : ((1 + low) * std::log1p(low) + low * gap) / (2 * ln2);
    double sum = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      sum += weights[j] * std::cos(static_cast<double>(j) * step * gap);
    }
    worst = (std::max)(worst, std::abs(std::sqrt(low) * sum - exact));
  }
  return worst;
}

/// The hundredth with the least error.
inline double best_map_step(MapKind kind, Index order) {
  double best = 1;
  double least = map_error(kind, order, best);
  for (int k = 5; k <= 200; ++k) {
    const double error = map_error(kind, order, k / 100.0);
    if (error < least) best = k / 100.0, least = error;
  }
  return best;
}

/// Bin b has the features b * per_bin(), ...; histograms have one more, which marks an empty row.
class BinFeatures {
 public:
  BinFeatures(const RowsPtr& rows, MapKind kind, Index order, double step)
      : rows_(rows), linear_(kind == MapKind::linear), step_(step) {
    for (const double weight : map_weights(kind, order, step)) roots_.push_back(std::sqrt(weight));
    if (rows->domain() == Domain::vector || rows->smoothing() != 0)
      fail("a map takes plain counts");
    if (rows->bins() > (Index{1} << 54)) fail("X has too many columns to number their features");
  }

  Index size() const { return rows_->size(); }
  Index per_bin() const { return 2 * static_cast<Index>(roots_.size()) - 1; }
  Index width() const { return rows_->bins() * per_bin() + (rows_->domain() == Domain::histogram); }
  Index stored(Index i) const { return rows_->is_empty(i) ? 1 : rows_->nonzeros(i) * per_bin(); }
  Index stored() const {
    const auto empty = static_cast<Index>(rows_->empty_rows().size());
    return (rows_->nonzeros() - empty) * per_bin() + empty;
  }

  template <class T>
  void write_dense(T* out, const Execution& execution) const {
    for_each_row(size() * width() / 4, execution, [&](Index i, Worker& worker) {
      T* const row = out + i * width();
      std::fill_n(row, width(), T{});
      visit(i, worker, [&](Index column, double value) { row[column] = static_cast<T>(value); });
    });
  }

  /// Compressed rows, with stored() values and columns, and size() + 1 offsets.
  template <class T, class I>
  void write_sparse(T* values, I* columns, I* offsets, const Execution& execution) const {
    // The caller's memory is only written: it may overlap, or change meanwhile.
    std::vector<Index> starts{0};
    for (Index i = 0; i < size(); ++i) starts.push_back(starts.back() + stored(i));
    std::transform(starts.begin(), starts.end(), offsets,
                   [](Index k) { return static_cast<I>(k); });
    for_each_row(0, execution, [&](Index i, Worker& worker) {
      Index k = starts[i];
      visit(i, worker, [&](Index column, double value) {
        columns[k] = static_cast<I>(column);
        values[k++] = static_cast<T>(value);
      });
      if (k != starts[i + 1]) fail("the samples changed during the call");
    });
  }

 private:
  template <class Body>
  void for_each_row(Index extra_work, const Execution& execution, const Body& body) const {
    Progress progress(execution, size());
    for_each_sample(size(), 8 * stored() + extra_work, progress.watched(),
                    [&](Index i, Worker& worker) {
                      body(i, worker);
                      progress.add(1);
                    });
    progress.report();
  }

  template <class Emit>
  void visit(Index i, Worker& worker, const Emit& emit) const {
    if (rows_->is_empty(i)) return emit(width() - 1, 1.0);
    rows_->for_each_nonzero(i, worker, [&](Index bin, double count) {
      const double value = count / rows_->divisor(i);
      const double root = linear_ ? value : std::sqrt(value);
      Index column = bin * per_bin();
      emit(column++, root * roots_[0]);
      if (roots_.size() == 1) return;
      // Each frequency is the last one turned by the same angle.
      const double angle = value > 0 ? step_ * std::log(value) : 0;
      const double cosine = std::cos(angle);
      const double sine = std::sin(angle);
      double x = root;
      double y = 0;
      for (std::size_t j = 1; j < roots_.size(); ++j) {
        const double turned = x * cosine - y * sine;
        y = x * sine + y * cosine;
        x = turned;
        emit(column++, x * roots_[j]);
        emit(column++, y * roots_[j]);
      }
    });
  }

  RowsPtr rows_;
  bool linear_;
  double step_;
  std::vector<double> roots_;
};

}  // namespace detail

/// 2 order + 1 features a bin, whose inner products approach an additive kernel.
struct AdditiveFeatureMap {
  MapKind kind = MapKind::jensen_shannon;
  Index order = 3;
  /// Between frequencies; 0 chooses the best for the order.
  double step = 0;
  bool unit_mass = true;

  template <class Derived>
  auto operator()(const Eigen::DenseBase<Derived>& x, const Execution& execution = {}) const {
    const auto map = features(x, execution);
    GramMatrix<detail::PrecisionOf<Derived>> result(map.size(), map.width());
    map.write_dense(result.data(), execution);
    return result;
  }

  template <class Derived>
  auto operator()(const Eigen::SparseMatrixBase<Derived>& x,
                  const Execution& execution = {}) const {
    const auto map = features(x, execution);
    Eigen::SparseMatrix<detail::PrecisionOf<Derived>, Eigen::RowMajor, Index> result(map.size(),
                                                                                     map.width());
    result.resizeNonZeros(map.stored());
    map.write_sparse(result.valuePtr(), result.innerIndexPtr(), result.outerIndexPtr(), execution);
    return result;
  }

 private:
  template <class X>
  detail::BinFeatures features(const X& x, const Execution& execution) const {
    const auto rows = std::make_shared<const detail::Rows>(
        detail::as_matrix(x), detail::domain_for(unit_mass), 0, "X", execution);
    return {rows, kind, order, step == 0 ? detail::best_map_step(kind, order) : step};
  }
};

}  // namespace genkern
