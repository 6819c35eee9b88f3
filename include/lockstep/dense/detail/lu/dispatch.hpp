#pragma once

// From an execution space and Views to what the solvers take.

#include <memory>
#include <type_traits>

#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/lu/portable_engine.hpp>
#include <lockstep/dense/detail/lu/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>

namespace lockstep::detail::lu {

/// The tuned engines if they may be used, and otherwise the portable ones. It refers to `space`.
template <class Space, class T>
Tools<T> tools_for(const Space& space, const GemmOptions& options) {
  const Queue queue = queue_of(space);
  if (const RatedEngine<T>* const tuned = usable(tuned_engines<T>(queue), space, queue, options)) {
    return {tuned, &tuned_engine<T>(queue), queue, allocator_of(space), options};
  }
  struct Portable {
    explicit Portable(const Space& own) : products(own), passes(own) {}

    detail::PortableEngine<Space, T> products;
    PortableEngine<Space, T> passes;
    RatedEngine<T> rated{&products};
  };
  const auto portable = std::make_shared<const Portable>(space);
  return {.products = &portable->rated,
          .engine = &portable->passes,
          .queue = queue,
          .allocator = allocator_of(space),
          .options = options,
          .own = portable,
          .why_portable = why_portable<T>(!tuned_engines<T>(queue).empty(), queue, options)};
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_LU_TOOLS(T, Space, ...) \
  __VA_ARGS__ template Tools<T> tools_for<Space, T>(const Space&, const GemmOptions&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_LU_TOOLS, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

/// The scalar type of a solver's matrices, which it holds to what all solvers need.
template <class Space, class A, class... Sides>
struct Checked {
  using type = ScalarOf<A>;

  static_assert(has_tuned_engines<type>,
                "lockstep's solvers take float, double and their complex types");
  static_assert(rank_of<A> == 2, "lockstep's solvers take an A of rank 2");
  static_assert(((rank_of<Sides> == 1 || rank_of<Sides> == 2) && ...),
                "lockstep's solvers take right-hand sides of rank 1 or 2");
  static_assert((std::is_same_v<ScalarOf<Sides>, type> && ...),
                "lockstep's solvers take matrices of one scalar type");
  static_assert((can_access<Space, A> && ... && can_access<Space, Sides>),
                "lockstep's solvers need an execution space that can access all matrices");
};

template <class Int, class Space, class View>
Pivots<Int> pivots_of(const View& view) {
  static_assert(rank_of<View> == 1 && std::is_same_v<typename View::non_const_value_type, int>,
                "lockstep's solvers take pivots as a View of int of rank 1");
  static_assert(std::is_const_v<Int> || is_writable<View>,
                "lockstep: pivots must not be a View of const");
  static_assert(can_access<Space, View>,
                "lockstep: the execution space must be able to access the pivots");
  return matrix_of<Int>(view);
}

}  // namespace lockstep::detail::lu
