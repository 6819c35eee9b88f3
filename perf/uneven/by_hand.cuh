#pragma once

// Refill as a CUDA programmer would write it for one kernel: resident warps, a global counter, and
// a number of idle lanes that is worth a refill. That number is tuned to the data before the
// timing.

#include <algorithm>

#include "devices/spaces.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {

template <class Work>
__global__ void __launch_bounds__(128)
    refill_by_hand(const Work work, unsigned count, unsigned* next, int least_idle) {
  const unsigned lane = threadIdx.x % 32;
  decltype(work.start(0)) state{};
  unsigned element = count;
  bool is_running = false;
  bool has_more = true;
  while (true) {
    const unsigned idle = __ballot_sync(~0U, !is_running);
    if (__popc(idle) >= (has_more ? least_idle : 32)) {
      if (!is_running && element < count) work.finish(element, state);
      if (!has_more) return;
      unsigned first = 0;
      if (lane == 0) first = atomicAdd(next, __popc(idle));
      first = __shfl_sync(~0U, first, 0);
      has_more = first + __popc(idle) < count;
      if (!is_running) {
        element = first + __popc(idle & ((1U << lane) - 1));
        is_running = element < count;
        if (is_running) state = work.start(element);
      }
    }
    if (is_running) is_running = !work.step(state);
  }
}

template <class Work>
class RefillByHand {
 public:
  RefillByHand(const Kokkos::Cuda& space, Index count, const Work& work)
      : space_(space),
        count_(static_cast<unsigned>(count)),
        work_(work),
        next_(new_array<unsigned>(space, 1)) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_, refill_by_hand<Work>, 128, 0);
    blocks_ *= space.cuda_device_prop().multiProcessorCount;
    least_idle_ = std::ranges::min({1, 2, 4, 6, 8, 12, 16, 24, 32}, {}, [&](int least_idle) {
      const auto run = [&] {
        launch(least_idle);
        space.fence();
      };
      return std::min({seconds_of(run), seconds_of(run), seconds_of(run)});
    });
  }

  void operator()() const { launch(least_idle_); }

 private:
  void launch(int least_idle) const {
    cudaMemsetAsync(next_.data(), 0, sizeof(unsigned), space_.cuda_stream());
    refill_by_hand<<<blocks_, 128, 0, space_.cuda_stream()>>>(work_, count_, next_.data(),
                                                              least_idle);
  }

  Kokkos::Cuda space_;
  unsigned count_;
  const Work& work_;
  Array<unsigned, Kokkos::Cuda> next_;
  int blocks_ = 0;
  int least_idle_ = 1;
};

}  // namespace lockstep::perf
