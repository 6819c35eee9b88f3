#pragma once

// A call of run_until_done: one launch for each generation, and the report of what did not end.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/flow/detail/uneven/by_kind.hpp>
#include <lockstep/flow/detail/uneven/by_thread.hpp>
#include <lockstep/flow/detail/uneven/checks.hpp>
#include <lockstep/flow/detail/uneven/refill_tuners.hpp>

namespace lockstep::detail {

template <class Space, class AnyGeneration, class Work = typename AnyGeneration::Work>
void run_generation(const std::string& name, const Space& space, const Queue& queue,
                    AnyGeneration& generation) {
  if constexpr (runs_on_host<Space>) {
    run_by_thread(name, space, generation);
  } else {
    const auto run = [&](bool refills) {
      const WorkspaceLease counter(nullptr, queue, allocator_of(space),
                                   refills ? sizeof(Index) : 0);
      generation.claimed = reinterpret_cast<Index*>(counter.data());
      if (refills) set_to_zero(space, generation.claimed, 1);
      if constexpr (HasKinds<Work>) run_by_kind(name, space, generation);
      if constexpr (!HasKinds<Work>) run_by_warp(name, space, generation);
    };
    if (AnyGeneration::always_refills) return run(true);
    // So few elements all run at once.
    if (generation.size <= space.concurrency() / 8) return run(false);
    RefillTuners<Space, Work>::take_turn(name, space, queue, generation.size, run);
  }
}

template <class Space, class Work>
void run_generations(std::string_view label, const Space& space, Index count, const Work& work,
                     const UntilDoneOptions& options) {
  using Spawned = Uninitialised<Element<StateOf<Work>>>;
  constexpr bool spawns = Generation<Work>::spawns;
  const Queue queue = queue_of(space);
  check_until_done(label, queue, count, options, spawns ? sizeof(Spawned) : 0);
  if (count == 0) return;

  const std::string name = "Lockstep::run_until_done::" + std::string(label);
  Generation<Work> generation{work, count, options.most_steps};
  if (!spawns && options.most_steps == UntilDoneOptions::unlimited) {
    return run_generation(name, space, queue, generation);
  }

  // The workspace has the counts of the spawned and the unfinished, the list of the latter, and two
  // banks that take turns.
  constexpr Index listed = UnfinishedElements::most_listed;
  constexpr Index head = round_up(sizeof(Index) * (2 + listed), WorkspaceLease::alignment);
  const Index capacity = spawns ? options.capacity : 0;
  const WorkspaceLease memory(nullptr, queue, allocator_of(space),
                              head + 2 * capacity * sizeof(Spawned));
  auto* const counters = reinterpret_cast<Index*>(memory.data());
  auto* const banks = reinterpret_cast<Spawned*>(memory.data() + head);
  generation.unfinished = {reinterpret_cast<Uninitialised<Index>*>(counters + 2), listed,
                           counters + 1};

  Index counts[2] = {};
  const auto& [spawned, unfinished] = counts;
  for (Index number = 0; generation.size > 0; ++number) {
    set_to_zero(space, counters, number == 0 ? 2 : 1);
    generation.spawned = {banks + number % 2 * capacity, capacity, counters};
    run_generation(name, space, queue, generation);
    copy_to_host(space, counts, counters, 2);
    if (spawned > capacity) refuse_spawned(label, number, spawned, capacity);
    generation.waiting = generation.spawned.slots;
    generation.size = spawned;
  }

  if (unfinished > 0) {
    std::vector<Index> elements(lesser(unfinished, listed));
    copy_to_host(space, elements.data(), counters + 2, elements.size());
    throw UnfinishedElements(label, options.most_steps, unfinished, std::move(elements));
  }
}

}  // namespace lockstep::detail
