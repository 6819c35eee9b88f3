#pragma once

// Runs a job's elements in the order in which they lie.

#include <string>
#include <type_traits>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/launch/job.hpp>
#include <lockstep/flow/detail/launch/on_cpu.hpp>

namespace lockstep::detail {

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
      }
      control.begin(first_lanes(row.count));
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
    job.prefetch_for_later(position);
    Control control;
    control.begin();
    job.run(control, Row<AnyJob::rank, 1>{job.grid.point(position)});
  }
};

template <class Control, class Space, class AnyJob>
void run_in_order(const std::string& name, const Space& space, const AnyJob& job) {
  if constexpr (runs_on_host<Space>) {
    for_each_stretch<typename Control::Number>(
        name, space, job.grid.size,
        [=](Index first, Index last) { run_stretch<Control>(job, first, last); });
  } else {
    for_each_index(name, space, job.grid.size, ElementKernel<Control, AnyJob>{job});
  }
}

}  // namespace lockstep::detail
