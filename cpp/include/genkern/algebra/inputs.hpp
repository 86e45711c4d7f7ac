// Kernels on a function of the samples, and kernels from a user's function.
#pragma once

#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

#include "genkern/algebra/diagonal.hpp"
#include "genkern/data/eigen.hpp"
#include "genkern/definiteness.hpp"
#include "genkern/engine/pair_function.hpp"

namespace genkern {

/// kernel(map(X), map(Y)), where `map` takes a whole set of samples and treats each on its own.
/// A pointer to a data member picks one field of a struct of columns.
template <class Kernel, class Map>
struct Mapped {
  Kernel kernel;
  Map map;

  Guarantee guarantee() const { return detail::feeling_unused_bins(kernel.guarantee()); }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    const auto& left = std::invoke(map, x);
    if (detail::same_object(x, y)) return kernel.pairs(left, left, request);
    return kernel.pairs(left, std::invoke(map, y), request);
  }

  template <class X, class Y>
  PairsPtr distances(detail::Induced, const X& x, const Y& y, const Request& request) const {
    using Distance = detail::SquaredDistance<Kernel>;
    return Mapped<Distance, Map>{{kernel}, map}.pairs(x, y, request);
  }
};

template <class Kernel, class Map>
Mapped(Kernel, Map) -> Mapped<Kernel, Map>;

/// `function(a, b)` on the elements of two containers, with the guarantee that its author declares.
/// It is called from several threads at once.
template <class Function>
struct FunctionKernel {
  Function function;
  Guarantee declared = {};

  Guarantee guarantee() const { return declared; }

  template <class X, class Y>
  PairsPtr pairs(const X& x, const Y& y, const Request& request) const {
    // Copies, because the samples may be the temporary result of a map.
    const std::vector left(std::begin(x), std::end(x));
    const std::vector right(std::begin(y), std::end(y));
    return pair_function(static_cast<Index>(left.size()), static_cast<Index>(right.size()), 2000,
                         request, [left, right, f = function](Index i, Index j, Worker&) {
                           return static_cast<double>(f(left[static_cast<std::size_t>(i)],
                                                        right[static_cast<std::size_t>(j)]));
                         });
  }
};

template <class Function, class... Declared>
FunctionKernel(Function, Declared...) -> FunctionKernel<Function>;

}  // namespace genkern
