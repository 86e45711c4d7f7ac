#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/data/kept.hpp"
#include "genkern/data/matrix.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/detail/parallel.hpp"

namespace genkern::detail {

enum class Domain { vector, measure, histogram, logits };

inline Domain domain_for(bool unit_mass) { return unit_mass ? Domain::histogram : Domain::measure; }

/// A matrix whose values have been checked, and what is needed to read its rows in a domain:
/// bin b of row i is (value + smoothing) / divisor. An empty histogram is a point mass on one
/// extra bin, number bins(). Logits are only checked here, and read by their own engines.
class Rows {
 public:
  Rows(Matrix matrix, Domain domain, double smoothing, const char* name, const Execution& execution,
       bool kept = false)
      : matrix_(std::move(matrix)),
        kept_(kept ? std::make_shared<Kept>() : nullptr),
        domain_(domain),
        smoothing_(smoothing),
        summaries_(static_cast<std::size_t>(matrix_.rows)) {
    require_nonnegative("smoothing", smoothing);
    if (domain == Domain::logits && matrix_.sparse()) {
      fail(name,
           " is sparse, but a missing logit could mean 0 or a masked bin; pass a dense array, with "
           "minus infinity for what is masked");
    }
    for_each_sample(size(), matrix_.stored() / 4, execution, [&](Index i, Worker& worker) {
      matrix_.visit_row(i, [&](const auto* values, Index count) {
        summaries_[static_cast<std::size_t>(i)] = domain == Domain::logits
                                                      ? summarise_logits(values, count, worker)
                                                      : summarise(values, count, worker);
      });
    });
    float32_ = matrix_.float32;
    for (Index i = 0; i < size(); ++i) {
      const double total = summary(i).total;
      if (!(total <= largest_total()))
        domain == Domain::logits ? refuse_logits(i, name) : refuse(i, name);
      if (is_empty(i)) empty_rows_.push_back(i);
      nonzeros_ += nonzeros(i);
      // Squares of such values would leave the range of a float.
      const bool extreme = total > 1e10 || (total > 0 && total < 1e-10);
      if (extreme && domain != Domain::histogram) float32_ = false;
      if (smoothing > 0 && smoothing < 1e-30 * divisor(i)) float32_ = false;
    }
  }

  const Matrix& matrix() const { return matrix_; }
  Domain domain() const { return domain_; }
  double smoothing() const { return smoothing_; }
  Index size() const { return matrix_.rows; }
  Index bins() const { return matrix_.cols; }
  /// Whether float arithmetic will do.
  bool float32() const { return float32_; }
  const std::vector<Index>& empty_rows() const { return empty_rows_; }
  bool is_empty(Index i) const { return domain_ == Domain::histogram && summary(i).total == 0; }
  Index nonzeros() const { return nonzeros_; }
  Index nonzeros(Index i) const { return is_empty(i) ? 1 : summary(i).nonzeros; }
  double divisor(Index i) const { return summary(i).divisor; }
  double largest_logit(Index i) const { return summary(i).divisor; }

  /// Whether these rows will be used again, so that what is prepared from them stays with them.
  bool kept() const { return kept_ != nullptr; }

  /// The T that `make()` returns, which may depend on nothing but these rows and `term`.
  template <class T, class Term, class Make>
  std::shared_ptr<const T> prepared(const Term& term, const Make& make) const {
    return kept_ ? kept_->get<T>(term, make) : std::make_shared<const T>(make());
  }

  /// The total of a row before rescaling.
  double mass(Index i) const { return summary(i).total; }
  std::vector<double> masses() const {
    std::vector<double> totals;
    totals.reserve(summaries_.size());
    for (const Summary& row : summaries_) totals.push_back(row.total);
    return totals;
  }

  /// Writes bins of a dense row, and zeros past the last.
  template <class T>
  void read(Index i, Range range, T* out) const {
    const Index count = std::clamp<Index>(bins() - range.begin, 0, range.size());
    const double shift = smoothing_;
    const double by = divisor(i);
    matrix_.visit_row(i, [&](const auto* values, Index) {
      if (shift == 0 && by == 1) {  // adding 0 clears the sign of a negative zero
        for (Index b = 0; b < count; ++b) out[b] = static_cast<T>(values[range.begin + b] + 0);
        return;
      }
      for (Index b = 0; b < count; ++b) {
        out[b] = static_cast<T>((static_cast<double>(values[range.begin + b]) + shift) / by);
      }
    });
    std::fill(out + count, out + range.size(), T{});
    if (is_empty(i) && range.begin <= bins() && bins() < range.end) out[count] = 1;
  }

  /// Calls visit(bin, value), in order, on the nonzero values before smoothing and rescaling.
  template <class Visit>
  void for_each_nonzero(Index i, Worker& worker, const Visit& visit) const {
    if (is_empty(i)) return visit(bins(), 1.0);
    matrix_.visit_row(i, [&](const auto* values, Index count) {
      Index left = nonzeros(i);  // never more, even if another thread writes to the input
      for (Index first = 0; first < count; first += stretch) {
        const Index last = (std::min)(count, first + stretch);
        for (Index k = first; k < last && left > 0; ++k) {
          if (values[k] == 0) continue;
          visit(matrix_.column(i, k), static_cast<double>(values[k]));
          --left;
        }
        worker.spend(last - first);
      }
    });
  }

 private:
  static constexpr Index stretch = 1 << 14;

  struct Summary {
    double total;    // of absolute values; NaN if one is not allowed
    double divisor;  // or the largest logit
    Index nonzeros;
  };

