#include <cuda_runtime_api.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <stdexcept>

#include "peers/cuda_batches.hpp"
#include "peers/cusolver.hpp"
#include "peers/cusparse.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

// Declared here, so that the tool builds with a toolkit that has no cuBLAS.
using CublasGemm = int(void*, int, int, int, int, int, const void*, const void*, int, const void*,
                       int, const void*, void*, int);

using StridedGemm = int(void*, int, int, int, int, int, const double*, const double*, int,
                        long long, const double*, int, long long, const double*, double*, int,
                        long long, int);

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;  // NVIDIA's advice for Hopper

void check_cublas(int status) {
  if (status != 0) throw std::runtime_error(formatted("cuBLAS failed with status {}", status));
}

using HostGemm = int(void*, int, int, std::size_t, std::size_t, std::size_t, const void*,
                     const void*, std::size_t, const void*, std::size_t, const void*, void*,
                     std::size_t);

std::string gemm_name(ScalarType type) {
  return static_cast<char>(std::toupper(type.letter())) + std::string("gemm");
}

/// cuBLASXt, for untransposed matrices. It keeps a handle for the timed calls.
auto product_on_host(const SharedLibrary& library) {
  return [library, handle = std::shared_ptr<void>()](const DeviceProduct& p, Index block) mutable {
    if (!handle) {
      void* created = nullptr;
      check_cublas(library.find<int(void**)>("cublasXtCreate")(&created));
      handle.reset(created, library.find<int(void*)>("cublasXtDestroy"));
      int device = inspect::Processor::gpu().number();
      check_cublas(
          library.find<int(void*, int, int*)>("cublasXtDeviceSelect")(created, 1, &device));
      // Without this it copies pageable memory many times more slowly.
      check_cublas(library.find<int(void*, int)>("cublasXtSetPinningMemMode")(created, 1));
    }
    check_cublas(library.find<int(void*, int)>("cublasXtSetBlockDim")(handle.get(),
                                                                      static_cast<int>(block)));
    p.type.visit([&]<class T>(T) {
      alignas(16) const T one(1);
      alignas(16) const T beta(p.beta);
      check_cublas(library.find<HostGemm>(("cublasXt" + gemm_name(p.type)).c_str())(
          handle.get(), 0, 0, p.m, p.n, p.k, &one, p.a, p.m, p.b, p.k, &beta, p.c, p.m));
    });
  };
}

/// With its workspace.
std::shared_ptr<void> make_handle(const SharedLibrary& library, std::size_t bytes) {
  const std::shared_ptr<void> workspace = inspect::Processor::gpu().allocate(bytes);
  void* created = nullptr;
  check_cublas(library.find<int(void**)>("cublasCreate_v2")(&created));
  const auto destroy = library.find<int(void*)>("cublasDestroy_v2");
  std::shared_ptr<void> handle(created, [destroy, workspace](void* owned) { destroy(owned); });
  check_cublas(library.find<int(void*, void*, std::size_t)>("cublasSetWorkspace_v2")(
      created, workspace.get(), bytes));
  return handle;
}

auto product_on_device(const SharedLibrary& library, const std::shared_ptr<void>& handle) {
  return [library, handle, gpu = inspect::Processor::gpu()](const DeviceProduct& p) {
    const auto op = [](char letter) { return letter == 'N' ? 0 : letter == 'T' ? 1 : 2; };
    const auto narrow = [](Index size) { return static_cast<int>(size); };
    p.type.visit([&]<class T>(T) {
      static auto* const gemm =
          library.find<CublasGemm>(("cublas" + gemm_name(p.type) + "_v2").c_str());
      alignas(16) const T one(1);
      alignas(16) const T beta(p.beta);
      check_cublas(gemm(handle.get(), op(p.op_a), op(p.op_b), narrow(p.m), narrow(p.n), narrow(p.k),
                        &one, p.a, narrow(p.a_rows()), p.b, narrow(p.b_rows()), &beta, p.c,
                        narrow(p.m)));
    });
    gpu.wait();
  };
}

/// Eager, as it would otherwise be the native product again wherever that is faster. It gets as
/// much workspace as residues may take.
auto emulated_product(const SharedLibrary& library) {
  constexpr int fixed_point_math = 8;
  constexpr int eager = 2;
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  const std::shared_ptr<void> handle = make_handle(library, std::min(total / 8, free / 2));
  check_cublas(library.find<int(void*, int)>("cublasSetMathMode")(handle.get(), fixed_point_math));
  check_cublas(library.find<int(void*, int)>("cublasSetEmulationStrategy")(handle.get(), eager));
  return product_on_device(library, handle);
}

