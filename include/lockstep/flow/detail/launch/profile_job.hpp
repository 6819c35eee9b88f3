#pragma once

#include <span>

#include <lockstep/flow/detail/control/profiling.hpp>
#include <lockstep/flow/detail/launch/in_order.hpp>

namespace lockstep::detail {

inline constexpr Index sampled_run = 64;

/// Of every `period` runs of neighbouring positions, it follows one.
template <class AnyJob>
Profile profile_job(AnyJob job, std::span<const int> widths, Index period = 1) {
  using Widest = typename AnyJob::Widest;
  using Control =
      Profiling<Lanes<Widest, LaneGroup<Widest, 1, Rounding::contracted, true, Purpose::profile>>>;
  job.writes = false;

  Recorder recorder(widths);
  const QuietArithmetic quiet;
  const MaskScope<> masks;
  job.template watch_stencils<Kokkos::DefaultHostExecutionSpace>("profile", [&] {
    for (Index position = 0; position < job.grid.size; ++position) {
      if (position / sampled_run % period != 0) continue;
      Control control;
      control.begin();
      recorder.begin_element(position);
      job.compute(control, Row<AnyJob::rank, 1>{job.grid.point(position)});
    }
  });
  return recorder.result();
}

}  // namespace lockstep::detail
