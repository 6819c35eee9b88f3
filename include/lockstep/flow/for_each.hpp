#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <lockstep/flow/chosen_strategy.hpp>
#include <lockstep/flow/detail/launch/fastest.hpp>
#include <lockstep/flow/detail/loops/box_on_cpu.hpp>
#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/statements.hpp>

namespace lockstep {

namespace detail {

template <class Number, class Policy, class Body, class... Results>
void run_loop(std::string_view label, const Policy& policy, const Body& body, Results&... results) {
  using Int = IndexOf<Policy>;
  constexpr int rank = PolicyTraits<Policy>::rank;
  constexpr bool first_is_in_lanes =
      BodyTraits<Body, Number, Int, rank, ReducedType<Results>...>::template first_is_in_lanes<
          PolicyTraits<Policy>::first_is_fastest>();
  thread_local std::string name;  // reused, so that a repeated call allocates nothing
  name.assign("Lockstep::for_each::").append(label);

  if constexpr (runs_on_host<typename Policy::execution_space>) {
    run_box_on_cpu<Number, Int, first_is_in_lanes, typename Policy::schedule_type::type>(
        name, policy.space(), index_box<first_is_in_lanes>(policy), body,
        SharedResult(reducer_for(results))...);
  } else {
    const BoundBody<Body, Number, Int, first_is_in_lanes ? 0 : rank - 1,
                    std::make_index_sequence<rank>>
        bound{body};
    if constexpr (sizeof...(Results) == 0) launch_kernel(name, policy, bound);
    if constexpr (sizeof...(Results) > 0) {
      Kokkos::parallel_reduce(name, policy, bound, result_for_kokkos(results)...);
    }
  }
}

}  // namespace detail

/// Kokkos::parallel_for, or with results Kokkos::parallel_reduce, for a body that is written with
/// the statements of statements.hpp and the Views of lane_view.hpp. On a CPU, one index runs across
/// the lanes of a register of `Widest`. A GPU runs the body on plain numbers.
///
/// The policy is a RangePolicy or an MDRangePolicy. A result is a Kokkos reducer of a number, or a
/// variable or a View of rank 0 for a sum.
template <class Widest = double, class Policy, detail::Method How, bool Exact, class Body,
          class... Results>
void for_each(std::string_view label, const Policy& policy,
              detail::Strategy<How, Exact> /*strategy*/, const Body& body, Results&&... results) {
  using namespace detail;
  static_assert(std::is_void_v<typename Policy::work_tag>,
                "lockstep::for_each: the policy cannot have a work tag");
  static_assert(
      !Exact || sizeof...(Results) == 0,
      "lockstep::for_each: the order of a reduction is not reproducible; use transform, or "
      "reproducible_sum of a View");
  check_indices(label, policy);
  constexpr bool on_cpu = runs_on_host<typename Policy::execution_space>;
  const auto run = [&]<Method Chosen>(Strategy<Chosen>) {
    // A GPU has one candidate, so its compiler may round as it does for the original.
    constexpr Rounding rounding = rounding_of(on_cpu ? How : Chosen, Exact);
    run_loop<LoopNumber<Chosen, rounding, on_cpu, Widest>>(label, policy, body, results...);
  };
  if constexpr (How != Method::autotuned) {
    run(Strategy<How>{});
  } else {
    const Index size = index_box<true>(policy).grid.size;
    if constexpr (on_cpu) {
      run_fastest<Method::skipping, Method::wide, Method::wider, Method::branching>(
          label, policy.space(), size, run);
    } else {
      run_fastest<Method::branching>(label, policy.space(), size, run);
    }
  }
}

}  // namespace lockstep
