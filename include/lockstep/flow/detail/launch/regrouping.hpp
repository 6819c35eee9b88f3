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

/// The positions origin + entries[i * stride], for i below `count`.
template <class Entry>
struct List {
  const Entry* entries;
  int count;
  int stride = 1;
  Index origin = 0;

  LOCKSTEP_FLAT Index operator()(int i) const {
    const int at = i * stride;
    return origin + entries[at];
  }
};

/// A lane takes the next element of the list when it has finished one.
template <class Control, class AnyJob, class Entry>
LOCKSTEP_FLAT void run_list(const AnyJob& job, List<Entry> list) {
  const int count = list.count;
  constexpr int width = Control::width;
  Refilling<Control> control;
  Scatter<AnyJob::rank, width> place{};
  unsigned busy = 0;
  for (int next = 0; next < count || busy != 0;) {
    for (int lane = 0; lane < width; ++lane) {
      if ((busy >> lane & 1) != 0) continue;
      place.points[lane] = job.grid.point(list(next < count ? next : count - 1));
      if (next == count) continue;
      busy |= 1U << lane;
      ++next;
    }
    // A GPU thread's pause makes room for the other threads of its warp, which have elements left
    // if it has.
    control.restart(width == 1 ? 1 : busy, next < count);
    auto result = job.compute(control, place);
    keep_order();  // a staged output overwrites an input, which may be of another type
    place.written = busy & ~lane_bits(control.paused);
    job.template store<typename Control::Number>(place, result);
    busy &= ~place.written;
  }
}

/// For a CPU.
template <class Control, class AnyJob>
[[gnu::noinline, gnu::flatten]] void run_positions(const AnyJob& __restrict job,
                                                   const Index* positions, Index count) {
  run_list<Control>(job, List<Index>{positions, static_cast<int>(count)});
}

}  // namespace lockstep::detail
