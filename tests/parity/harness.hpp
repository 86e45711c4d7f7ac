// What the program that test_parity.py writes needs, besides the public API.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <string>

#include "genkern/genkern.hpp"

using namespace genkern;
using Row = std::vector<double>;
using Table = std::vector<Row>;

/// Rows are separated by semicolons, and numbers by spaces.
inline Table table(const char* text) {
  Table rows;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line, ';');) {
    std::istringstream numbers(line);
    Row& row = rows.emplace_back();
    // A stream would stop at the "-inf" of a masked logit.
    for (std::string word; numbers >> word;) row.push_back(std::strtod(word.c_str(), nullptr));
  }
  return rows;
}

inline RowMatrix matrix(const char* text, Index columns) {
  const Table rows = table(text);
  RowMatrix result(rows.size(), columns);
  for (std::size_t i = 0; i < rows.size(); ++i) std::copy_n(rows[i].data(), columns, &result(i, 0));
  return result;
}

inline double shared_bins(const Row& x, const Row& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0, std::plus<>(), std::logical_and<>());
}

inline double mass_gaps(const Row& x, const Row& y) {
  return std::abs(std::accumulate(x.begin(), x.end(), 0.0) -
                  std::accumulate(y.begin(), y.end(), 0.0));
}

inline Table doubled(Table rows) {
  for (Row& row : rows) {
    for (double& value : row) value *= 2;
  }
  return rows;
}

struct Columns {
  int start, stop;

  Table operator()(Table rows) const {
    for (Row& row : rows) row = Row(row.begin() + start, row.begin() + stop);
    return rows;
  }
};

struct Gap {
  template <class V>
  V operator()(V p, V q) const {
    return p > q ? p - q : q - p;
  }
};

template <class Values>
void print(const Values& values) {
  std::printf(";");
  for (Index k = 0; k < values.size(); ++k) std::printf(" %.17g", values.data()[k]);
}

/// One line: the guarantee, X against Y, X against itself, and the diagonal. Or else the error.
template <class Kernel, class Samples>
void report(const Kernel& kernel, const Samples& x, const Samples& y) {
  try {
    const Guarantee g = kernel.guarantee();
    const auto between = gram(kernel, x, y);
    const auto within = gram(kernel, x);
    const auto own = diagonal(kernel, x);
    std::printf("%d %d %d %d %d %d", int(g.definiteness), g.symmetric, g.nonnegative,
                int(g.diagonal), g.unbounded, g.feels_unused_bins);
    print(between);
    print(within);
    print(own);
  } catch (const std::invalid_argument& error) {
    std::printf("refused: %s", error.what());
  }
  std::printf("\n");
}
