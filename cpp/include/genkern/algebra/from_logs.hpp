#pragma once

#include <memory>
#include <vector>

#include "genkern/algebra/diagonal.hpp"

namespace genkern::detail {

template <class Samples>
bool is_same_set(const Samples& x, const Samples& y) {
  return &x == &y;
}

template <class Samples>
bool is_same_set(const std::shared_ptr<Samples>& x, const std::shared_ptr<Samples>& y) {
  return x == y;
}

/// `logs(x, y, request)`, normalised if asked. All is prepared, or refused, before any is computed.
template <class Logs, class Samples>
PairsPtr normalized_logs(const Logs& logs, const Samples& x, const Samples& y, bool normalize,
                         const Request& request) {
  PairsPtr values = logs(x, y, request);
  if (!normalize) return values;
  const Request matched{request.execution, true};
  const PairsPtr left = logs(x, x, matched);
  const PairsPtr right = is_same_set(x, y) ? left : logs(y, y, matched);
  const std::vector<double> first = values_of(left, request);
  return log_normalized_of(values, first, left == right ? first : values_of(right, request),
                           request);
}

/// The same for `values(x, y, request)` that are no logarithms.
template <class Values, class Samples>
PairsPtr normalized_values(const Values& values, const Samples& x, const Samples& y, bool normalize,
                           const Request& request) {
  PairsPtr raw = values(x, y, request);
  if (!normalize) return raw;
  const Request matched{request.execution, true};
  const std::vector<double> first = values_of(values(x, x, matched), request);
  return normalized_of(
      raw, first, is_same_set(x, y) ? first : values_of(values(y, y, matched), request), request);
}

/// The kernel that has the logarithms of `normalized_logs`.
template <class Logs, class Samples>
PairsPtr from_logs(const Logs& logs, const Samples& x, const Samples& y, bool normalize,
                   const Request& request) {
  return exp_of(normalized_logs(logs, x, y, normalize, request), 1);
}

}  // namespace genkern::detail
