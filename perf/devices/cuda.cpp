#include "devices/cuda.hpp"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>

#include <lockstep/dense/detail/gemm_driver.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

#include "cuda/check.hpp"

namespace lockstep::perf {
namespace {

using detail::cuda::check;

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current device");
  return device;
}

std::shared_ptr<void> allocate(const void* /*instance*/, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate memory");
  return {memory, cudaFree};
}

class BareCudaDevice final : public Device {
 public:
  [[nodiscard]] DeviceInfo info() const override { return {true, cuda_device_name(), ""}; }
  [[nodiscard]] double available_memory() const override { return cuda_available_memory(); }

  [[nodiscard]] std::shared_ptr<void> mirror(HostMatrix& host) const override {
    return allocate(nullptr, host.bytes().size());
  }
  void upload(void* mirror, const HostMatrix& host) const override {
    copy(mirror, host.bytes().data(), host.bytes().size());
  }
  void download(HostMatrix& host, const void* mirror) const override {
    copy(host.bytes().data(), mirror, host.bytes().size());
  }

  [[nodiscard]] GemmInfo multiply(const DeviceProduct& product,
                                  const GemmOptions& options) const override {
    if (options.algorithm == Algorithm::portable) {
      throw std::runtime_error("Kokkos kernels on the GPU need a Kokkos with CUDA");
    }
    return product.type.visit(
        [&]<class T>(T) { return multiply_as<detail::EngineScalarOf<T>>(product, options); });
  }

  [[nodiscard]] detail::Queue queue() const override { return queue_; }
  [[nodiscard]] detail::Allocator allocator() const override { return {"Cuda", nullptr, allocate}; }
  void wait() const override { check(cudaStreamSynchronize(nullptr), "finish the product"); }

 private:
  static void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy memory");
    check(cudaStreamSynchronize(nullptr), "copy memory");
  }

  template <class T>
  [[nodiscard]] GemmInfo multiply_as(const DeviceProduct& p, const GemmOptions& options) const {
    const auto engines = detail::tuned_engines<T>(queue_);
    if (engines.empty()) {
      throw std::runtime_error("this build has no code for the GPU; set CMAKE_CUDA_ARCHITECTURES");
    }
    const GemmInfo info =
        detail::run_gemm(engines.front(), queue_, allocator(), p.call<T>(), options).info;
    wait();
    return info;
  }

  detail::Queue queue_{.kind = detail::Queue::Kind::cuda, .device = current_device()};
};

}  // namespace

std::string cuda_obstacle() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) return "there is no CUDA driver";
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return count > 0 ? "" : "there is no CUDA device";
}

std::string cuda_device_name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, current_device()), "describe the device");
  return properties.name;
}

double cuda_available_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure free memory");
  return static_cast<double>(free);
}

void cuda_fill(void* memory, std::size_t bytes, std::byte value) {
  check(cudaMemset(memory, static_cast<int>(value), bytes), "fill memory");
  check(cudaStreamSynchronize(nullptr), "fill memory");
}

std::shared_ptr<void> cuda_pin(std::span<std::byte> memory) {
  if (cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterDefault) == cudaSuccess) {
    return {memory.data(), cudaHostUnregister};
  }
  cudaGetLastError();  // the copies will only take longer
  return nullptr;
}

std::unique_ptr<Device> make_bare_cuda_device() { return std::make_unique<BareCudaDevice>(); }

}  // namespace lockstep::perf
