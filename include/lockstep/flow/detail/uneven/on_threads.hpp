#pragma once

#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/uneven/work_shares.hpp>

namespace lockstep::detail {

enum class WorkDistribution { by_share, in_order };

/// Calls work(worker) on each thread of a CPU's space. The worker gives it spans below `size`.
template <class Space, class Work>
void on_each_thread(const std::string& name, const Space& space, Index size,
                    WorkDistribution distribution, const Work& work) {
  const int threads = space.concurrency();
  WorkShares shares(size, threads, distribution == WorkDistribution::by_share ? threads : 1);
  for_each_index(name, space, threads, [&](Index thread) {
    WorkShares::Worker worker(shares, thread);
    work(worker);
  });
  wait_for(space);
}

}  // namespace lockstep::detail
