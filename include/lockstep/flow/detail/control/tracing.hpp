#pragma once

#include <string>
#include <vector>

#include <lockstep/flow/detail/control/flattening.hpp>
#include <lockstep/flow/detail/tape.hpp>

namespace lockstep::detail {

template <class Number>
LOCKSTEP_FLAT Term& term_in(Number& number) {
  if constexpr (is_mask<Number>) {
    return number.truths;
  } else {
    return number.values;
  }
}

template <class Value>
LOCKSTEP_FLAT void copy_terms(const Value& value, Term* terms) {
  const auto copy = [&]<class Number>(auto position, Number number) {
    if constexpr (std::is_arithmetic_v<Number>) {
      terms[position.value] = {-1, static_cast<double>(number)};
    } else {
      terms[position.value] = term_in(number);
    }
  };
  for_each_number(copy, value);
}

template <class... Values>
std::vector<Term> terms_of(const Values&... values) {
  std::vector<Term> terms((number_count<Values> + ...));
  Term* next = terms.data();
  ((copy_terms(values, next), next += number_count<Values>), ...);
  return terms;
}

template <class Value>
LOCKSTEP_FLAT void assign_terms(Value& value, const Term* terms) {
  for_each_number([&](auto position, auto& number) { term_in(number) = terms[position.value]; },
                  value);
}

/// Input number `position`, or with offsets a neighbour in it.
template <class Number, class T>
struct TracedInput {
  std::size_t position;

  template <class... Offsets>
  LOCKSTEP_FLAT auto operator()([[maybe_unused]] Offsets... offsets) const {
    Number number{};
    LOCKSTEP_ON_HOST(number.values = Tape::current().input(position, {Index{offsets}...}));
    return as_argument<T>(number);
  }
};

/// Flattening, on numbers that only write down what is done with them.
template <class Number>
struct Tracing : Flattening<Number, Blending::reduced> {
  template <class Result, class View, class... Indices>
  LOCKSTEP_FLAT static Result read(Tracing& /*self*/, const View& view, const Indices&... indices) {
    Result result{};
    LOCKSTEP_ON_HOST(result.values =
                         Tape::current().operation(name_of(view), terms_of(indices...)));
    return result;
  }

  template <class Update, class View, class... Args>
  LOCKSTEP_FLAT static void write(Tracing& self, const char* name, const Update& /*update*/,
                                  const View& view, const Args&... args) {
    LOCKSTEP_ON_HOST(Tape::current().statement(
        std::string(name) + "(" + placeholders(1 + sizeof...(args)) + ") if {}",
        terms_of(Number::of(Tape::current().name(name_of(view))), args..., self.active())));
  }

  /// The body appears once.
  template <class State, class Body>
  LOCKSTEP_FLAT static auto repeat(Tracing& self, Site /*site*/, int limit, const State& start,
                                   const Body& body) {
    LoopResult<State, Number> loop{start, false, 0};
    LOCKSTEP_ON_HOST(assign_terms(loop, Tape::current().begin_loop(limit, terms_of(loop)).data()));
    overwrite(loop.converged, body(flow_of(self), loop.state));
    overwrite(loop.iterations, loop.iterations + 1);
    LOCKSTEP_ON_HOST(
        assign_terms(loop, Tape::current().end_loop(terms_of(loop), loop.converged.truths).data()));
    return loop;
  }

 private:
  template <class View>
  static std::string name_of(const View& view) {
    return "view[" + view.label() + "]";
  }
};

}  // namespace lockstep::detail
