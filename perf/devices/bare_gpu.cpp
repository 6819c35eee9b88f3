#include "devices/bare_gpu.hpp"

#include <cstddef>
#include <stdexcept>

#include <lockstep/core/error.hpp>

#include "inspect/routines.hpp"

namespace lockstep::perf {
namespace {

class BareGpu final : public Device {
 public:
  [[nodiscard]] DeviceInfo info() const override { return {true, gpu_.name(), ""}; }
  [[nodiscard]] double available_memory() const override {
    return static_cast<double>(gpu_.free_bytes());
  }

  [[nodiscard]] std::shared_ptr<void> mirror(HostMatrix& host) const override {
    return gpu_.allocate(host.bytes().size());
  }
  void upload(void* mirror, const HostMatrix& host) const override {
    gpu_.copy(mirror, host.bytes().data(), host.bytes().size());
    wait();
  }
  void download(HostMatrix& host, const void* mirror) const override {
    gpu_.copy(host.bytes().data(), mirror, host.bytes().size());
    wait();
  }

  [[nodiscard]] GemmInfo multiply(const DeviceProduct& product,
                                  const GemmOptions& options) const override {
    if (options.algorithm == Algorithm::portable) {
      throw std::runtime_error("Kokkos kernels on the GPU need a Kokkos with CUDA or HIP");
    }
    const GemmInfo info = inspect::gemm(gpu_, product, options);
    wait();
    return info;
  }

  [[nodiscard]] const inspect::Processor& processor() const override { return gpu_; }
  void wait() const override { gpu_.wait(); }

 private:
  inspect::Processor gpu_ = inspect::Processor::gpu();
};

}  // namespace

std::string bare_gpu_obstacle() {
  if (std::string obstacle = inspect::gpu_obstacle(); !obstacle.empty()) return obstacle;
  try {
    inspect::engine_name(inspect::Processor::gpu(), {});
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::unique_ptr<Device> make_bare_gpu() { return std::make_unique<BareGpu>(); }

}  // namespace lockstep::perf
