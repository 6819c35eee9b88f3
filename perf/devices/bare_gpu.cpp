#include "devices/bare_gpu.hpp"

#include <cstddef>
#include <stdexcept>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "gpu/runtime.hpp"

namespace lockstep::perf {
namespace {

namespace gpu = detail::gpu;

class BareGpu final : public Device {
 public:
  [[nodiscard]] DeviceInfo info() const override {
    return {true, gpu::processor_name(queue_.device), ""};
  }
  [[nodiscard]] double available_memory() const override {
    return static_cast<double>(gpu::memory_of(queue_.device).free);
  }

  [[nodiscard]] std::shared_ptr<void> mirror(HostMatrix& host) const override {
    return allocator().allocate(&queue_, host.bytes().size());
  }
  void upload(void* mirror, const HostMatrix& host) const override {
    gpu::copy(queue_, mirror, host.bytes().data(), {host.bytes().size()});
    wait();
  }
  void download(HostMatrix& host, const void* mirror) const override {
    gpu::copy(queue_, host.bytes().data(), mirror, {host.bytes().size()});
    wait();
  }

  [[nodiscard]] GemmInfo multiply(const DeviceProduct& product,
                                  const GemmOptions& options) const override {
    if (options.algorithm == Algorithm::portable) {
      throw std::runtime_error("Kokkos kernels on the GPU need a Kokkos with CUDA or HIP");
    }
    const GemmInfo info = product.type.visit([&]<class Number>(Number) {
      using T = detail::EngineScalarOf<Number>;
      return detail::run_gemm(detail::tuned_context<T>(queue_, allocator(), options),
                              product.call<T>())
          .info;
    });
    wait();
    return info;
  }

  [[nodiscard]] detail::Queue queue() const override { return queue_; }
  [[nodiscard]] detail::Allocator allocator() const override { return gpu::allocator_of(queue_); }
  void wait() const override { gpu::wait(queue_); }

 private:
  detail::Queue queue_ = gpu::default_queue();
};

}  // namespace

std::string bare_gpu_obstacle() {
  if (std::string obstacle = gpu::obstacle(); !obstacle.empty()) return obstacle;
  try {
    detail::best_backend<double>(gpu::default_queue());
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::unique_ptr<Device> make_bare_gpu() { return std::make_unique<BareGpu>(); }

}  // namespace lockstep::perf
