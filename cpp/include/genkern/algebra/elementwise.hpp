// Pairs made from other pairs, entry by entry and a tile at a time, so without a second matrix.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/algebra/widened.hpp"
#include "genkern/detail/elementary.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

/// values[k] = function(values[k], others[k]...)
template <class Function, class... Others>
void apply(const Function& function, Index count, double* values, const Others*... others) {
  constexpr int group = 4 * lanes<double>;  // independent packs hide the latency of a polynomial
  const auto apply_group = [&](double* first, const auto*... rest) {
    Doubles results[4];
    GENKERN_UNROLL
    for (int g = 0; g < 4; ++g) {
      results[g] = function(load(first + g * lanes<double>), load(rest + g * lanes<double>)...);
    }
    GENKERN_UNROLL
    for (int g = 0; g < 4; ++g) store(first + g * lanes<double>, results[g]);
  };
  const Index whole = count / group * group;
  const auto padded_tail = [&](const double* all) {
    std::array<double, group> tail{};
    std::copy(all + whole, all + count, tail.begin());
    return tail;
  };
  for (Index k = 0; k < whole; k += group) apply_group(values + k, others + k...);
  if (whole == count) return;
  auto tail = padded_tail(values);
  apply_group(tail.data(), padded_tail(others).data()...);
  std::copy_n(tail.begin(), count - whole, values + whole);
}

template <class Function>
class Transformed final : public Pairs {
 public:
  Transformed(PairsPtr base, Function function, PairsPtr logarithm)
      : Pairs(base->shape(), base->tile()),
        base_(std::move(base)),
        function_(std::move(function)),
        logarithm_(std::move(logarithm)) {}

  PairsPtr logarithm() const override { return logarithm_; }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    base_->compute(rows, cols, out, worker);
    apply(function_, rows.size() * cols.size(), out);
  }

 private:
  PairsPtr base_;
  Function function_;
  PairsPtr logarithm_;
};

/// The same values in tiles of another shape.
class Retiled final : public Pairs {
 public:
  Retiled(PairsPtr base, Shape tile) : Pairs(base->shape(), tile), base_(std::move(base)) {}

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    base_->compute(rows, cols, out, worker);
  }

 private:
  PairsPtr base_;
};

template <class Function>
class Combined final : public Pairs {
 public:
  Combined(PairsPtr first, PairsPtr second, Function function)
      : Pairs(first->shape(), common_tile(first->tile(), second->tile())),
        first_(std::move(first)),
        second_(std::move(second)),
        function_(std::move(function)) {
    if (shape().rows != second_->shape().rows || shape().cols != second_->shape().cols) {
      fail("the parts of an expression see different numbers of samples");
    }
  }

  void compute(Range rows, Range cols, double* out, Worker& worker) const override {
    const Index count = rows.size() * cols.size();
    first_->compute(rows, cols, out, worker);
    const auto other = worker.scratch<double>(count);
    second_->compute(rows, cols, other.data(), worker);
    apply(function_, count, out, other.data());
  }

 private:
  /// A part with small tiles is slow, and must be shared out; else an index wants wide ones.
  static Shape common_tile(Shape a, Shape b) {
    const Index a_area = a.rows * a.cols;
    const Index b_area = b.rows * b.cols;
    if ((std::min)(a_area, b_area) < 2000) return a_area <= b_area ? a : b;
    return a.cols >= b.cols ? a : b;
  }

  PairsPtr first_;
  PairsPtr second_;
  Function function_;
};

/// `function` takes and returns Doubles.
template <class Function>
PairsPtr transform(PairsPtr base, Function function, PairsPtr logarithm = nullptr) {
  return std::make_shared<Transformed<Function>>(std::move(base), std::move(function),
                                                 std::move(logarithm));
}

template <class Function>
PairsPtr combine(PairsPtr first, PairsPtr second, Function function) {
  return std::make_shared<Combined<Function>>(std::move(first), std::move(second),
                                              std::move(function));
}

inline PairsPtr retiled(PairsPtr base, Shape tile) {
  return std::make_shared<Retiled>(std::move(base), tile);
}

inline PairsPtr sum_of(const PairsPtr& a, const PairsPtr& b) {
  return with_wide(combine(a, b, [](Doubles u, Doubles v) { return u + v; }), a, b,
                   [](Wide u, Wide v) { return u + v; });
}

/// log(exp(a) + exp(b))
inline PairsPtr log_sum_of(const PairsPtr& a, const PairsPtr& b) {
  return with_wide(combine(a, b, [](Doubles u, Doubles v) { return log_add(u, v); }), a, b,
                   [](Wide u, Wide v) { return wide_mixture(u, 1, v, 1, true); });
}

/// One value for each row, or one for each column, repeated across the matrix.
class Broadcast final : public Pairs {
 public:
  Broadcast(std::vector<double> values, bool by_row, Shape shape)
      : Pairs(shape, tile_for(shape, 1)), values_(std::move(values)), by_row_(by_row) {}

  void compute(Range rows, Range cols, double* out, Worker&) const override {
    for (Index i = rows.begin; i < rows.end; ++i) {
      out = by_row_ ? std::fill_n(out, cols.size(), values_.data()[i])
                    : std::copy_n(values_.data() + cols.begin, cols.size(), out);
    }
  }

 private:
  std::vector<double> values_;
  bool by_row_;
};

/// The values function(u[i], v[j]).
template <class Function>
PairsPtr outer(std::vector<double> u, std::vector<double> v, const Request& request,
               Function function) {
  const Shape shape =
      result_shape(static_cast<Index>(u.size()), static_cast<Index>(v.size()), request);
  return combine(std::make_shared<Broadcast>(std::move(u), true, shape),
                 std::make_shared<Broadcast>(std::move(v), request.matched, shape), function);
}

inline PairsPtr outer_sum(std::vector<double> u, std::vector<double> v, const Request& request) {
  return outer(std::move(u), std::move(v), request, [](Doubles a, Doubles b) { return a + b; });
}

}  // namespace genkern::detail
