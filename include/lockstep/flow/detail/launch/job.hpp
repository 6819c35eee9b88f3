#pragma once

#include <cstdint>
#include <string_view>

#include <lockstep/core/detail/prefetch.hpp>
#include <lockstep/flow/detail/control/control.hpp>
#include <lockstep/flow/detail/launch/neighbours.hpp>

namespace lockstep::detail {

/// A kernel with its data, as every strategy runs it.
template <class Kernel, int Rank, class InputFields, class OutputFields>
struct Job;

template <class Kernel, int Rank, class... In, class... Out>
struct Job<Kernel, Rank, Tuple<In...>, Tuple<Out...>> {
  static constexpr int rank = Rank;

  using Widest = WidestOf<typename In::Scalar..., typename Out::Scalar...>;

  Kernel kernel;
  Grid<Rank> grid;
  Tuple<In...> inputs;
  Tuple<Out...> outputs;
  bool writes = true;  ///< whether the kernel's own stores and atomics take effect
  StrayRead* stray = nullptr;

  template <class Control, class Place>
  LOCKSTEP_FLAT auto compute(Control& control, const Place& place) const {  // NOLINT(*-nodiscard)
    using Number = typename Control::Number;
    using Word = Like<Number, std::uint32_t>;
    const auto number = [&](int lane) { return grid.numbers.offset(place.point(lane)); };
    overwrite(control.element.low, generate<Word>(number));
    overwrite(control.element.high, generate<Word>([&](int lane) { return number(lane) >> 32; }));
    control.writes = writes;
    StrayRead own;
    const auto read = [&](const In&... fields) {
      return tuple_of(argument<Number>(fields, place, own)...);
    };
    auto result = run_on_arguments(kernel, control, inputs.unpack(read));
    if (own.word != 0 && !Control::guesses) [[unlikely]] {
      report_stray_read<Rank>(own, stray);
    }
    return result;
  }

  /// Calls run(), which launches the job. If that has ended, it throws Error for a stray read.
  template <class Space, class Run>
  void watch_stencils(std::string_view label, const Run& run) {
    StrayRead found;
    stray = is_synchronous<Space> ? &found : nullptr;
    run();
    stray = nullptr;
    if (found.word != 0) refuse_stray_read(label, Rank, found);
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

  /// A GPU's threads cannot keep the memory busy if each loads only a few bytes and then computes.
  /// So each also asks for the inputs of a thread that is yet to start.
  LOCKSTEP_FLAT void prefetch_for_later(Index position) const {
    constexpr Index ahead = Index{1} << 18;  // about the threads that a card holds
    constexpr std::size_t most_bytes = 16;   // with more, it only costs time
    if constexpr (Rank == 1 && (sizeof(typename In::Scalar) + ... + 0) <= most_bytes) {
      if (position + ahead >= grid.size) return;
      const Point<Rank> point = grid.point(position + ahead);
      inputs.unpack([&](const In&... fields) { (prefetch(fields, point), ...); });
    }
  }

 private:
  template <class T, bool Dense>
  LOCKSTEP_FLAT static void prefetch(const Field<T, Rank, Dense>& field, const Point<Rank>& point) {
    prefetch_on_gpu(field.data + field.strides.offset(point));
  }
  template <class T, bool Dense>
  LOCKSTEP_FLAT static void prefetch(const StencilField<T, Rank, Dense>& field,
                                     const Point<Rank>& point) {
    prefetch(field.centre, point);
  }

  template <class Number, class T, bool Dense, class Place>
  LOCKSTEP_FLAT static auto argument(const Field<T, Rank, Dense>& field, const Place& place,
                                     StrayRead& /*stray*/) {
    return as_argument<T>(place.template read<Like<Number, Promoted<T>>>(field));
  }
  template <class Number, class T, bool Dense, class Place>
  LOCKSTEP_FLAT static auto argument(const StencilField<T, Rank, Dense>& field, const Place& place,
                                     StrayRead& own) {
    return Neighbours<Like<Number, Promoted<T>>, StencilField<T, Rank, Dense>, Place>(field, place,
                                                                                      own);
  }
};

}  // namespace lockstep::detail
