// The two tables of the warping engine: the best alignment, and the sum over all of them.
#pragma once

#include <algorithm>

#include "genkern/detail/wide_pack.hpp"
#include "genkern/series/detail/warping.hpp"

namespace genkern::detail {

struct BestAlignmentRule {
  using Cell = Doubles;
  static constexpr double cycles = 2;
  static constexpr int strip = 4;

  static GENKERN_INLINE Cell zero() { return splat<Doubles>(infinity); }
  static GENKERN_INLINE Cell one() { return Cell{}; }
  static double value(Cell cell, int l) { return lane(cell, l); }
  static double band_cost(double) { return 0; }

  template <int Height, class Measure>
  static GENKERN_INLINE void advance(Front<Cell, Height>& front, Range cols, Cell* row,
                                     const Measure& measure) {
    for (Index j = cols.begin; j < cols.end; ++j) {
      Costs<Height> costs;
      measure(j, costs);
      row[j] = front.step(row[j], [&](int r, Cell a, Cell b, Cell c) GENKERN_INLINE_LAMBDA {
        const Cell least = minimum(minimum(a, b), c) + costs.rest[r];
        return multiply_add(costs.difference[r], costs.difference[r], least);
      });
    }
  }
};

/// Each cell has an exponent of its own, so none is lost, however far below its row it lies. But
/// most blocks of cells can share one, and are then done in plain doubles, to the same bits.
///
/// With g = exp(-rate * cost), a cell is the sum of its neighbours times `Rule::factor(g, g)`,
/// which is linear in its first argument.
template <class Rule>
struct SumOfAlignments {  // NOLINT(bugprone-crtp-constructor-accessibility): an aggregate
  using Cell = WidePack;
  static constexpr double cycles = 20;
  static constexpr int strip = 4;

  static GENKERN_INLINE Cell zero() { return Cell::zero(); }
  static GENKERN_INLINE Cell one() { return Cell::one(); }
  static double value(Cell cell, int l) { return cell.log(l); }

  template <int Height, class Measure>
  GENKERN_INLINE void advance(Front<Cell, Height>& front, Range cols, Cell* row,
                              const Measure& measure) const {
    const double scale = -rate * log2_of_e;
    for (Index first = cols.begin; first < cols.end; first += block) {
      const Index count = (std::min)(block, cols.end - first);
      Doubles powers[block][Height];
      Doubles least[Height] = {};
      for (Index k = 0; k < count; ++k) {
        Costs<Height> costs;
        measure(first + k, costs);
        GENKERN_UNROLL
        for (int r = 0; r < Height; ++r) {
          powers[k][r] =
              multiply_add(costs.difference[r], costs.difference[r], costs.rest[r]) * scale;
          least[r] = minimum(least[r], powers[k][r]);
        }
      }
      for (int r = 1; r < Height; ++r) least[0] = minimum(least[0], least[r]);
      if (any(least[0] < -16) || !plainly(front, powers, count, row + first))
        widely(front, powers, count, row + first);
    }
  }

  double rate;

 private:
  /// No path through a block has over 20 cells, so a fraction drifts by less than 2^60, and with
  /// powers above -16 no plain value is subnormal.
  static constexpr Index block = 16;

  template <int Height>
  static void widely(Front<Cell, Height>& given, const Doubles (*powers)[Height], Index count,
                     Cell* row) {
    Front<Cell, Height> front = given;
    for (Index k = 0; k < count; ++k) {
      Cell g[Height];
      Cell::exp2<Height>(powers[k], g);
      const auto cell = [&](int r, Cell a, Cell b, Cell c) GENKERN_INLINE_LAMBDA {
        const Cell factor{Rule::factor(g[r].fraction, g[r].over(Doubles{})), g[r].exponent};
        return factor * sum_of_three(a, b, c);
      };
      row[k] = front.step(row[k], cell).tidied();
    }
    for (Cell& cell : front.left) cell = cell.tidied();
    given = front;
  }

  /// Changes nothing and says so, if a result is so small that what `over` cuts off might matter.
  template <int Height>
  static bool plainly(Front<Cell, Height>& wide, const Doubles (*powers)[Height], Index count,
                      Cell* row) {
    Doubles top = wide.corner.exponent;
    for (const Cell& cell : wide.left) top = maximum(top, cell.exponent);
    for (Index k = 0; k < count; ++k) top = maximum(top, row[k].exponent);
    Front<Doubles, Height> front;
    front.corner = wide.corner.over(top);
    for (int r = 0; r < Height; ++r) front.left[r] = wide.left[r].over(top);
    Doubles lowest[block];
    auto least = splat<Doubles>(1);
    for (Index k = 0; k < count; ++k) {
      Cell g[Height];
      Cell::exp2<Height>(powers[k], g);
      const auto cell = [&](int r, Doubles a, Doubles b, Doubles c) GENKERN_INLINE_LAMBDA {
        const Doubles weight = shifted(g[r].fraction, g[r].exponent);
        return unfused(Rule::factor(weight, weight) * ((a + b) + c));
      };
      lowest[k] = front.step(row[k].over(top), cell);
      least = minimum(least, lowest[k]);
    }
    for (const Doubles& cell : front.left) least = minimum(least, cell);
    if (any(least < 0x1p-430)) return false;
    wide.corner = row[count - 1];
    for (int r = 0; r < Height; ++r) wide.left[r] = Cell{front.left[r], top}.tidied();
    for (Index k = 0; k < count; ++k) row[k] = Cell{lowest[k], top}.tidied();
    return true;
  }
};

}  // namespace genkern::detail
