#pragma once

// Regrouping with one sort over all elements, which gathers even the rarest paths.

#include <cstdint>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/launch/global_sort.hpp>
#include <lockstep/flow/detail/launch/regrouping.hpp>

namespace lockstep::detail {

template <class Number, class AnyJob>
struct PathKernel {
  AnyJob job;
  std::uint8_t* paths;

  KOKKOS_FUNCTION void operator()(Index position) const {
    paths[position] = static_cast<std::uint8_t>(path_of<Number>(job, position));
  }
};

/// Each GPU thread has several elements, to refill its loops with. Neighbouring threads have
/// neighbouring entries of the list.
template <class Control, class AnyJob>
struct ListKernel {
  static constexpr Index threads = 64;
  static constexpr Index block = 8 * threads;

  AnyJob job;
  const Index* positions;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index end = lesser(job.grid.size, (thread / threads + 1) * block);
    Index at = thread / threads * block + thread % threads - threads;
    run_each<Control>(job, [&] { return (at += threads) < end ? positions[at] : -1; });
  }
};

template <class Control, class Space, class AnyJob>
void run_globally(const std::string& name, const Space& space, const AnyJob& job) {
  using Number = typename Control::Number;
  const Index size = job.grid.size;
  if (size == 0) return;
  const GlobalSort<Space> sort(space, size);
  std::uint8_t* const paths = sort.paths();

  static const std::string probing = "Lockstep::regroup::paths";
  if constexpr (runs_on_host<Space>) {
    for_each_stretch<Number>(probing, space, size, [=](Index first, Index last) {
      find_paths<Number>(job, first, last, paths + first);
    });
    const Index* const positions = sort.run(space);
    for_each_stretch<Number>(name, space, size, [=](Index first, Index last) {
      run_positions<Control>(job, positions + first, last - first);
    });
  } else {
    using Kernel = ListKernel<Control, AnyJob>;
    launch_kernel(probing, range(space, size), PathKernel<Number, AnyJob>{job, paths});
    const Index* const positions = sort.run(space);
    launch_kernel(name, range(space, ceil_div(size, Kernel::block) * Kernel::threads),
                  Kernel{job, positions});
  }
}

}  // namespace lockstep::detail
