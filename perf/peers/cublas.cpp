#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "gpu/check.hpp"
#include "peers/peer.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

// Declared here, so that the tool builds with a toolkit that has no cuBLAS.
using Gemm = int(void*, int, int, int, int, int, const void*, const void*, int, const void*, int,
                 const void*, void*, int);

using StridedGemm = int(void*, int, int, int, int, int, const double*, const double*, int,
                        long long, const double*, int, long long, const double*, double*, int,
                        long long, int);

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;  // NVIDIA's advice for Hopper

void check_cublas(int status) {
  if (status != 0) throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
}

const char* gemm_symbol(ScalarType type) {
  if (type.complex) return type.single ? "cublasCgemm_v2" : "cublasZgemm_v2";
  return type.single ? "cublasSgemm_v2" : "cublasDgemm_v2";
}

}  // namespace

std::optional<Peer> load_gpu_peer() {
  const SharedLibrary library("libcublas.so." + std::to_string(CUDART_VERSION / 1000));
  if (!library.loaded()) return std::nullopt;

  void* memory = nullptr;
  detail::gpu::check(cudaMalloc(&memory, workspace_bytes), "allocate cuBLAS's workspace");
  const std::shared_ptr<void> workspace(memory, cudaFree);
  void* created = nullptr;
  check_cublas(library.find<int(void**)>("cublasCreate_v2")(&created));
  const std::shared_ptr<void> handle(created, library.find<int(void*)>("cublasDestroy_v2"));
  check_cublas(library.find<int(void*, void*, std::size_t)>("cublasSetWorkspace_v2")(
      created, memory, workspace_bytes));
  int version = 0;
  check_cublas(library.find<int(void*, int*)>("cublasGetVersion_v2")(created, &version));

  const auto multiply = [library, workspace, handle](const DeviceProduct& p) {
    const auto op = [](char letter) { return letter == 'N' ? 0 : letter == 'T' ? 1 : 2; };
    const auto narrow = [](Index size) { return static_cast<int>(size); };
    p.type.visit([&]<class T>(T) {
      static Gemm* const gemm = library.find<Gemm>(gemm_symbol(p.type));
      alignas(16) const T one(1);
      alignas(16) const T beta(p.beta);
      check_cublas(gemm(handle.get(), op(p.op_a), op(p.op_b), narrow(p.m), narrow(p.n), narrow(p.k),
                        &one, p.a, narrow(p.a_rows()), p.b, narrow(p.b_rows()), &beta, p.c,
                        narrow(p.m)));
    });
    detail::gpu::check(cudaStreamSynchronize(nullptr), "finish cuBLAS's product");
  };
  auto* const strided = library.find<StridedGemm>("cublasDgemmStridedBatched");
  const auto multiply_batch = [strided, workspace,
                               handle](const detail::batched::Batch<double>& batch) {
    const auto& [extents, alpha, a, b, beta, c] = batch;
    const auto n = static_cast<int>(extents.n);
    check_cublas(strided(handle.get(), 0, 0, n, n, n, &alpha, a.data, n, a.steps.matrix, b.data, n,
                         b.steps.matrix, &beta, c.data, n, c.steps.matrix,
                         static_cast<int>(extents.count)));
    detail::gpu::check(cudaStreamSynchronize(nullptr), "finish cuBLAS's batch");
  };
  return Peer{
      "cuBLAS " + std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100),
      multiply, multiply_batch};
}

}  // namespace lockstep::perf
