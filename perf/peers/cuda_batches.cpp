#include "peers/cuda_batches.hpp"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// One of NVIDIA's libraries, with a handle. The arguments of a call must have the exact types.
class CudaLibrary {
 public:
  CudaLibrary(const char* file, int version, std::string prefix, const std::string& suffix = "")
      : library_(formatted("lib{}.so.{}", file, version)), prefix_(std::move(prefix)) {
    if (library_.loaded()) handle_ = create("Create" + suffix, "Destroy" + suffix);
  }

  [[nodiscard]] bool has(const std::string& name) const {
    return library_.find<void>((prefix_ + name).c_str()) != nullptr;
  }

  [[nodiscard]] std::shared_ptr<void> create(const std::string& creator,
                                             const std::string& destroyer) const {
    void* created = nullptr;
    call_plainly(creator, &created);
    return {created, library_.find<int(void*)>((prefix_ + destroyer).c_str())};
  }

  template <class... Arguments>
  void operator()(const std::string& name, Arguments... arguments) const {
    call_plainly(name, handle_.get(), arguments...);
  }

  /// The call as a peer, which keeps `owned` alive.
  template <class... Arguments>
  [[nodiscard]] std::vector<PreparedProduct> prepared(
      const std::string& name, const std::vector<std::shared_ptr<void>>& owned,
      Arguments... arguments) const {
    if (!has(name)) return {};
    return {{prefix_ + name, [*this, name, owned, gpu = inspect::Processor::gpu(), arguments...] {
               (*this)(name, arguments...);
               gpu.wait();
             }}};
  }

 private:
  template <class... Arguments>
  void call_plainly(const std::string& name, Arguments... arguments) const {
    const int status = library_.find<int(Arguments...)>((prefix_ + name).c_str())(arguments...);
    if (status != 0) {
      throw std::runtime_error(formatted("{}{} failed with status {}", prefix_, name, status));
    }
  }

  SharedLibrary library_;
  std::string prefix_;
  std::shared_ptr<void> handle_;
};

constexpr int toolkit = CUDART_VERSION / 1000;
constexpr int lower_triangle = 0;
constexpr int with_vectors = 1;

std::shared_ptr<void> on_gpu(std::size_t bytes) {
  return inspect::Processor::gpu().allocate(bytes + 1);
}

std::shared_ptr<void> pointers_to(double* first, Index distance, Index count) {
  std::vector<double*> pointers(count);
  for (Index s = 0; s < count; ++s) pointers[s] = first + s * distance;
  auto copy = on_gpu(count * sizeof(double*));
  cudaMemcpy(copy.get(), static_cast<void*>(pointers.data()), count * sizeof(double*),
             cudaMemcpyHostToDevice);
  return copy;
}

std::vector<PreparedProduct> prepare_eigensolvers(const CudaLibrary& cusolver,
                                                  const SolverBatch& batch) {
  const auto [routine, layout, count, n, cols, a, w, pivots, info] = batch;
  std::vector<PreparedProduct> ways;
  if (cusolver.has("XsyevBatched")) {
    constexpr int real = CUDA_R_64F;
    const auto settings = cusolver.create("CreateParams", "DestroyParams");
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    cusolver("XsyevBatched_bufferSize", settings.get(), with_vectors, lower_triangle, n, real, a, n,
             real, w, real, &bytes, &host_bytes, count);
    const auto work = on_gpu(bytes);
    const auto host_work = std::make_shared<std::vector<std::byte>>(host_bytes + 1);
    ways = cusolver.prepared("XsyevBatched", {settings, work, host_work}, settings.get(),
                             with_vectors, lower_triangle, n, real, a, n, real, w, real, work.get(),
                             bytes, host_work->data(), host_bytes, info, count);
  }
  if (const auto order = static_cast<int>(n); order <= 32 && cusolver.has("DsyevjBatched")) {
    const auto settings = cusolver.create("CreateSyevjInfo", "DestroySyevjInfo");
    int entries = 0;
    cusolver("DsyevjBatched_bufferSize", with_vectors, lower_triangle, order, a, order, w, &entries,
             settings.get(), static_cast<int>(count));
    const auto work = on_gpu(entries * sizeof(double));
    ways.push_back(cusolver.prepared("DsyevjBatched", {settings, work}, with_vectors,
                                     lower_triangle, order, a, order, w, work.get(), entries, info,
                                     settings.get(), static_cast<int>(count))[0]);
  }
  return ways;
}

/// Only its form for interleaved systems pivots.
std::vector<PreparedProduct> prepare_tridiagonal(const SolverBatch& batch) {
  const CudaLibrary cusparse("cusparse", 12, "cusparse");
  if (!cusparse.has("DgtsvInterleavedBatch")) return {};
  constexpr int pivoting = 1;
  const auto n = static_cast<int>(batch.rows);
  const auto count = static_cast<int>(batch.count);
  const auto diagonal = [&](Index j) { return &batch.entry(0, 0, j); };
  std::size_t bytes = 0;
  cusparse("DgtsvInterleavedBatch_bufferSizeExt", pivoting, n, diagonal(0), diagonal(1),
           diagonal(2), batch.b, count, &bytes);
  const auto work = on_gpu(bytes);
  return cusparse.prepared("DgtsvInterleavedBatch", {work}, pivoting, n, diagonal(0), diagonal(1),
                           diagonal(2), batch.b, count, work.get());
}

}  // namespace

std::vector<PreparedProduct> prepare_cuda_batches(const SolverBatch& batch) {
  if (batch.routine == BatchRoutine::gtsv) return prepare_tridiagonal(batch);
  const auto m = static_cast<int>(batch.rows);
  const auto n = static_cast<int>(batch.cols);
  const auto count = static_cast<int>(batch.count);
  const auto a = pointers_to(batch.a, batch.rows * batch.cols, count);
  const auto b = pointers_to(batch.b, batch.rows, count);
  const auto verdict = std::make_shared<int>();
  const auto cublas = [] { return CudaLibrary("cublas", toolkit, "cublas", "_v2"); };
  const auto cusolver = [] { return CudaLibrary("cusolver", toolkit - 1, "cusolverDn"); };
  constexpr int plain = 0;
  switch (batch.routine) {
    case BatchRoutine::getrf:
      return cublas().prepared("DgetrfBatched", {a}, n, a.get(), n, batch.pivots, batch.info,
                               count);
    case BatchRoutine::getrs:
      return cublas().prepared("DgetrsBatched", {a, b, verdict}, plain, n, 1, a.get(), n,
                               batch.pivots, b.get(), n, verdict.get(), count);
    case BatchRoutine::gels:
      return cublas().prepared("DgelsBatched", {a, b, verdict}, plain, m, n, 1, a.get(), m, b.get(),
                               m, verdict.get(), batch.info, count);
    case BatchRoutine::potrf:
      return cusolver().prepared("DpotrfBatched", {a}, lower_triangle, n, a.get(), n, batch.info,
                                 count);
    case BatchRoutine::potrs:
      return cusolver().prepared("DpotrsBatched", {a, b}, lower_triangle, n, 1, a.get(), n, b.get(),
                                 n, batch.info, count);
    default:
      return prepare_eigensolvers(cusolver(), batch);
  }
}

}  // namespace lockstep::perf
