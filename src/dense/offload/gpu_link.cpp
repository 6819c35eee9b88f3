#include <array>

#include <lockstep/core/detail/gpu_workspace.hpp>

#include "dense/offload/link.hpp"

namespace lockstep::detail::offload {
namespace {

class GpuLink final : public Link {
 public:
  explicit GpuLink(int device) : device_(device) {
    for (Queue& each : queues_) each = gpu::new_stream(device, gpu::Priority::usual);
  }

  [[nodiscard]] Queue queue(Stream stream) const override {
    return queues_[static_cast<std::size_t>(stream)];
  }
  [[nodiscard]] gpu::Memory memory() const override { return gpu::memory_of(device_); }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    std::shared_ptr<void> memory = gpu::borrow(queue(Stream::compute), bytes);
    wait(Stream::compute);  // before the other streams use it
    return memory;
  }
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes) const override {
    return gpu::allocate_pinned(device_, bytes);
  }
  [[nodiscard]] bool is_pinned(const void* host) const override { return gpu::is_pinned(host); }

  void copy(Stream stream, void* to, const void* from, const gpu::Lines& lines) const override {
    gpu::copy(queue(stream), to, from, lines);
  }
  void wait(Stream stream) const override { gpu::wait(queue(stream)); }

 private:
  int device_;
  std::array<Queue, 3> queues_;
};

}  // namespace

std::unique_ptr<Link> make_gpu_link(int device) { return std::make_unique<GpuLink>(device); }

}  // namespace lockstep::detail::offload
