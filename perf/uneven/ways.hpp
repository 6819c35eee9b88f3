#pragma once

// The ways to run a loop whose length differs between elements. All run one work of run_until_done.

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/flow/balancer.hpp>
#include <lockstep/flow/profile.hpp>
#include <lockstep/flow/run_until_done.hpp>

#include "classics/benchmark.hpp"
#include "inspect/spaces.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#include "uneven/by_hand.cuh"
#endif

namespace lockstep::perf {

/// A thread for each element.
template <class Work>
struct WholeElements {
  Work work;

  [[gnu::flatten]] KOKKOS_FUNCTION int operator()(Index i) const {
    auto state = work.start(i);
    int steps = 1;
    while (!work.step(state)) ++steps;
    work.finish(i, state);
    return steps;
  }
};

/// As if its step were no template, which a CPU then runs without lanes.
template <class Work>
struct AsScalar : Work {
  using State = decltype(std::declval<const Work&>().start(0));

  KOKKOS_FUNCTION bool step(State& state) const { return Work::step(state); }
};

/// Adds these ways to a workload's own, with `plain` as the baseline.
inline Classic with_uneven_variants(Classic classic) {
  classic.variants.insert(classic.variants.begin(),
                          {"plain", "dynamic", "scalar", "auto", "balanced"});
  classic.cpu_variants = {"dynamic", "scalar"};
#if defined(KOKKOS_ENABLE_CUDA)
  classic.variants.emplace_back("by-hand");
  classic.gpu_variants.emplace_back("by-hand");
#endif
  return classic;
}

/// The benchmark's own `run` is for the workload's other variants, and its `before_run` may change
/// `work`.
template <class Space, class Work>
Comparison run_uneven_benchmark(const Space& space, const Setup& setup, const Work& work,
                                Benchmark benchmark) {
  const auto count = static_cast<Index>(benchmark.work);
  const Balancer balancer;
  std::function<void()> by_hand;
  const auto run = [&, others = benchmark.run](const std::string& variant) {
    const WholeElements<Work> whole{work};
    if (variant == "plain") return Kokkos::parallel_for("plain", range(space, count), whole);
    if (variant == "auto") return run_until_done("auto", space, count, work);
    if (variant == "balanced") return balancer.parallel_for("balanced", range(space, count), whole);
    if (variant == "by-hand") return by_hand();
    if constexpr (runs_on_host<Space>) {
      using Dynamic = Kokkos::Schedule<Kokkos::Dynamic>;
      if (variant == "dynamic") {
        return Kokkos::parallel_for("dynamic", range<Dynamic>(space, count), whole);
      }
      if (variant == "scalar") return run_until_done("scalar", space, count, AsScalar<Work>{work});
    }
    others(variant);
  };
  const auto prepare = [&] {
    if (benchmark.before_run) benchmark.before_run();
  };

  prepare();
  const double live_lanes =
      profile(range(space, count), WholeElements<Work>{work}, {32}).sites[0].widths[0].live;
#if defined(KOKKOS_ENABLE_CUDA)
  if constexpr (!runs_on_host<Space>) by_hand = RefillByHand(space, count, work);
#endif
  // A simulation runs a kernel thousands of times, so these two are timed once they have chosen.
  for (const std::string& variant : setup.variants) {
    const bool chooses = variant == "balanced" || (variant == "auto" && !runs_on_host<Space>);
    for (int call = 0; chooses && call < inspect::calls_to_choose; ++call) {
      prepare();
      run(variant);
      space.fence();
    }
  }

  benchmark.run = run;
  Comparison comparison = run_benchmark(space, setup, benchmark);
  comparison.live_lanes = live_lanes;
  for (Result& result : comparison.results) {
    if (result.variant == "balanced") {
      result.engine += balancer.is_sorting("balanced") ? ", sorted" : ", in order";
    }
  }
  return comparison;
}

/// The reference: a plain loop on the host.
template <class Work>
void run_on_host(Index count, const Work& work) {
  for_each_index(count, WholeElements<Work>{work});
}

}  // namespace lockstep::perf
