#include <cuda_runtime_api.h>

#include <stdexcept>

#include <lockstep/dense/detail/batched/tuned_kernels.hpp>

#include "batched/runners.hpp"
#include "cuda/check.hpp"

namespace lockstep::perf {
namespace {

void finish(const char* action) { detail::cuda::check(cudaStreamSynchronize(nullptr), action); }

void copy_on_gpu(const BatchJob& job) {
  detail::cuda::check(
      cudaMemcpyAsync(job.output, job.inputs, job.problem.copy_entries() * sizeof(double),
                      cudaMemcpyDeviceToDevice),
      "copy memory");
  finish("copy memory");
}

const char* multiply_on_bare_gpu(const BatchJob& job) {
  detail::Queue queue{.kind = detail::Queue::Kind::cuda};
  detail::cuda::check(cudaGetDevice(&queue.device), "find the current device");
  const auto kernels = detail::batched::tuned_kernels<double>(queue);
  if (kernels.empty()) {
    throw std::runtime_error("this build has no code for the GPU; set CMAKE_CUDA_ARCHITECTURES");
  }
  kernels.front().multiply(queue, job.batch().oriented());
  finish("finish the batch");
  return kernels.front().name;
}

}  // namespace

BatchRunners cuda_batch_runners() { return {copy_on_gpu, multiply_on_bare_gpu}; }

}  // namespace lockstep::perf
