// All that depends on the processor which the compiler targets: widths, block shapes and costs.
#pragma once

// clang-cl has the vector extensions, but does not define __GNUC__.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(GENKERN_SCALAR)
#define GENKERN_VECTORS 1
#if defined(__AVX512F__) && defined(__AVX512DQ__)
#define GENKERN_AVX512 1
#endif
#endif

namespace genkern::detail::machine {

/// So many rows against so many columns, whose sums are held in registers.
struct Block {
  int rows;
  int cols;
};

#if defined(GENKERN_AVX512)
inline constexpr int pack_bytes = 64;
/// What a term costs here, over the `cycles` that it states, which are those of AVX2.
inline constexpr double term_cost = 0.6;
/// Of a matrix product; a column is a whole pack of pairs.
inline constexpr Block product_block{8, 3};
/// Whether a term that takes two packs at once needs every register for its own loop.
inline constexpr bool few_registers = false;

/// Cheap terms are bound by loads, so they take more rows at once than registers allow dear ones.
constexpr Block term_block(double cycles) { return {cycles < 0.6 ? 4 : cycles < 1.8 ? 2 : 1, 4}; }
#else
#if defined(__AVX2__)
inline constexpr int pack_bytes = 32;
#else
inline constexpr int pack_bytes = 16;
#endif
inline constexpr double term_cost = 1;
inline constexpr Block product_block{6, 2};
inline constexpr bool few_registers = true;

constexpr Block term_block(double cycles) { return {cycles < 0.6 ? 2 : 1, 4}; }
#endif

/// Bins are summed this many packs at a time: the rows stay in L1, and rounding cannot pile up.
inline constexpr int packs_per_run = pack_bytes > 32 ? 64 : 128;
/// The same for a matrix product, in which each lane adds up every bin.
inline constexpr int product_run = 128;
/// Values of rows that are prepared inside a tile, and should still be in cache when they are used.
inline constexpr int streamed_values = 8192;
/// The side of a product's largest tile, which stays in L2.
inline constexpr int product_tile = 192;

/// Cycles for one bin of one pair of a matrix product in double.
inline constexpr double product_cost = 0.13 * term_cost;
/// How much faster a dense term is in float.
inline constexpr double float_gain = 2.5;
/// Cycles beside the term, for a slot of an inverted list that is stored whole or is scattered.
inline constexpr double whole_slot_cost = 0.4 * term_cost;
inline constexpr double scattered_slot_cost = 1.2;
/// Cycles to put one nonzero into an inverted index.
inline constexpr double indexing_cost = 60;
/// Cycles to ask an engine for one pair, beside its terms.
inline constexpr double lone_pair_cost = 400;

}  // namespace genkern::detail::machine
