// One sequence's contexts, with what the context-tree kernel needs of each on its own.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "genkern/detail/log_gamma.hpp"
#include "genkern/execution.hpp"
#include "genkern/sequence/detail/markov_chain.hpp"

namespace genkern::detail {

struct ContextPrior {
  /// `concentration_rows` has a row for each Dirichlet prior, and `weight_row` is one row.
  ContextPrior(Index longest, double epsilon, double total_count,
               const RowMatrix& concentration_rows, const RowMatrix& weight_row)
      : depth(longest),
        sigma(total_count),
        concentrations(concentration_rows),
        log_split(std::log(epsilon)),
        log_stop(std::log1p(-epsilon)) {
    if (depth < 0 || depth > 1000) fail("depth must be between 0 and 1000, got ", depth);
    if (!(epsilon >= 0 && epsilon <= 1)) fail("epsilon must be between 0 and 1, got ", epsilon);
    require_positive("sigma", sigma);
    if (weight_row.rows() != 1 || weight_row.cols() != components())
      fail("weights must have one entry for each prior");
    const RowMatrix weights = as_distributions(weight_row, "weights");
    for (const double value : concentrations.reshaped())
      require_positive("each concentration", value);
    if ((concentrations.array() > 1e6).any()) fail("each concentration must be at most 1e6");
    for (Index k = 0; k < components(); ++k) {
      totals.push_back(concentrations.row(k).sum());
      constants.push_back(std::log(weights(0, k)) + log_gamma(totals.back()));
    }
    log_gammas = concentrations.unaryExpr([](double value) { return log_gamma(value); });
  }

  Index components() const { return concentrations.rows(); }
  /// Whether a set of letters fits in one word.
  bool has_masks() const { return concentrations.cols() <= 64; }

  Index depth;
  double sigma;
  RowMatrix concentrations;
  double log_split;
  double log_stop;
  RowMatrix log_gammas;
  std::vector<double> totals;
  std::vector<double> constants;  // log weight + lgamma(total)
};

/// Nodes are in breadth-first order, and a node's children and counts are sorted by letter.
class ContextTrie {
 public:
  /// A position whose context could be read in more ways than this is left out.
  static constexpr Index most_readings = 400;

  struct Node {
    Index children = 0;  // each list ends where the next node's begins
    Index counts = 0;
    std::uint64_t child_mask = 0;  // the lists' letters, if the prior has masks
    std::uint64_t count_mask = 0;
    double total = 0;
    double log_value = 0;     // of the subtree, for this sequence alone
    double log_children = 0;  // the sum of that over the children
  };

  std::vector<Node> nodes;  // and one more, to end the lists
  std::vector<Symbol> node_letters;
  std::vector<Symbol> count_letters;
  std::vector<double> counts;
  /// For each count, and summed for each node: lgamma(concentration + count) -
  /// lgamma(concentration) under each prior.
  std::vector<double> count_gains;
  std::vector<double> node_gains;

  ContextTrie() = default;

  ContextTrie(const ContextPrior& prior, const Sequences& sequences, Index i, Worker& worker) {
    const Symbol* const x = sequences.symbols(i);
    const Alphabet& alphabet = sequences.alphabet();
    std::vector<Visit> visits = positions(prior, alphabet, x, sequences.length(i), worker);
    nodes.resize(1);
    node_letters.resize(1);
    for (Index level = 0, first = 0; level <= prior.depth; ++level) {
      const auto last = static_cast<Index>(nodes.size());
      std::vector<Visit> next;
      auto begin = visits.cbegin();
      for (Index node = first; node < last; ++node) {
        const auto end =
            std::find_if(begin, visits.cend(), [&](const Visit& v) { return v.node != node; });
        add_counts(node, by_letter(begin, end, alphabet, x, 0, worker));
        nodes[node].children = static_cast<Index>(nodes.size());
        if (level < prior.depth)
          add_children(by_letter(begin, end, alphabet, x, level + 1, worker), next);
        begin = end;
      }
      if (level + 1 == prior.depth) first_leaf_ = last;
      visits.swap(next);
      first = last;
    }
    nodes.push_back({static_cast<Index>(nodes.size()), static_cast<Index>(counts.size())});
    for (Index node = 0; prior.has_masks() && node + 1 < static_cast<Index>(nodes.size()); ++node) {
      nodes[node].child_mask = mask_of(node_letters, children(node));
      nodes[node].count_mask = mask_of(count_letters, counts_of(node));
    }
    evaluate(prior, worker);
  }

