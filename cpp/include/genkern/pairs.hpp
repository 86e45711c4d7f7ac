#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "genkern/detail/error.hpp"
#include "genkern/detail/wide.hpp"
#include "genkern/execution.hpp"
#include "genkern/index.hpp"

namespace genkern {

/// What is asked of a kernel, besides the samples.
struct Request {
  Execution execution;
  /// False: every x against every y. True: one column, with x[i] against y[i] in row i.
  bool matched = false;
};

struct Shape {
  Index rows = 0;
  Index cols = 0;
};

namespace detail {
/// Writes a tile, as `Pairs::compute` does.
using WideTiles = std::function<void(Range, Range, Wide*, Worker&)>;
struct Bounds;
}  // namespace detail

/// A matrix of values between two prepared sets of samples, computed a tile at a time.
/// Every kernel produces one; the driver and the combinators know nothing else of kernels.
class Pairs {
 public:
  Pairs(Shape shape, Shape tile) : shape_(shape), tile_(tile) {}
  Pairs(const Pairs&) = delete;
  Pairs& operator=(const Pairs&) = delete;
  virtual ~Pairs() = default;

  Shape shape() const { return shape_; }
  /// The tile that it computes best. It never depends on the number of threads.
  Shape tile() const { return tile_; }

  /// Writes any nonempty tile to `out`, row after row. Called from several threads at once.
  virtual void compute(Range rows, Range cols, double* out, Worker& worker) const = 0;

  /// The logarithms, if these values are their exponentials; they neither overflow nor underflow.
  virtual std::shared_ptr<const Pairs> logarithm() const { return nullptr; }

  /// For the library's own use: the values with exponents beyond those of a double, for as long as
  /// this object lives.
  virtual detail::WideTiles wide(const Execution&) const {
    return [this](Range rows, Range cols, detail::Wide* out, Worker& worker) {
      const Index count = rows.size() * cols.size();
      const auto plain = worker.scratch<double>(count);
      const auto logs = logarithm();
      (logs ? *logs : *this).compute(rows, cols, plain.data(), worker);
      for (Index k = 0; k < count; ++k) out[k] = logs ? detail::Wide::exp(plain[k]) : plain[k];
    };
  }

  /// For the library's own use: lower bounds, if they are much cheaper than the values. Then a
  /// value has the same bits in every tile.
  virtual std::shared_ptr<const detail::Bounds> bounds() const { return nullptr; }

 private:
  Shape shape_;
  Shape tile_;
};

using PairsPtr = std::shared_ptr<const Pairs>;

namespace detail {

inline Shape result_shape(Index x_size, Index y_size, const Request& request) {
  if (!request.matched) return {x_size, y_size};
  if (x_size != y_size) {
    fail("X has ", x_size, " samples and Y has ", y_size, ", so they cannot be matched up");
  }
  return {x_size, 1};
}

/// A tile that fits in cache, and is short enough to share out when a pair takes many `cycles`.
inline Shape tile_for(Shape shape, double cycles) {
  const auto area = static_cast<Index>(std::clamp(4e6 / (cycles + 1), 1.0, 48.0 * 248));
  const Index most_rows = area >= 48 * 48 ? 48 : area >= 144 ? 12 : 1;
  const Index rows = std::clamp<Index>(shape.rows, 1, most_rows);
  const Index cols = std::clamp<Index>(shape.cols, 1, area >= 144 ? area / rows / 4 * 4 : area);
  return {cols < area / rows / 2 ? area / cols : rows, cols};
}

}  // namespace detail
}  // namespace genkern
