#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "cuda/check.hpp"
#include "peers/peer.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

// Declared here, so that the tool builds with a toolkit that has no cuBLAS.
using Gemm = int(void*, int, int, int, int, int, const void*, const void*, int, const void*, int,
                 const void*, void*, int);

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

  void* created = nullptr;
  check_cublas(library.find<int(void**)>("cublasCreate_v2")(&created));
  const std::shared_ptr<void> handle(created, library.find<int(void*)>("cublasDestroy_v2"));
  int version = 0;
  check_cublas(library.find<int(void*, int*)>("cublasGetVersion_v2")(created, &version));

  const auto multiply = [library, handle](const DeviceProduct& p) {
    constexpr int no_transpose = 0;
    const auto m = static_cast<int>(p.m);
    const auto k = static_cast<int>(p.k);
    p.type.visit([&]<class T>(T) {
      static Gemm* const gemm = library.find<Gemm>(gemm_symbol(p.type));
      alignas(16) const T one(1);
      alignas(16) const T zero(0);
      check_cublas(gemm(handle.get(), no_transpose, no_transpose, m, static_cast<int>(p.n), k, &one,
                        p.a, m, p.b, k, &zero, p.c, m));
    });
    cuda::check(cudaStreamSynchronize(nullptr), "finish cuBLAS's product");
  };
  return Peer{
      "cuBLAS " + std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100),
      multiply};
}

}  // namespace lockstep::perf