  Range children(Index node) const { return {nodes[node].children, nodes[node + 1].children}; }
  Range counts_of(Index node) const { return {nodes[node].counts, nodes[node + 1].counts}; }

 private:
  struct Visit {
    Index node;  // or, while sorting, a letter
    Index position;
    double weight;
  };
  using Visits = std::vector<Visit>;

  static std::uint64_t mask_of(const std::vector<Symbol>& letters, Range list) {
    std::uint64_t mask = 0;
    for (Index k = list.begin; k < list.end; ++k) mask |= std::uint64_t{1} << letters[k];
    return mask;
  }

  static Visits positions(const ContextPrior& prior, const Alphabet& alphabet, const Symbol* x,
                          Index length, Worker& worker) {
    Visits visits;
    for (Index t = prior.depth; t < length; ++t) {
      Index readings = 1;
      for (Index back = 1; back <= prior.depth && readings <= most_readings; ++back)
        readings *= alphabet.count(x[t - back]);
      if (readings <= most_readings)
        visits.push_back({0, t, prior.sigma / static_cast<double>(length - prior.depth)});
      worker.spend(prior.depth);
    }
    return visits;
  }

  /// The visits, sorted by the letter `back` places earlier. An ambiguity code splits its weight.
  static Visits by_letter(Visits::const_iterator begin, Visits::const_iterator end,
                          const Alphabet& alphabet, const Symbol* x, Index back, Worker& worker) {
    Visits sorted;
    for (; begin != end; ++begin) {
      const Symbol code = x[begin->position - back];
      for (Index k = 0; k < alphabet.count(code); ++k) {
        sorted.push_back({alphabet.member(code, k), begin->position,
                          begin->weight / static_cast<double>(alphabet.count(code))});
      }
    }
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](const Visit& a, const Visit& b) { return a.node < b.node; });
    worker.spend(16 * static_cast<Index>(sorted.size()));
    return sorted;
  }

  void add_counts(Index node, const Visits& sorted) {
    nodes[node].counts = static_cast<Index>(counts.size());
    CompensatedSum<double> total;
    for (std::size_t k = 0; k < sorted.size();) {
      const Index letter = sorted[k].node;
      CompensatedSum<double> count;
      for (; k < sorted.size() && sorted[k].node == letter; ++k) count.add(sorted[k].weight);
      count_letters.push_back(static_cast<Symbol>(letter));
      total.add(counts.emplace_back(count.total()));
    }
    nodes[node].total = total.total();
  }

  void add_children(const Visits& sorted, Visits& next) {
    for (std::size_t k = 0; k < sorted.size(); ++k) {
      if (k == 0 || sorted[k].node != sorted[k - 1].node) {
        nodes.emplace_back();
        node_letters.push_back(static_cast<Symbol>(sorted[k].node));
      }
      next.push_back({static_cast<Index>(nodes.size()) - 1, sorted[k].position, sorted[k].weight});
    }
  }

  void evaluate(const ContextPrior& prior, Worker& worker) {
    const Index m = prior.components();
    count_gains.resize(counts.size() * m);
    node_gains.resize(nodes.size() * m);
    for (auto node = static_cast<Index>(nodes.size()) - 2; node >= 0; --node) {
      double leaf = -infinity;
      for (Index k = 0; k < m; ++k) {
        for (Index c = counts_of(node).begin; c < counts_of(node).end; ++c) {
          const Symbol letter = count_letters[c];
          count_gains[c * m + k] =
              log_gamma(prior.concentrations(k, letter) + counts[c]) - prior.log_gammas(k, letter);
          node_gains[node * m + k] += count_gains[c * m + k];
        }
        const double term = prior.constants[k] + node_gains[node * m + k] -
                            log_gamma(prior.totals[k] + nodes[node].total);
        leaf = k == 0 ? term : log_add(leaf, term);
      }
      Node& here = nodes[node];
      for (Index c = children(node).begin; c < children(node).end; ++c)
        here.log_children += nodes[c].log_value;
      here.log_value = node >= first_leaf_
                           ? leaf
                           : log_add(prior.log_stop + leaf, prior.log_split + here.log_children);
      worker.spend(100 * m);
    }
  }

  Index first_leaf_ = 0;
};

}  // namespace genkern::detail
