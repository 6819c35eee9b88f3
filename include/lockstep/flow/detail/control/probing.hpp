#pragma once

#include <cstddef>

#include <lockstep/flow/detail/control/flattening.hpp>
#include <lockstep/flow/detail/statements/decisions.hpp>

namespace lockstep::detail {

/// Finds the path that each element will take, without doing its work: every branch and loop yields
/// zeros, so the compiler keeps only what the conditions need. A condition that rests on such a
/// result is therefore a guess. That is harmless, as the path only decides the order of elements.
template <class Number>
struct Probing : ControlBase<Number> {
  using Path = Like<Number, BitsOf<typename Number::Scalar>>;
  using Decisions = detail::Decisions<typename Number::Group>;
  static constexpr bool guesses = true;

  Path path = 0;              ///< the arms taken, with the earliest branch in the highest bits
  int free_bits = path_bits;  ///< later branches go unrecorded once these run out

  LOCKSTEP_FLAT static void begin(unsigned present = 1) {
    ControlBase<Number>::begin(present);
    Decisions::begin();
  }

  /// With the decisions of statements in the bits that are left.
  [[nodiscard]] LOCKSTEP_FLAT Path whole_path() const {
    return path + (Decisions::path() >> (path_bits - free_bits));
  }

  template <class... Cases>
  LOCKSTEP_FLAT static auto choose(Probing& self, const Cases&... cases) {
    const int shift = self.free_bits - bits_for(sizeof...(Cases));
    int fewest_free = shift;
    int arm_number = 0;
    const auto record = [&](auto taken, const auto& arm) {
      using Value = decltype(run_masked(self, taken, arm));
      if (shift >= 0) {
        overwrite(self.path,
                  self.path + Path::blend(self.active() && taken, arm_number++ << shift, 0));
        self.free_bits = shift;
        run_masked(self, taken, arm);
        if (self.free_bits < fewest_free) fewest_free = self.free_bits;
      }
      return arm_outcome(taken, Value{});
    };
    const auto zeros = [](const auto&... arms) { return decltype(select_among(arms...)){}; };
    auto result = for_each_case<Probing>(record, zeros, cases...);
    self.free_bits = fewest_free;
    Decisions::start_guessing();
    return result;
  }

  template <class State, class Body>
  LOCKSTEP_FLAT static auto repeat(Probing& /*self*/, Site /*site*/, int /*limit*/,
                                   const State& /*start*/, const Body& /*body*/) {
    Decisions::start_guessing();
    return LoopResult<State, Number>{};
  }

  /// An index may be a guess, too.
  template <class Result, class View, class... Indices>
  LOCKSTEP_FLAT static Result read(Probing& self, const View& view, Indices... indices) {
    return gather<Result>(self.active() && is_inside(view, indices...), view, indices...);
  }

  template <class... Args>
  LOCKSTEP_FLAT static void write(const Args&... /*args*/) {}

 private:
  LOCKSTEP_FLAT static constexpr int bits_for(std::size_t arms) {
    int bits = 0;
    while (std::size_t{1} << bits < arms) ++bits;
    return bits;
  }
};

}  // namespace lockstep::detail
