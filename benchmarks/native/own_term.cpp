// Prints a table of the best times of the example's per-bin term and the built-in total variation.
// Usage: own_term [CALLS [ROWS]]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <genkern/gram.hpp>
#include <genkern/histogram/per_bin.hpp>
#include <genkern/histogram/total_variation.hpp>
#include <random>
#include <string>

#include "../../cpp/examples/manhattan.hpp"

using namespace genkern;

namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Word counts whose frequencies fall as 1 / rank, so that some bins are common and most are rare.
Sparse documents(int rows, int words, int length, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  std::vector<Eigen::Triplet<double>> entries;
  for (int k = 0; k < rows * length; ++k) {
    entries.emplace_back(k / length, static_cast<int>(std::pow(words, uniform(random))), 1);
  }
  Sparse counts(rows, words);
  counts.setFromTriplets(entries.begin(), entries.end());
  return counts;
}

template <class X>
void compare(const char* kind, const X& x, int calls) {
  const auto bare = [](auto p, auto q) { return packs::abs(p - q); };
  double best[] = {1e9, 1e9, 1e9};
  double sums[3] = {};
  const auto time = [&](int k, const auto& divergence) {
    const auto start = std::chrono::steady_clock::now();
    const auto D = gram(divergence, x, Execution{2});
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best[k] = std::min(best[k], taken.count());
    sums[k] = D.template cast<double>().sum();
  };
  // In turns, so that a busy moment slows all three.
  for (int call = 0; call < calls; ++call) {
    time(0, TotalVariation{});
    time(1, PerBin{Manhattan{}});
    time(2, PerBin{bare});
  }
  const double gap = std::max(std::abs(sums[1] / sums[0] - 1), std::abs(sums[2] / sums[0] - 1));
  std::printf("| %td x %td, %s | %.1f | %.2f | %.2f | %.0e |\n", x.rows(), x.cols(), kind,
              best[0] * 1e3, best[1] / best[0], best[2] / best[0], gap);
}

}  // namespace

int main(int count, char** arguments) {
  const int calls = count > 1 ? std::stoi(arguments[1]) : 25;
  const int rows = count > 2 ? std::stoi(arguments[2]) : 1000;
  std::mt19937 random(0);
  const GramMatrix<double> dense = GramMatrix<double>::Random(rows, 512).cwiseAbs();
  std::puts("| rows | built-in, ms | own term, ratio | without overlap | relative gap of sums |");
  std::puts("|---|--:|--:|--:|--:|");
  compare("float64", dense, calls);
  compare("float32", GramMatrix<float>(dense.cast<float>()), calls);
  compare("sparse", documents(3 * rows, 30000, 200, random), calls);
}
