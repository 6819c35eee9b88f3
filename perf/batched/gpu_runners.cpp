#include <stdexcept>

#include <lockstep/dense/detail/contract/registry.hpp>

#include "batched/runners.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::perf {

BatchRunners gpu_batch_runners() {
  namespace gpu = detail::gpu;
  const detail::Queue queue = gpu::default_queue();
  const auto copy = [queue](const BatchJob& job) {
    gpu::copy(queue, job.output, job.inputs, {job.problem.copy_entries() * sizeof(double)});
    gpu::wait(queue);
  };
  const auto without_kokkos = [queue](const BatchJob& job) {
    const auto& kernels = detail::best_backend<double>(queue).batch;
    if (kernels.multiply == nullptr) {
      throw std::runtime_error("this build has no batched kernels for the GPU");
    }
    kernels.multiply(queue, job.batch().oriented());
    gpu::wait(queue);
    return kernels.name;
  };
  return {copy, without_kokkos};
}

}  // namespace lockstep::perf