  const Summary& summary(Index i) const { return summaries_[static_cast<std::size_t>(i)]; }

  double largest_total() const {
    if (domain_ == Domain::histogram) return (std::numeric_limits<double>::max)();
    return domain_ == Domain::measure ? 1e300 : 1e150;
  }

  template <class T>
  Summary summarise(const T* values, Index count, Worker& worker) const {
    // Compensated, so that the total does not depend on where a layout puts the zeros.
    CompensatedSum<Doubles> sum;
    Doubles least{};
    Doubles nonzeros{};
    for (Index first = 0; first < count; first += stretch) {
      const Index last = (std::min)(count, first + stretch);
      for (Index k = first; k < last; k += lanes<double>) {
        const Doubles v = load_first<double>(values + k, last - k);
        sum.add(abs(v));
        least = minimum(v, least);
        nonzeros += v != 0 ? splat<Doubles>(1) : Doubles{};
      }
      worker.spend(last - first);
    }
    const bool signed_measure = domain_ != Domain::vector && any(least < 0);
    const double total = sum.total() + smoothing_ * static_cast<double>(bins());
    const bool rescaled = domain_ == Domain::histogram && total > 0;
    return {signed_measure ? not_a_number : total, rescaled ? divisor_for<T>(total) : 1,
            static_cast<Index>(sum_lanes(nonzeros))};
  }

  /// Below this, no difference of two logits overflows.
  static constexpr double logit_limit = 1e290;

  template <class T>
  static Summary summarise_logits(const T* values, Index count, Worker& worker) {
    auto top = splat<Doubles>(-infinity);
    Index k = 0;
    const auto take = [&](Doubles v) {
      top = maximum(top, v <= logit_limit ? v : splat<Doubles>(infinity));
    };
    for (; k + lanes<double> <= count; k += lanes<double>) take(load_as<double>(values + k));
    for (; k < count; ++k) take(splat<Doubles>(values[k]));
    worker.spend(count);
    const double largest = -least_lane(-top);
    return {std::isfinite(largest) ? 1 : not_a_number, largest, count};
  }

  [[noreturn]] void refuse_logits(Index i, const char* name) const {
    matrix_.visit_row(i, [&](const auto* values, Index count) {
      for (Index k = 0; k < count; ++k) {
        if (values[k] <= logit_limit) continue;
        if (std::isnan(values[k]))
          fail(name, " has NaN at row ", i, ", column ", k, "; a masked logit is minus infinity");
        fail(name, " has ", values[k], " at row ", i, ", column ", k, "; logits must be below ",
             logit_limit, ", so compute them in a wider type if they overflowed");
      }
    });
    fail("row ", i, " of ", name,
         " is wholly masked: it has no finite logit, and so no softmax; drop it");
  }

  /// A row that already sums to 1 (or 2, 4, ...) but for rounding is not rounded a second time.
  template <class T>
  static double divisor_for(double total) {
    const double power = bit_cast<double>((bits(total) + (1ULL << 51)) >> 52 << 52);
    const auto rounding = 2 * static_cast<double>(std::numeric_limits<T>::epsilon());
    return std::abs(total - power) <= rounding * total ? power : total;
  }

  /// Clipping suits only rounding errors: it would turn log-probabilities into zeros.
  static const char* remedy_for_negatives(double lowest, double highest) {
    if (highest == 0) {
      return "pass their exponentials if they are log-probabilities, or give a divergence "
             "logits=True, or use a kernel for vectors";
    }
    if (-lowest <= 1e-6 * highest) return "clip what rounding has left below 0";
    return "pass their softmax if they are logits, or give a divergence logits=True, or use a "
           "kernel for vectors";
  }

  [[noreturn]] void refuse(Index i, const char* name) const {
    matrix_.visit_row(i, [&](const auto* values, Index count) {
      double lowest = 0, highest = 0;
      for (Index k = 0; k < count; ++k) {
        lowest = std::min<double>(lowest, values[k]);
        highest = std::max<double>(highest, values[k]);
      }
      for (Index k = 0; k < count; ++k) {
        if (values[k] < 0 && domain_ != Domain::vector) {
          fail("Negative values in data: ", name, " has ", values[k], " at row ", i, ", column ",
               matrix_.column(i, k), "; counts and histograms must be nonnegative, so ",
               remedy_for_negatives(lowest, highest));
        }
        if (!std::isfinite(values[k])) {
          fail(name, " has ", std::isnan(values[k]) ? "NaN" : "an infinite value", " at row ", i,
               ", column ", matrix_.column(i, k), "; impute or drop it");
        }
      }
    });
    fail(name, " is too large at row ", i, ": its values add up to more than ", largest_total(),
         "; divide the data by a constant");
  }

  Matrix matrix_;
  std::shared_ptr<Kept> kept_;
  Domain domain_;
  double smoothing_;
  std::vector<Summary> summaries_;
  std::vector<Index> empty_rows_;
  Index nonzeros_ = 0;
  bool float32_ = false;
};

using RowsPtr = std::shared_ptr<const Rows>;

inline void check_comparable(const Rows& x, const Rows& y, bool logits = false) {
  if (x.bins() != y.bins()) {
    fail("X has ", x.bins(), " columns and Y has ", y.bins(),
         "; build both with the same bins or vocabulary");
  }
  if (x.domain() != y.domain() || (x.domain() == Domain::logits) != logits ||
      x.smoothing() != y.smoothing()) {
    fail("X and Y were read with different settings");
  }
}

}  // namespace genkern::detail
