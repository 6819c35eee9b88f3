#pragma once

#include <lockstep/flow/detail/control/branching.hpp>
#include <lockstep/flow/detail/recorder.hpp>

namespace lockstep::detail {

/// Branching, with every decision reported.
template <class Number>
struct Profiling : Branching<Number> {
  template <class First, class... Later>
  LOCKSTEP_FLAT static auto choose(Profiling& self, const First& first, const Later&... later) {
    LOCKSTEP_ON_HOST(Recorder::current().enter_arm(first.site, first_that_holds(first, later...),
                                                   1 + sizeof...(Later)));
    auto result = Branching<Number>::choose(self, first, later...);
    LOCKSTEP_ON_HOST(Recorder::current().leave());
    return result;
  }

  template <class State, class Body>
  LOCKSTEP_FLAT static auto repeat(Profiling& self, Site site, int limit, const State& start,
                                   const Body& body) {
    int iterations = 0;
    const auto reported = [&](auto flow, State& state) {
      LOCKSTEP_ON_HOST(Recorder::current().enter_iteration(iterations++));
      const auto done = body(flow, state);
      LOCKSTEP_ON_HOST(Recorder::current().leave());
      return done;
    };
    LOCKSTEP_ON_HOST(Recorder::current().enter_loop(site));
    const auto loop = Branching<Number>::repeat(self, site, limit, start, reported);
    LOCKSTEP_ON_HOST(Recorder::current().leave_loop(iterations, any_lane(loop.converged)));
    return loop;
  }

 private:
  template <class First, class... Later>
  static int first_that_holds(const First& first, const Later&... later) {
    if constexpr (is_last_case<First>) {
      return 0;
    } else {
      return any_lane(first.condition) ? 0 : 1 + first_that_holds(later...);
    }
  }
};

}  // namespace lockstep::detail
