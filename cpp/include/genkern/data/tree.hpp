#pragma once

#include <utility>
#include <vector>

#include "genkern/data/compressed.hpp"

namespace genkern::detail {

/// A rooted tree, given by the parent of each node and -1 for the root.
struct Tree {
  explicit Tree(std::vector<Index> parent_of)
      : parents(std::move(parent_of)), children(parents.size()) {
    for (Index node = 0; node < size(); ++node) {
      const Index parent = parents[node];
      if (parent < -1 || parent >= size()) {
        fail("tree gives node ", node, " the parent ", parent, "; use a node from 0 to ",
             size() - 1, ", or -1 for the root");
      }
      (parent < 0 ? downwards : children[parent]).push_back(node);
    }
    if (downwards.size() != 1) {
      fail("tree has ", downwards.size(), " roots; give exactly one node the parent -1");
    }
    for (std::size_t k = 0; k < downwards.size(); ++k) {
      for (const Index child : children[downwards[k]]) downwards.push_back(child);
    }
    if (count_of(downwards) != size()) fail("tree has a cycle; every node must lead to the root");
  }

  Index size() const { return count_of(parents); }
  Index root() const { return downwards[0]; }

  std::vector<Index> parents;
  std::vector<std::vector<Index>> children;
  /// Every node, after its parent.
  std::vector<Index> downwards;
};

}  // namespace genkern::detail
