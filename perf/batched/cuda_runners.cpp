#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

#include <lockstep/dense/detail/batched/tuned_kernels.hpp>

#include "batched/runners.hpp"
#include "cuda/check.hpp"
#include "support/shared_library.hpp"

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

std::function<void(const BatchJob&)> load_cublas_batches() {
  using StridedGemm =
      int(void*, int, int, int, int, int, const double*, const double*, int, long long,
          const double*, int, long long, const double*, double*, int, long long, int);
  const auto require = [](int status) {
    if (status != 0)
      throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
  };
  const SharedLibrary library("libcublas.so." + std::to_string(CUDART_VERSION / 1000));
  void* created = nullptr;
  require(library.find<int(void**)>("cublasCreate_v2")(&created));
  const std::shared_ptr<void> handle(created, library.find<int(void*)>("cublasDestroy_v2"));
  auto* const gemm = library.find<StridedGemm>("cublasDgemmStridedBatched");

  return [=](const BatchJob& job) {
    constexpr int no_transpose = 0;
    const auto [extents, alpha, a, b, beta, c] = job.batch().transposed();  // by columns
    const auto n = static_cast<int>(extents.n);
    require(gemm(handle.get(), no_transpose, no_transpose, n, n, n, &alpha, a.data, n,
                 a.steps.matrix, b.data, n, b.steps.matrix, &beta, c.data, n, c.steps.matrix,
                 static_cast<int>(extents.count)));
    finish("finish cuBLAS's batch");
  };
}

}  // namespace

BatchRunners cuda_batch_runners(bool with_vendor) {
  return {copy_on_gpu, with_vendor ? load_cublas_batches() : nullptr, multiply_on_bare_gpu};
}

}  // namespace lockstep::perf
