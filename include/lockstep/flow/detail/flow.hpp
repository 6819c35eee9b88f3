#pragma once

// A kernel's first argument. It is the language; what the constructs do is up to a control, one of
// the classes in control/. docs/guides/transform.md describes each construct.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/detail/cases.hpp>
#include <lockstep/flow/detail/memory.hpp>
#include <lockstep/flow/detail/operations.hpp>

namespace lockstep::detail {

/// A control that lives as long as the kernel runs. All flows of that run share it.
template <class Control>
struct Shared {
  Control* shared;
  [[nodiscard]] LOCKSTEP_FLAT Control& get() const { return *shared; }
};

template <class Control>
LOCKSTEP_FLAT auto flow_of(Control& control) {
  return Control::flow(control);
}

template <class AnyFlow>
LOCKSTEP_FLAT auto element_words(const AnyFlow& flow) {
  static_assert(AnyFlow::Control::knows_element,
                "lockstep: this kernel needs to know its element; call it with "
                "lockstep::keyed(strategy, element)");
  return flow.get().element;
}

/// `Source::get` gives the control.
template <class Source>
struct Flow : Source {
  using Control = std::remove_reference_t<decltype(std::declval<Source>().get())>;

  template <class Condition, class A, class B>
  [[nodiscard]] LOCKSTEP_FLAT auto select(Condition condition, const A& a, const B& b) const {
    return blend(Control::selector(condition), expression_value(a), expression_value(b));
  }

  template <class Condition, class Then, class Else>
  [[nodiscard]] LOCKSTEP_FLAT auto branch(Condition condition, const Then& then,
                                          const Else& otherwise, Site site = Site::here()) const {
    return match(When<Condition, const Then&>{condition, then, site},
                 Otherwise<const Else&>{otherwise});
  }

  template <class Condition, class Then>
  LOCKSTEP_FLAT void branch(Condition condition, const Then& then, Site site = Site::here()) const {
    branch(condition, then, Ignore{}, site);
  }

  template <class... Cases>
  [[nodiscard, gnu::flatten]] LOCKSTEP_FLAT auto match(const Cases&... cases) const {
    static_assert(is_last_case<std::remove_cvref_t<decltype(nth<sizeof...(Cases) - 1>(cases...))>>,
                  "lockstep: match must end with lockstep::otherwise(...)");
    auto&& control = this->get();
    using Result = decltype(resolve(control, cases...));
    if constexpr (std::is_same_v<Result, Nothing>) {
      resolve(control, cases...);
    } else {
      return resolve(control, cases...);
    }
  }

  template <class State, class Body>
  [[nodiscard]] LOCKSTEP_FLAT auto loop(int limit, const State& start, const Body& body,
                                        Site site = Site::here()) const {
    auto&& control = this->get();
    return Control::repeat(control, site, limit, in_lanes(expression_value(start)), body);
  }

  template <class T>
  [[nodiscard]] LOCKSTEP_FLAT auto symbol(const T& value) const {
    if constexpr (Control::reduces) {
      return as_expression(in_lanes(value));
    } else {
      return in_lanes(value);
    }
  }

  template <class Function, class... Args>
  [[nodiscard]] LOCKSTEP_FLAT auto call(const Function& function, const Args&... args) const {
    static_assert(std::is_empty_v<Function>,
                  "lockstep: the function of flow.call must capture nothing; pass arguments");
    if constexpr (Control::reduces) {
      return node<Call<Function>>(as_expression(in_lanes(args))...);
    } else {
      return function(in_lanes(args)...);
    }
  }

  template <class View, class... Indices>
  [[nodiscard]] LOCKSTEP_FLAT auto load(const View& view, const Indices&... indices) const {
    using T = typename View::value_type;
    using Number = Like<typename Control::Number, Promoted<T>>;
    auto&& control = this->get();
    return as_argument<T>(
        Control::template read<Number>(control, view, expression_value(indices)...));
  }

  // clang-format off
#define LOCKSTEP_WRITE(name, statement)                                                      \
  template <class View, class Value, class... Indices>                                       \
  LOCKSTEP_FLAT void name(const View& view, const Value& value, const Indices&... indices) \
      const {                                                                                \
    auto&& control = this->get();                                                           \
    Control::write(control, #name, [](auto* to, auto x) { statement; }, view,                \
                   expression_value(value), expression_value(indices)...);                                   \
  }
  // clang-format on
  LOCKSTEP_WRITE(store, *to = x)
  LOCKSTEP_WRITE(atomic_add, Kokkos::atomic_add(to, x))
  LOCKSTEP_WRITE(atomic_min, Kokkos::atomic_fetch_min(to, x))
  LOCKSTEP_WRITE(atomic_max, Kokkos::atomic_fetch_max(to, x))
#undef LOCKSTEP_WRITE

  [[nodiscard]] LOCKSTEP_FLAT auto element() const {
    const auto words = element_words(*this);
    using Wide = Like<typename Control::Number, std::int64_t>;
    return Wide(words.high) << 32 | Wide(words.low);
  }

 private:
  /// A plain number gets the type that a choice would give it, so that merging changes no type.
  template <class T>
  LOCKSTEP_FLAT static auto in_lanes(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return ChoiceOf<typename Control::Condition, T, T>(value);
    } else if constexpr (is_expression<T>) {
      return value;
    } else {
      return expression_value(value);
    }
  }

  /// Takes the uniform conditions out, which guard their arms under every strategy.
  template <class First, class... Later>
  LOCKSTEP_FLAT static auto resolve(Control& control, const First& first, const Later&... later) {
    const auto arm = [&] { return run_arm(first.arm, flow_of(control)); };
    if constexpr (is_last_case<First>) {
      return expression_value(arm());
    } else if constexpr (is_uniform_case<First> && is_lanes<typename Control::Number>) {
      return jump_between(bool(first.condition), arm, [&] { return resolve(control, later...); });
    } else if constexpr ((is_uniform_case<Later> || ...) &&
                         (is_lanes<typename Control::Number> || !is_uniform_case<First>)) {
      const auto rest = [&](auto) { return resolve(control, later...); };
      return Control::choose(control, first, Otherwise<decltype(rest)>{rest});
    } else {
      return Control::choose(control, first, later...);
    }
  }
};

}  // namespace lockstep::detail
