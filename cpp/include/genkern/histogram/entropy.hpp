#pragma once

#include <algorithm>
#include <vector>

#include "genkern/data/eigen.hpp"

namespace genkern {
namespace detail {

inline std::vector<double> entropies(const Rows& rows, const Execution& execution) {
  std::vector<double> result(static_cast<std::size_t>(rows.size()));
  for_each_sample(rows.size(), rows.matrix().stored(), execution, [&](Index i, Worker& worker) {
    CompensatedSum<Doubles> sum;
    rows.matrix().visit_row(i, [&](const auto* values, Index count) {
      for (Index k = 0; k < count; k += lanes<double>) {
        sum.add(-xlogx(load_first<double>(values + k, count - k) / rows.divisor(i)));
        worker.spend(lanes<double>);
      }
    });
    // A histogram's one bin may be a rounding above 1.
    const double least = rows.domain() == Domain::histogram ? 0 : -infinity;
    result[static_cast<std::size_t>(i)] = (std::max)(least, sum.total());
  });
  return result;
}

}  // namespace detail

/// The sum of -p log p for each row, in nats.
template <class Samples>
std::vector<double> entropy(const Samples& samples, bool unit_mass = true,
                            const Execution& execution = {}) {
  const detail::Rows rows(detail::as_matrix(samples), detail::domain_for(unit_mass), 0, "X",
                          execution);
  return detail::entropies(rows, execution);
}

}  // namespace genkern
