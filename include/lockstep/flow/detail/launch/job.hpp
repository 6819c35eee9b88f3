#pragma once

#include <cstdint>

#include <lockstep/flow/detail/control/cohort.hpp>
#include <lockstep/flow/detail/launch/neighbours.hpp>

namespace lockstep::detail {

/// A kernel with its data, as every strategy runs it.
template <class Kernel, int Rank, class InputFields, class OutputFields>
struct Job;

template <class Kernel, int Rank, class... In, class... Out>
struct Job<Kernel, Rank, Tuple<In...>, Tuple<Out...>> {
  static constexpr int rank = Rank;

  using Widest = WidestOf<typename In::Scalar..., typename Out::Scalar...>;
  static constexpr int simd_width = simd_bytes / sizeof(Widest);

  Kernel kernel;
  Grid<Rank> grid;
  Tuple<In...> inputs;
  Tuple<Out...> outputs;
  bool writes = true;  ///< whether the kernel's own stores and atomics take effect

  template <class Control, class Place>
  LOCKSTEP_FLAT auto compute(Control& control, const Place& place) const {  // NOLINT(*-nodiscard)
    using Number = typename Control::Number;
    using Word = Like<Number, std::uint32_t>;
    const auto number = [&](int lane) { return grid.numbers.offset(place.point(lane)); };
    control.element = {generate<Word>(number),
                       generate<Word>([&](int lane) { return number(lane) >> 32; })};
    control.writes = writes;
    const auto read = [&](const In&... fields) {
      return tuple_of(argument<Number>(fields, place)...);
    };
    return run_on_arguments(kernel, control, inputs.unpack(read));
  }

  template <class Number, class Place, class Result>
  LOCKSTEP_FLAT void store(const Place& place, const Result& result) const {
    static_assert(number_count<Result> == sizeof...(Out),
                  "lockstep::transform: the kernel must return one value for each output");
    const auto store_one = [&](auto position, auto value) {
      const auto& field = item<position.value>(outputs);
      using Scalar = typename std::remove_cvref_t<decltype(field)>::Scalar;
      place.write(field, Like<Number, Promoted<Scalar>>(value));
    };
    for_each_number(store_one, result);
  }

  template <class Control, class Place>
  LOCKSTEP_FLAT void run(Control& control, const Place& place) const {
    store<typename Control::Number>(place, compute(control, place));
  }

 private:
  template <class Number, class T, bool Dense, class Place>
  LOCKSTEP_FLAT static auto argument(const Field<T, Rank, Dense>& field, const Place& place) {
    return as_argument<T>(place.template read<Like<Number, Promoted<T>>>(field));
  }
  template <class Number, class T, bool Dense, class Place>
  LOCKSTEP_FLAT static auto argument(const StencilField<T, Rank, Dense>& field,
                                     const Place& place) {
    return Neighbours<Like<Number, Promoted<T>>, StencilField<T, Rank, Dense>, Place>(field, place);
  }
};

}  // namespace lockstep::detail
