#include "block_total.cuh"
#include "launch.hpp"
#include "leaf_engine.hpp"

namespace lockstep::detail::gpu {
namespace {

constexpr int pass_threads = 128;

template <class Pass>
__global__ void __launch_bounds__(pass_threads) pass_kernel(LOCKSTEP_KERNEL_ARGUMENT Pass pass) {
  const Index task = Index{blockIdx.x} * pass_threads + threadIdx.x;
  if (task < pass.count()) pass(task);
}

// These two have a block for each task.
constexpr int sweep_threads = 256;

template <class T>
__global__ void __launch_bounds__(sweep_threads)
    sweep_kernel(LOCKSTEP_KERNEL_ARGUMENT qr::Sweep<T> sweep) {
  const auto dots = block_total<sweep_threads>(
      sweep.over(blockIdx.x * sweep_threads + threadIdx.x, gridDim.x * sweep_threads));
  if (threadIdx.x == 0) sweep.state->sums[blockIdx.x] = dots;
}

template <class T>
__global__ void __launch_bounds__(sweep_threads)
    head_kernel(LOCKSTEP_KERNEL_ARGUMENT qr::Head<T> head) {
  const auto dots = block_total<sweep_threads>(head.over(threadIdx.x, sweep_threads));
  if (threadIdx.x == 0) head.finish(dots);
}

struct Launcher {
  const Queue& queue;

  template <class T>
  void operator()(const qr::Sweep<T>& sweep) const {
    launch(queue, sweep_kernel<T>, {sweep.count(), sweep_threads}, sweep);
  }
  template <class T>
  void operator()(const qr::Head<T>& head) const {
    launch(queue, head_kernel<T>, {1, sweep_threads}, head);
  }

  template <class Pass>
  void operator()(const Pass& pass) const {
    launch(queue, pass_kernel<Pass>, {ceil_div(pass.count(), pass_threads), pass_threads}, pass);
  }
};

}  // namespace

template <class T>
void run_pass(const Queue& queue, const Pass<T>& pass) {
  std::visit(Launcher{queue}, pass);
}

#define LOCKSTEP_INSTANTIATE(T) template void run_pass<T>(const Queue&, const Pass<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
