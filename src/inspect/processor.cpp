#include "inspect/processor.hpp"

#include <lockstep/dense/detail/contract/registry.hpp>

#include "core/heap.hpp"
#include "cpu/processor.hpp"
#include "gpu/backend.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::inspect {

namespace runtime = detail::gpu;

Processor Processor::cpu(int threads) {
  return Processor({.kind = detail::Queue::Kind::host, .threads = threads});
}

Processor Processor::gpu() { return Processor(runtime::default_queue()); }

std::string Processor::name() const { return detail::processor_of(queue_); }

std::size_t Processor::free_bytes() const { return runtime::memory_of(number()).free; }

std::string Processor::drawback() const { return runtime::support_for(number()).drawback; }

std::shared_ptr<void> Processor::allocate_pinned(std::size_t bytes) const {
  return runtime::allocate_pinned(number(), bytes);
}

void Processor::copy(void* to, const void* from, std::size_t bytes) const {
  runtime::copy(queue_, to, from, {bytes});
}

void Processor::fill(void* memory, std::size_t bytes, std::byte value) const {
  runtime::fill(queue_, memory, bytes, value);
}

std::shared_ptr<void> Processor::allocate(std::size_t bytes) const {
  const auto workspace = std::make_shared<Workspace>();
  const detail::WorkspaceLease lease(workspace.get(), queue_, allocator(), bytes);
  return {workspace, lease.data()};
}

void Processor::wait() const {
  if (is_gpu()) runtime::wait(queue_);
}

detail::Allocator Processor::allocator() const {
  if (allocator_) return *allocator_;
  return is_gpu() ? runtime::allocator_of(queue_) : detail::heap;
}

int available_threads() { return cpu::available_threads(); }

std::string gpu_obstacle() { return runtime::obstacle(); }

void use_gpu(int number) { runtime::use_device(number); }

std::shared_ptr<void> pin(std::span<std::byte> memory) { return runtime::pin(memory); }

}  // namespace lockstep::inspect
