#pragma once

// Runs a job's elements in the order in which they lie.

#include <cfenv>
#include <string>
#include <type_traits>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/control/branching.hpp>
#include <lockstep/flow/detail/control/flattening.hpp>
#include <lockstep/flow/detail/launch/job.hpp>
#include <lockstep/flow/detail/method.hpp>

namespace lockstep::detail {

/// Lanes also compute what they do not need, and that must neither trap nor leave flags. The work
/// in its scope must be out of line, so that none of it is moved across the change.
class QuietArithmetic {
 public:
  QuietArithmetic() { std::feholdexcept(&callers_); }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;
  ~QuietArithmetic() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

/// A job's numbers in as many lanes as the space has.
template <bool Exact, class Space, class AnyJob>
using FullLanes =
    Lanes<typename AnyJob::Widest, runs_on_host<Space> ? AnyJob::simd_width : 1, Exact>;

/// The control of Method::branching or Method::flattened.
template <Method How, bool Exact, class Space, class AnyJob, class Widest = typename AnyJob::Widest>
using InOrderControl =
    std::conditional_t<How == Method::flattened,
                       Flattening<FullLanes<Exact, Space, AnyJob>, Blending::reduced>,
                       Branching<std::conditional_t<Exact, Lanes<Widest, 1, true>, Widest>>>;

/// A CPU thread takes at most this many elements at a time.
inline constexpr Index stretch = 2048;

/// So that every thread gets about as many stretches, each of whole rows of lanes.
inline Index stretch_length(Index size, Index threads) {
  constexpr Index grain = 32;
  if (size == 0) return stretch;
  const Index stretches = round_up(ceil_div(size, stretch), threads);
  return round_up(ceil_div(size, stretches), grain);
}

/// Calls work(first, last) for each stretch of a range, on a CPU.
template <bool Quiet = true, class Space, class Work>
void for_each_stretch(const std::string& name, const Space& space, Index size, const Work& work) {
  const Index length = stretch_length(size, space.concurrency());
  for_each_index(name, space, ceil_div(size, length), [=](Index task) {
    [[maybe_unused]] const std::conditional_t<Quiet, QuietArithmetic, Nothing> scope;
    work(task * length, lesser(size, (task + 1) * length));
  });
}

/// Calls visit(control, row, position) with a fresh control for each row of lanes.
template <class Control, int Rank, class Visit>
LOCKSTEP_FLAT_LINK void for_each_row(const Grid<Rank>& grid, Index first, Index last,
                                     const Visit& visit) {
  constexpr int width = Control::width;
  while (first < last) {
    Row<Rank, width> row{grid.point(first)};
    const Index end = Rank == 1 ? last : lesser(last, first + grid.extents[0] - row.first[0]);
    for (Index position = first; position < end; position += width, row.first[0] += width) {
      Control control;
      if constexpr (width > 1) {
        row.count = static_cast<int>(lesser(width, end - position));
        control.live = Control::Condition::from_bits((1U << row.count) - 1);
      }
      visit(control, row, position);
    }
    first = end;
  }
}

template <class Control, class AnyJob>
[[gnu::noinline, gnu::flatten]] void run_stretch(const AnyJob& __restrict job, Index first,
                                                 Index last) {
  for_each_row<Control>(job.grid, first, last,
                        [&](Control& control, const auto& row, Index) { job.run(control, row); });
}

template <class Control, class AnyJob>
struct ElementKernel {
  AnyJob job;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index position) const {
    Control control;
    job.run(control, Row<AnyJob::rank, 1>{job.grid.point(position)});
  }
};

template <class Control, class Space, class AnyJob>
void run_in_order(const std::string& name, const Space& space, const AnyJob& job) {
  constexpr bool in_lanes = is_lanes<typename Control::Number>;
  if constexpr (runs_on_host<Space> && (in_lanes || AnyJob::rank > 1)) {
    for_each_stretch<in_lanes>(name, space, job.grid.size, [=](Index first, Index last) {
      run_stretch<Control>(job, first, last);
    });
  } else {
    for_each_index(name, space, job.grid.size, ElementKernel<Control, AnyJob>{job});
  }
}

}  // namespace lockstep::detail
