#pragma once

// What trsm and LU need of a back end, beside products.

#include <cstddef>
#include <functional>
#include <type_traits>
#include <variant>

#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/dense/detail/contract/lu/elimination.hpp>
#include <lockstep/dense/detail/contract/lu/indexed_copy.hpp>
#include <lockstep/dense/detail/contract/lu/precision.hpp>

namespace lockstep::detail::lu {

template <class T, class... More>
using PassOr = std::variant<Swaps<T>, Substitution<T>, PivotSearch<T>, Elimination<T>,
                            IndexedCopy<T>, More...>;

template <class T>
using Pass = std::conditional_t<
    std::is_same_v<RealOf<T>, double>,
    PassOr<T, Fold<T>, Narrowing<T>, Correction<T>, Magnitudes<T>, BackwardErrors<T>>, PassOr<T>>;

/// In columns.
struct Widths {
  Index leaf;   ///< the most that factor() takes
  Index panel;  ///< that are factored while earlier ones are still being applied
  Index span;   ///< more are halved, as large products gain more than looking ahead does
};

template <class T>
using Tasks = std::function<void(const Context<T>& context, Index task)>;

/// An engine only has to run passes; the rest it may do faster. Work is ordered on the queue, and
/// extents are positive. `scratch` is the same memory throughout one factorisation or solution.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;

  virtual void run(const Queue& queue, const Pass<T>& pass) const = 0;

  /// Copies to the host, and waits.
  virtual void fetch(const Queue& queue, void* to, const void* from, std::size_t bytes) const = 0;

  [[nodiscard]] virtual Widths widths(const Queue& /*queue*/) const { return {8, 64, 256}; }

  /// The largest triangle that solve() takes with so many right-hand sides.
  [[nodiscard]] virtual Index most_order(Index /*cols*/) const { return 16; }

  /// For factoring a matrix of this shape and these strides, and for solving with any.
  [[nodiscard]] virtual std::size_t scratch_bytes(const Footprint& /*a*/) const {
    return PivotSearch<T>::most_searchers * sizeof(typename PivotSearch<T>::Find);
  }

  virtual void factor(const Queue& queue, const Leaf<T>& leaf, std::byte* scratch) const {
    auto* const finds = reinterpret_cast<typename PivotSearch<T>::Find*>(scratch);
    for (Leaf<T> rest = leaf; rest.width > 0; rest = rest.without_first_column()) {
      run(queue, PivotSearch<T>{rest, finds, false});
      run(queue, PivotSearch<T>{rest, finds, true});
      run(queue, Swaps<T>{rest.panel, rest.pivots, rest.row, rest.row + 1});
      if (rest.height() > 1) run(queue, Elimination<T>{rest.own()});
    }
  }

  virtual void swap(const Queue& queue, const Swaps<T>& swaps, std::byte* /*scratch*/) const {
    run(queue, swaps);
  }

  virtual void solve(const Queue& queue, const Substitution<T>& substitution,
                     std::byte* /*scratch*/) const {
    run(queue, substitution);
  }

  /// Runs independent tasks, side by side if it can. The first is the most urgent.
  virtual void run_together(const Context<T>& context, Index count, const Tasks<T>& tasks) const {
    for (Index task = 0; task < count; ++task) tasks(context, task);
  }
};

}  // namespace lockstep::detail::lu
