#pragma once

// A call of integrate: its checks, a launch for each phase, and the report of what failed.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/flow/detail/launch/global_sort.hpp>
#include <lockstep/flow/detail/uneven/generations.hpp>
#include <lockstep/ode/detail/checks.hpp>
#include <lockstep/ode/detail/large_systems.hpp>

namespace lockstep::detail::ode {

/// As in a Balancer, the cells that were dearest in the last call come first.
struct PathsOfCells {
  const OdeRecord* records;
  Index stride;
  Phase phase;
  std::uint8_t* paths;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    const OdeRecord& record = records[cell * stride];
    paths[cell] = takes_part(phase, record) ? cost_classes - 1 - record.cost_class % cost_classes
                                            : cost_classes;
  }
};

struct KeepCells {
  OdeRecord* records;
  Index stride;
  double time;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    records[cell * stride] = without_steps(records[cell * stride], time);
  }
};

template <Method How, Phase When, class Space, class System>
void run_phase(const std::string& name, const Space& space, const Call<System>& call) {
  // A CPU's lanes refill at no cost, and its threads are too few to leave a long tail.
  std::optional<GlobalSort<Space, balanced_paths>> sort;
  const Index* order = nullptr;
  if constexpr (!runs_on_host<Space>) {
    if (When == Phase::second || (When == Phase::only && call.has_history())) {
      for_each_index("Lockstep::regroup::paths", space, call.count,
                     PathsOfCells{call.records, call.record_stride, When,
                                  sort.emplace(space, call.count).paths()});
      order = sort->run(space);
    }
  }
  if constexpr (System::is_small || How == Method::dormand_prince) {
    CellGeneration<Cells<System, How, When, OwnMatrices<System::most>>> generation{
        {{call, order}, call.count, UntilDoneOptions::unlimited}};
    run_generation(name, space, queue_of(space), generation);
  } else if constexpr (runs_on_host<Space>) {
    run_large_on_cpu<How, When>(name, space, call);
  } else {
    run_large_on_gpu<How, When>(name, space, call, order);
  }
}

/// It waits for `space`.
template <class Space, class System>
void throw_if_failed(std::string_view label, const Space& space, const Call<System>& call) {
  const Index count = read_one(space, call.failed.count);
  if (count == 0) return;
  std::vector<Index> cells(lesser(count, call.failed.capacity));
  copy_to_host(space, cells.data(), reinterpret_cast<const Index*>(call.failed.slots),
               cells.size());
  std::ranges::sort(cells);
  const OdeRecord first = read_one(space, call.records + cells[0] * call.record_stride);
  report_failure(label, count, std::move(cells), first);
}

template <Method How, class Space, class System>
void run(std::string_view label, const Space& space, Call<System> call) {
  const OdeOptions<System::most>& options = call.options;
  const Queue queue = queue_of(space);
  check(
      label, queue,
      {{call.y, sizeof(*call.y), call.count, call.cell_stride, call.unknowns, call.unknown_stride},
       {call.records, sizeof(OdeRecord), call.record_count, call.record_stride},
       System::is_fixed ? System::most : 1,
       System::most,
       call.t0,
       call.t1,
       options.relative,
       {&options.absolute[0], System::most},
       options.most_steps,
       options.longest_step,
       options.throws});
  call.has_bounds = has_bounds(options, call.system().size());

  const std::string name = "Lockstep::integrate::" + std::string(label);
  const Region region(name.c_str());
  if (call.count == 0) return;
  if (call.t1 == call.t0) {
    if (call.has_history()) {
      for_each_index(name, space, call.count, KeepCells{call.records, call.record_stride, call.t1});
    }
    return;
  }

  // The workspace has the count and the list of the cells that failed, and any records.
  constexpr Index listed = IntegrationFailed::most_listed;
  constexpr Index head = round_up(sizeof(Index) * (1 + listed), WorkspaceLease::alignment);
  const WorkspaceLease lease(nullptr, queue, allocator_of(space),
                             head + (call.has_history() ? 0 : call.count * sizeof(OdeRecord)));
  auto* const counters = reinterpret_cast<Index*>(lease.data());
  call.failed = {reinterpret_cast<Uninitialised<Index>*>(counters + 1), listed, counters};
  if (!call.has_history()) call.records = reinterpret_cast<OdeRecord*>(lease.data() + head);
  if (options.throws) set_to_zero(space, counters, 1);

  if constexpr (How == Method::automatic) {
    run_phase<Method::dormand_prince, Phase::first>(name + "::explicit", space, call);
    run_phase<stiff_method_for<System>, Phase::second>(name, space, call);
  } else {
    run_phase<How, Phase::only>(name, space, call);
  }
  if (options.throws) throw_if_failed(label, space, call);
}

}  // namespace lockstep::detail::ode
