#pragma once

// The two halves of regrouping, wherever the sort between them happens: finding the elements'
// paths, and running a list of elements.

#include <cstdint>

#include <lockstep/flow/detail/control/probing.hpp>
#include <lockstep/flow/detail/control/refilling.hpp>
#include <lockstep/flow/detail/launch/in_order.hpp>

namespace lockstep::detail {

template <class Number>
using ProbeFor = Probing<Lanes<typename Number::Scalar, typename Number::Group::Probe>>;

template <class Number, class AnyJob>
LOCKSTEP_FLAT int path_of(const AnyJob& job, Index position) {
  ProbeFor<Number> control;
  control.begin();
  job.compute(control, Row<AnyJob::rank, 1>{job.grid.point(position)});
  return static_cast<int>(lane_of(control.whole_path(), 0));
}

/// paths[0] is that of position `first`. For a CPU.
template <class Number, class AnyJob>
[[gnu::noinline, gnu::flatten]] void find_paths(const AnyJob& __restrict job, Index first,
                                                Index last, std::uint8_t* __restrict paths) {
  const auto probe = [&](ProbeFor<Number>& control, const auto& row, Index position) {
    job.compute(control, row);
    const auto path = control.whole_path();
    for (int lane = 0; lane < row.count; ++lane) {
      paths[position - first + lane] = static_cast<std::uint8_t>(lane_of(path, lane));
    }
  };
  for_each_row<ProbeFor<Number>>(job.grid, first, last, probe);
}

/// For a GPU's thread, which runs the positions that next() gives until one is negative. All of a
/// warp's threads must call it.
template <class Control, class AnyJob, class Next>
LOCKSTEP_FLAT void run_each(const AnyJob& job, const Next& next) {
  for (Index position = next(); position >= 0; position = next()) {
    Control control;
    const Row<AnyJob::rank, 1> place{job.grid.point(position)};
    const auto result = job.compute(control, place);
    keep_order();  // a staged output overwrites an input, which may be of another type
    job.template store<typename Control::Number>(place, result);
  }
  Rejoining::wait_for_others();
}

/// For a CPU. A lane takes the next position when it has finished one.
template <class Control, class AnyJob>
[[gnu::noinline, gnu::flatten]] void run_positions(const AnyJob& __restrict job,
                                                   const Index* positions, Index count) {
  constexpr int width = Control::width;
  Refilling<Control> control;
  Scatter<AnyJob::rank, width> place{};
  unsigned busy = 0;
  for (Index next = 0; next < count || busy != 0;) {
    for (int lane = 0; lane < width; ++lane) {
      if ((busy >> lane & 1) != 0) continue;
      place.points[lane] = job.grid.point(positions[next < count ? next : count - 1]);
      if (next == count) continue;
      busy |= 1U << lane;
      ++next;
    }
    control.restart(busy, next < count);
    auto result = job.compute(control, place);
    place.written = busy & ~lane_bits(control.paused);
    job.template store<typename Control::Number>(place, result);
    busy &= ~place.written;
  }
}

}  // namespace lockstep::detail