VectorCalls vector_calls(const SharedLibrary& library, void* stream, bool scalars_on_device) {
  using In = const double*;
  const std::shared_ptr<void> handle = make_handle(library, workspace_bytes);
  const auto routine = [&]<class... Arguments>(const char* name, Arguments...) {
    return [handle, function = library.find<int(void*, Arguments...)>(name)](auto... arguments) {
      check_cublas(function(handle.get(), static_cast<Arguments>(arguments)...));
    };
  };
  const In in = nullptr;
  double* const out = nullptr;
  routine("cublasSetStream_v2", stream)(stream);
  routine("cublasSetPointerMode_v2", 0)(scalars_on_device ? 1 : 0);
  const auto dot = routine("cublasDdot_v2", 0, in, 0, in, 0, out);
  const auto nrm2 = routine("cublasDnrm2_v2", 0, in, 0, out);
  const auto axpy = routine("cublasDaxpy_v2", 0, in, in, 0, out, 0);
  const auto scal = routine("cublasDscal_v2", 0, in, out, 0);
  const auto geam = routine("cublasDgeam", 0, 0, 0, 0, in, in, 0, in, in, 0, out, 0);
  const auto gemv = routine("cublasDgemv_v2", 0, 0, 0, in, in, 0, in, 0, in, out, 0);
  return {.dot = [=](Index n, In x, In y, double* result) { dot(n, x, 1, y, 1, result); },
          .nrm2 = [=](Index n, In x, double* result) { nrm2(n, x, 1, result); },
          .axpy = [=](Index n, In alpha, In x, double* y) { axpy(n, alpha, x, 1, y, 1); },
          .scal = [=](Index n, In alpha, double* x) { scal(n, alpha, x, 1); },
          .axpby = [=](Index n, In alpha, In x, In beta,
                       double* y) { geam(0, 0, n, 1, alpha, x, n, beta, y, n, y, n); },
          .gemv =
              [=](bool transposes, Index rows, Index cols, In a, In x, double* y) {
                const double one = 1;
                const double zero = 0;
                gemv(transposes ? 1 : 0, rows, cols, &one, a, rows, x, 1, &zero, y, 1);
              }};
}

}  // namespace

std::optional<Peer> load_gpu_peer() {
  const SharedLibrary library(formatted("libcublas.so.{}", CUDART_VERSION / 1000));
  if (!library.loaded()) return std::nullopt;

  const inspect::Processor gpu = inspect::Processor::gpu();
  const std::shared_ptr<void> handle = make_handle(library, workspace_bytes);
  int version = 0;
  check_cublas(library.find<int(void*, int*)>("cublasGetVersion_v2")(handle.get(), &version));

  auto* const strided = library.find<StridedGemm>("cublasDgemmStridedBatched");
  const auto multiply_batch = [strided, gpu, handle](const inspect::BatchProduct& batch) {
    const auto& [count, order, a, b, c] = batch;
    const auto n = static_cast<int>(order);
    const double one = 1;
    const double zero = 0;
    check_cublas(strided(handle.get(), 0, 0, n, n, n, &one, a.data, n, a.matrix, b.data, n,
                         b.matrix, &zero, c.data, n, c.matrix, static_cast<int>(count)));
    gpu.wait();
  };
  Peer peer{formatted("cuBLAS {}.{}", version / 10000, version / 100 % 100),
            product_on_device(library, handle), multiply_batch, product_on_host(library)};
  peer.prepare_batch = [](const SolverBatch& batch, int /*threads*/) {
    return prepare_cuda_batches(batch);
  };
  constexpr int first_with_emulation = 130100;
  if (version >= first_with_emulation) {
    peer.prepare_emulation = [library] { return emulated_product(library); };
  }
  auto* const syrk = library.find<int(void*, int, int, int, int, const double*, const double*, int,
                                      const double*, double*, int)>("cublasDsyrk_v2");
  add_cusolver(peer, [syrk, gpu, handle](const inspect::DenseCall& call) {
    const auto n = static_cast<int>(call.rows);
    const double one = 1;
    const double zero = 0;
    check_cublas(syrk(handle.get(), 0, 0, n, static_cast<int>(call.cols), &one, call.a, n, &zero,
                      call.result, n));
    gpu.wait();
  });
  peer.vector_calls = [library](void* stream, bool scalars_on_device) {
    return vector_calls(library, stream, scalars_on_device);
  };
  add_cusparse(peer);
  return peer;
}

}  // namespace lockstep::perf
