#pragma once

#include <cstddef>
#include <string>

#include <lockstep/flow/arguments.hpp>
#include <lockstep/flow/detail/control/tracing.hpp>
#include <lockstep/flow/equation.hpp>

namespace lockstep {

namespace detail {

template <class Argument>
auto trace_input(std::size_t position) {
  using Number = Like<Tracing::Number, Promoted<typename ViewOf<Argument>::value_type>>;
  if constexpr (is_stencil<Argument>) {
    return TracedInput<Number>{position};
  } else {
    return TracedInput<Number>{position}();
  }
}

}  // namespace detail

/// What `flattened` computes for each element. Only the types of the inputs matter.
template <class Kernel, class... In>
Equation reduced_equation(const Kernel& kernel, const detail::Inputs<In...>& /*in*/) {
  using namespace detail;
  Tape tape;
  Tracing control;
  control.element.low.values = tape.name("element");
  const auto arguments = []<std::size_t... I>(std::index_sequence<I...>) {
    return tuple_of(trace_input<In>(I + 1)...);
  }(std::index_sequence_for<In...>{});
  int outputs = 0;
  for (const Term& term : terms_of(run_kernel(kernel, control, arguments))) {
    tape.statement("y" + std::to_string(++outputs) + " = {}", {term});
  }
  return equation_of(tape);
}

}  // namespace lockstep
