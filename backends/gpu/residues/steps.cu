// Runs the small passes, with a block for each task.

#include "common/residue_steps.hpp"
#include "gpu/block_total.cuh"
#include "gpu/launch.hpp"
#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu {
namespace {

/// The Team of residue_steps.hpp.
template <int Threads>
struct Block {
  static __device__ int size() { return Threads; }

  template <class Visit>
  static __device__ __forceinline__ void for_each(Index count, const Visit& visit) {
#pragma unroll 4
    for (Index i = threadIdx.x; i < count; i += Threads) visit(i);
  }

  template <class Part>
  static __device__ __forceinline__ Part total(Part part) {
    return block_total<Threads>(part);
  }

  static __device__ void synchronise() { __syncthreads(); }
  static __device__ bool is_leader() { return threadIdx.x == 0; }
  static __device__ int take_next(std::int32_t& counter) { return atomicAdd(&counter, 1); }
  static __device__ Index offset_in_c(const residues::Planes& planes, Index row, Index col) {
    return gpu::offset_in_c(planes, row, col);
  }
};

template <class Step>
__global__ void __launch_bounds__(Step::threads)
    step_kernel(LOCKSTEP_KERNEL_ARGUMENT typename Step::Job job) {
  if (!Step::is_needed(job)) return;
  for (Index task = blockIdx.x; task < Step::tasks(job); task += gridDim.x) {
    Step::run(job, Block<Step::threads>{}, task);
  }
}

template <class Step>
void launch_step(const Queue& queue, const typename Step::Job& job) {
  launch(queue, step_kernel<Step>, {lesser(Step::tasks(job), most_idle_blocks), Step::threads},
         job);
}

}  // namespace

template <class T>
void run_step(const Queue& queue, residues::Step step, const residues::Call<T>& call) {
  residues::visit_step<T>(step, [&]<class Step>(Step) { launch_step<Step>(queue, call); });
}

void certify(const Queue& queue, const residues::Certification& job) {
  launch_step<residues::CertifyStep>(queue, job);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void run_step(const Queue&, residues::Step, const residues::Call<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
