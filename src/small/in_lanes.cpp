// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.

#include "small/in_lanes.hpp"

#include <type_traits>

#include <lockstep/core/detail/transpose.hpp>

#include "cpu/isa.hpp"

namespace lockstep::detail::small {
namespace {

/// Between the systems from `first` on and the lanes of `packed`. Spare lanes repeat the last
/// system.
template <bool Packs, class T, class Number>
[[gnu::noinline]] void move(const Argument<T>& argument, Index first, int present,
                            Operand<Number, false, 0, 0, int> packed) {
  using Machine = typename Number::Machine;
  using Values = typename Number::Values;
  constexpr int width = Number::width;
  if (!(Packs ? argument.is_read : argument.is_written)) return;
  const Matrix<T> given = argument.stored[first];
  const Index next = argument.stored.steps.matrix;

  // A run of entries that are adjacent in the caller's memory, from (i, j) on.
  const auto move_line = [&](T* entries, Index step, Number* lanes, Index lanes_step, int count) {
    int e = 0;
    if constexpr (std::is_floating_point_v<T>) {
      constexpr int run = width < 4 ? width : 4;
      using Runs = Transpose<T, width, run>;
      for (; step == 1 && present == width && count >= run && e < count; e += run) {
        e = e + run > count ? count - run : e;  // the last run overlaps the one before
        Values values[run];
        if constexpr (Packs) Runs::load(entries + e, next, values);
        LOCKSTEP_UNROLL
        for (int r = 0; r < run; ++r) {
          if constexpr (Packs) lanes[(e + r) * lanes_step].values = values[r];
          if constexpr (!Packs) values[r] = lanes[(e + r) * lanes_step].values;
        }
        if constexpr (!Packs) Runs::store(entries + e, next, values);
      }
    }
    for (; e < count; ++e) {
      T* const entry = entries + e * step;
      Values& values = lanes[e * lanes_step].values;
      if (next == 1 && present == width) {
        if constexpr (Packs) values = Machine::load(entry);
        if constexpr (!Packs) Machine::store(entry, values);
        __builtin_prefetch(entry + 2 * width, 0, 2);
      } else if constexpr (Packs) {
        values =
            Machine::generate([&](int lane) { return entry[lesser(lane, present - 1) * next]; });
      } else {
        for (int lane = 0; lane < present; ++lane) entry[lane * next] = values[lane];
      }
    }
  };

  const auto rows = static_cast<int>(given.rows);
  const auto cols = static_cast<int>(given.cols);
  if (cols > 1 && given.strides.col < given.strides.row) {
    for (int i = 0; i < rows; ++i) {
      move_line(&given(i, 0), given.strides.col, &packed(i, 0), packed.col_step,
                argument.is_lower ? i + 1 : cols);
    }
  } else if (rows > 0) {
    for (int j = 0; j < cols; ++j) {
      const int i = argument.is_lower ? j : 0;
      move_line(&given(i, j), given.strides.row, &packed(i, j), 1, rows - i);
    }
  }
}

template <Routine Which, class Number>
[[gnu::noinline, gnu::flatten]] IntOf<Number> run_group(const Settings& settings,
                                                        const System<Number, false, int>& given) {
  const System<Number, false, int> system = given;  // which no store through a pointer can change
  return run<Which>(Alone{}, settings, system);
}

}  // namespace

template <class T, int VectorBytes>
void run_in_lanes(const Job<T>& job, const Packing& packing, Index first, Index end,
                  std::byte* memory) {
  constexpr int width = VectorBytes / sizeof(T);
  using Number = Lanes<T, LaneGroup<T, width, Rounding::contracted, false>>;
  auto* const numbers = reinterpret_cast<Number*>(memory);
  const auto system = packing.system_at<false>(
      numbers, reinterpret_cast<IntOf<Number>*>(numbers + packing.entries), job.rows(), job.cols());

  for (; first < end; first += width) {
    const auto present = static_cast<int>(lesser(end - first, width));
    for (int i = 0; i < most_arguments; ++i) {
      move<true>(job.numbers[i], first, present, system.numbers[i]);
    }
    move<true>(job.ints, first, present, system.ints);
    IntOf<Number> status;
    visit_routine<T>(job.routine, [&]<Routine Which>(RoutineIs<Which>) {
      status = run_group<Which>(job.settings, system);
    });
    for (int i = 0; i < most_arguments; ++i) {
      move<false>(job.numbers[i], first, present, system.numbers[i]);
    }
    move<false>(job.ints, first, present, system.ints);
    for (int lane = 0; job.status.data != nullptr && lane < present; ++lane) {
      *job.status[first + lane].data = status.values[lane];
    }
  }
}

template void run_in_lanes<float, cpu::LOCKSTEP_ISA.vector_bytes>(const Job<float>&, const Packing&,
                                                                  Index, Index, std::byte*);
template void run_in_lanes<double, cpu::LOCKSTEP_ISA.vector_bytes>(const Job<double>&,
                                                                   const Packing&, Index, Index,
                                                                   std::byte*);

}  // namespace lockstep::detail::small
