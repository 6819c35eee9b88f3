#pragma once

#include <concepts>
#include <type_traits>

#include <lockstep/flow/detail/loops/body.hpp>
#include <lockstep/flow/detail/loops/rows.hpp>
#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/statements.hpp>

namespace lockstep {

namespace detail {

template <class Number, class Int, class Body>
[[gnu::noinline, gnu::flatten]] void run_in_lanes(Int begin, Int end, const Body& __restrict body) {
  for_each_row_of<Number>(begin, end,
                          [&](Int i) LOCKSTEP_FLAT_LINK { body(index_from<Number>(i)); });
}

template <Method How, bool Exact, bool OnCpu, class Widest>
using InnerNumber = LoopNumber<How, Exact ? Rounding::exact : Rounding::contracted,
                               OnCpu && !LOCKSTEP_GPU_PASS, Widest>;

}  // namespace detail

/// Calls body(i) for each i from `begin` up to `end`, on this thread: across the lanes of a
/// register of `Widest` on a CPU, and as a plain loop on a GPU. It cannot be timed, so `autotuned`
/// is `skipping`.
template <class Widest = double, std::integral Begin, std::integral End, detail::Method How,
          bool Exact, class Body>
LOCKSTEP_FLAT void for_lanes(Begin begin, End end, detail::Strategy<How, Exact> /*strategy*/,
                             const Body& body) {
  using namespace detail;
  using Int = std::make_signed_t<decltype(begin + end)>;
  using Number = InnerNumber<How, Exact, true, Widest>;
  // A GPU's compiler sees only plain indices, and must still find a body that takes no others.
  constexpr bool is_template = !requires { &Body::operator(); };
  static_assert((is_template || !is_lanes<LoopNumber<How, Rounding::contracted, true, Widest>>) &&
                    std::is_invocable_v<const Body&, decltype(index_from<Number>(Int{}))>,
                "lockstep::for_lanes: the body's index must be of type auto");
  if constexpr (LOCKSTEP_GPU_PASS) {
    for (Int i = begin; i < static_cast<Int>(end); ++i) body(index_from<Number>(i));
  } else {
    [[maybe_unused]] const ScopeFor<Number> scope;
    run_in_lanes<Number, Int>(begin, end, body);
  }
}

/// The same in place of a parallel_for over Kokkos::TeamVectorRange(team, begin, end). All threads
/// of the team must call it, and none waits for the others.
template <class Widest = double, class Team, std::integral Begin, std::integral End,
          detail::Method How, bool Exact, class Body>
LOCKSTEP_FLAT void for_lanes(const Team& team, Begin begin, End end,
                             detail::Strategy<How, Exact> strategy, const Body& body) {
  using namespace detail;
  using Int = std::make_signed_t<decltype(begin + end)>;
  constexpr bool on_cpu = runs_on_host<typename Team::execution_space>;
  using Number = InnerNumber<How, Exact, on_cpu, Widest>;
  if constexpr (on_cpu) {
    const Index count = Index{static_cast<Int>(end)} - static_cast<Int>(begin);
    const Index share = team.team_size() == 1
                            ? count
                            : round_up(ceil_div(count, team.team_size()), width_of<Number>);
    const auto start = [&](int rank) {
      return static_cast<Int>(begin + lesser(rank * share, count));
    };
    if (count > 0) {
      for_lanes<Widest>(start(team.team_rank()), start(team.team_rank() + 1), strategy, body);
    }
  } else {
    Kokkos::parallel_for(
        Kokkos::TeamVectorRange(team, static_cast<Int>(begin), static_cast<Int>(end)),
        [&](Int i) { body(index_from<Number>(i)); });
  }
}

/// These two run `skipping`.
template <class Widest = double, std::integral Begin, std::integral End, class Body>
LOCKSTEP_FLAT void for_lanes(Begin begin, End end, const Body& body) {
  for_lanes<Widest>(begin, end, detail::Strategy<detail::Method::skipping>{}, body);
}
template <class Widest = double, class Team, std::integral Begin, std::integral End, class Body>
LOCKSTEP_FLAT void for_lanes(const Team& team, Begin begin, End end, const Body& body) {
  for_lanes<Widest>(team, begin, end, detail::Strategy<detail::Method::skipping>{}, body);
}

}  // namespace lockstep
