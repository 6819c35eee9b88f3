#pragma once

#include <vector>

#include <lockstep/flow/detail/control/profiling.hpp>
#include <lockstep/flow/detail/launch/binding.hpp>
#include <lockstep/flow/detail/launch/in_order.hpp>
#include <lockstep/flow/profile_report.hpp>

namespace lockstep {

/// How each branch and loop of a kernel would diverge, with neighbouring elements running in step
/// in groups of each of the `widths`.
///
/// It runs on the calling thread, so the host must be able to read the data now. It writes nothing:
/// the outputs only give the shape, and the kernel's stores and atomics are dropped.
template <class Kernel, class... In, class... Out>
Profile profile(const Kernel& kernel, const detail::Inputs<In...>& in,
                const detail::Outputs<Out...>& out, const std::vector<int>& widths = {8, 32, 64}) {
  using namespace detail;
  auto job = bind_job<Kokkos::DefaultHostExecutionSpace>("profile", kernel, in, out);
  job.writes = false;
  using Widest = typename decltype(job)::Widest;
  using Control =
      Profiling<Lanes<Widest, LaneGroup<Widest, 1, Rounding::contracted, true, Purpose::profile>>>;

  Recorder recorder(widths);
  const QuietArithmetic quiet;
  const MaskScope<> masks;
  job.template watch_stencils<Kokkos::DefaultHostExecutionSpace>("profile", [&] {
    for (Index position = 0; position < job.grid.size; ++position) {
      Control control;
      control.begin();
      recorder.begin_element(position);
      job.compute(control, Row<decltype(job)::rank, 1>{job.grid.point(position)});
    }
  });
  return recorder.result();
}

}  // namespace lockstep
