// The linear system w = b + H w of two simultaneous walks, whose kernel is c . w.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "genkern/graph/detail/sliced_matrix.hpp"
#include "genkern/graph/graph.hpp"

namespace genkern::detail {

class ProductGraph {
 public:
  /// Small products are listed, over matching nodes only. Large ones are never formed.
  ProductGraph(const Walk& x, const Walk& y, const LabelKernel& on_nodes,
               const LabelKernel& on_edges, Worker& worker)
      : x_(x),
        y_(y),
        on_edges_(on_edges),
        worker_(worker),
        grid_(x.size() * y.size()),
        listed_((std::max)(grid_, count_of(x.moves) * count_of(y.moves)) <= Index{1} << 16),
        stride_(round_up(grid_, lanes<double>)),
        vectors_(worker.scratch<double>(7 * stride_ + y.size())),
        links_(listed_ ? grid_ : 0, listed_ ? count_of(x.moves) * count_of(y.moves) : 0, worker) {
    const auto slots = worker.scratch<std::int32_t>(listed_ ? grid_ : 0);
    for (Index u = 0; u < x.size(); ++u) {
      for (Index v = 0; v < y.size(); ++v) {
        const double match = x.colours[u] == y.colours[v] ? on_nodes(x.labels[u], y.labels[v]) : 0;
        if (listed_) slots[u * y.size() + v] = match > 0 ? static_cast<std::int32_t>(size_) : -1;
        if (listed_ && match == 0) continue;
        // Each side of H takes the root of the node kernel, which keeps it symmetric.
        const double root = match == 1 ? 1 : std::sqrt(match);
        vector(roots)[size_] = root;
        vector(b)[size_] = root * x.stops[u] * y.stops[v];
        vector(c)[size_++] = root * x.openings[u] * y.openings[v];
      }
      worker.spend(y.size());
    }
    if (listed_ && size_ > 0) list_links(slots.data());
  }

  /// The kernel within a relative `tolerance`, or nothing if that takes over `most` products.
  std::optional<double> solve(double tolerance, Index most) {
    double* const w = vector(solution);
    double* const r = vector(residual);
    std::copy_n(vector(b), size_, w);
    for (Index used = 1; used <= most; ++used) {
      multiply(w, r);
      for (Index k = 0; k < size_; ++k) r[k] += vector(b)[k] - w[k];
      if (is_small(r, tolerance)) return dot(vector(c), w) + dot(vector(c), r);
      if (x_.symmetric && y_.symmetric) {
        used += conjugate_gradients(tolerance / 2, most - used - 1);
      } else {
        for (Index k = 0; k < size_; ++k) w[k] += r[k];
      }
    }
    return std::nullopt;
  }

 private:
  enum Name { roots, b, c, solution, residual, direction, image, line };

  double* vector(Name name) const { return vectors_.data() + name * stride_; }

  void list_links(const std::int32_t* slots) {
    const auto links =
        worker_.scratch<SlicedMatrix::Entry>(count_of(x_.moves) * count_of(y_.moves) + 1);
    Index count = 0;
    for (const Graph::Edge& e : x_.moves) {
      const std::int32_t* const from = slots + e.from * y_.size();
      const std::int32_t* const to = slots + e.to * y_.size();
      for (const Graph::Edge& f : y_.moves) {
        // Written in any case and kept by counting, as a branch here could not be predicted.
        const double value = e.weight * f.weight * on_edges_(e.label, f.label);
        links[count] = {from[f.from], to[f.to], value};
        count += ((from[f.from] | to[f.to]) >= 0) & (value > 0);
      }
    }
    const double* const root = vector(roots);
    for (Index k = 0; k < count; ++k) links[k].value *= root[links[k].row] * root[links[k].column];
    links_.assign(size_, links.data(), count, worker_);
  }

  /// out = H in
  void multiply(const double* in, double* out) const {
    if (listed_) return links_.multiply(in, out, worker_);
    std::fill_n(out, size_, 0.0);
    // The moves of x that share a node and a label are added up before y moves.
    const Index n = y_.size();
    double* const sum = vector(line);
    const double* const root = vector(roots);
    for (auto e = x_.moves.begin(); e != x_.moves.end();) {
      const Index u = e->from;
      const Index label = e->label;
      std::fill_n(sum, n, 0.0);
      for (; e != x_.moves.end() && e->from == u && e->label == label; ++e) {
        const Index at = e->to * n;
        const double weight = e->weight;
        for (Index v = 0; v < n; ++v) sum[v] += weight * (root[at + v] * in[at + v]);
        worker_.spend(n);
      }
      for (Index v = 0; v < n; ++v) {
        if (root[u * n + v] == 0) continue;
        double total = 0;
        for (Index k = y_.starts[v]; k < y_.starts[v + 1]; ++k) {
          const Graph::Edge& f = y_.moves[k];
          total += f.weight * on_edges_(label, f.label) * sum[f.to];
        }
        out[u * n + v] += root[u * n + v] * total;
      }
      worker_.spend(count_of(y_.moves));
    }
  }

  double dot(const double* p, const double* q) const {
    constexpr Index width = lanes<double>;
    Doubles even{};
    Doubles odd{};
    Index k = 0;
    for (; k + 2 * width <= size_; k += 2 * width) {
      even += load(p + k) * load(q + k);
      odd += load(p + k + width) * load(q + k + width);
    }
    double total = sum_lanes(even + odd);
    for (; k < size_; ++k) total += p[k] * q[k];
    return total;
  }

  /// The inverse of 1 - H has no negative entry, so |r| <= t b bounds the relative error by t.
  bool is_small(const double* r, double tolerance) const {
    for (Index k = 0; k < size_; ++k) {
      if (!(std::abs(r[k]) <= tolerance * vector(b)[k])) return false;
    }
    return true;
  }

  /// Improves the solution from its residual, and returns the number of products taken.
  Index conjugate_gradients(double tolerance, Index most) {
    double* const w = vector(solution);
    double* const r = vector(residual);
    double* const p = vector(direction);
    double* const q = vector(image);
    std::copy_n(r, size_, p);
    double norm = dot(r, r);
    if (!(norm > 1e-290)) {  // squares underflow, but plain iteration still works
      for (Index k = 0; k < size_; ++k) w[k] += r[k];
      return 0;
    }
    Index used = 0;
    while (used < most && norm > 1e-290) {
      multiply(p, q);
      ++used;
      for (Index k = 0; k < size_; ++k) q[k] = p[k] - q[k];
      const double step = norm / dot(p, q);
      for (Index k = 0; k < size_; ++k) w[k] += step * p[k];
      for (Index k = 0; k < size_; ++k) r[k] -= step * q[k];
      if (is_small(r, tolerance)) break;
      const double next = dot(r, r);
      const double kept = next / norm;
      for (Index k = 0; k < size_; ++k) p[k] = r[k] + kept * p[k];
      norm = next;
    }
    return used;
  }

  const Walk& x_;
  const Walk& y_;
  const LabelKernel& on_edges_;
  Worker& worker_;
  Index grid_;
  bool listed_;
  Index stride_;
  Worker::Scratch<double> vectors_;
  SlicedMatrix links_;
  Index size_ = 0;
};

}  // namespace genkern::detail
