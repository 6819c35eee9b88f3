#include "device.cuh"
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

struct Launcher {
  const Queue& queue;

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
