// Rows that the core derives from other samples.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "genkern/data/rows.hpp"
#include "genkern/pairs.hpp"

namespace genkern::detail {

template <class Container>
Index count_of(const Container& items) {
  return static_cast<Index>(items.size());
}

/// A sparse matrix that owns its memory and grows a row at a time.
struct Compressed {
  Index cols = 0;
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  std::vector<double> values;

  Index size() const { return count_of(offsets) - 1; }
  Range entries(Index row) const { return {offsets[row], offsets[row + 1]}; }
  void add(Index column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(count_of(values)); }
};

inline Matrix sparse_matrix(Compressed rows) {
  const auto own = std::make_shared<Compressed>(std::move(rows));
  return {own->size(),         own->cols,           false, own->values.data(),
          own->offsets.data(), own->columns.data(), own};
}

inline Matrix dense_matrix(Buffer<double> values, Index rows, Index cols) {
  const auto own = std::make_shared<Buffer<double>>(std::move(values));
  return {rows, cols, false, own->data(), nullptr, nullptr, own};
}

/// Runs `task(worker)` on this thread, where it can be interrupted.
template <class Task>
void run_serially(const Execution& execution, const Task& task) {
  parallel_for(1, execution, [&](Index, Worker& worker) { task(worker); });
}

/// The rescaled nonzero bins. Empty rows stay empty.
inline Compressed nonzeros_of(const Rows& rows, const Execution& execution) {
  Compressed result;
  result.cols = rows.bins();
  result.columns.reserve(rows.nonzeros());
  result.values.reserve(rows.nonzeros());
  run_serially(execution, [&](Worker& worker) {
    for (Index i = 0; i < rows.size(); ++i) {
      rows.for_each_nonzero(i, worker, [&](Index bin, double value) {
        if (bin < rows.bins()) result.add(bin, value / rows.divisor(i));
      });
      result.end_row();
    }
  });
  return result;
}

/// `make(x)` and `make(y)`; one object if they are one object.
template <class Samples, class Make>
auto prepare_both(const Samples& x, const Samples& y, bool same, const Make& make) {
  using Prepared = const decltype(make(x));
  const auto first = std::make_shared<Prepared>(make(x));
  return std::pair(first, same ? first : std::make_shared<Prepared>(make(y)));
}

}  // namespace genkern::detail
