#pragma once

#include <cstddef>
#include <string>

#include <lockstep/flow/arguments.hpp>
#include <lockstep/flow/detail/control/tracing.hpp>
#include <lockstep/flow/equation.hpp>

namespace lockstep {

namespace detail {

template <class Traced, class Argument>
auto trace_input(std::size_t position) {
  using T = typename ViewOf<Argument>::value_type;
  using Number = Like<Traced, Promoted<T>>;
  if constexpr (is_stencil<Argument>) {
    return TracedInput<Number, T>{position};
  } else {
    return TracedInput<Number, T>{position}();
  }
}

}  // namespace detail

/// What `flattened` computes for each element. Only the types of the inputs matter.
template <class Kernel, class... In>
Equation reduced_equation(const Kernel& kernel, const detail::Inputs<In...>& /*in*/) {
  using namespace detail;
  Tape tape;
  const MaskScope<> masks;
  using Widest = WidestOf<typename ViewOf<In>::non_const_value_type...>;
  using Traced = Lanes<Widest, LaneGroup<Widest, traced>>;
  Tracing<Traced> control;
  control.begin();
  control.element.low.values = tape.name("element");
  const auto arguments = []<std::size_t... I>(std::index_sequence<I...>) {
    return tuple_of(trace_input<Traced, In>(I + 1)...);
  }(std::index_sequence_for<In...>{});
  int outputs = 0;
  for (const Term& term : terms_of(run_on_arguments(kernel, control, arguments))) {
    tape.statement("y" + std::to_string(++outputs) + " = {}", {term});
  }
  return equation_of(tape);
}

}  // namespace lockstep
