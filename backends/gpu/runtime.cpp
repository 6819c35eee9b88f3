#include "runtime.hpp"

#include <algorithm>
#include <limits>

#include "check.hpp"

namespace lockstep::detail::gpu {
namespace {

api::Stream stream_of(const Queue& queue) { return static_cast<api::Stream>(queue.stream); }

std::shared_ptr<void> allocate(const void* queue, std::size_t bytes) {
  const DeviceScope scope(static_cast<const Queue*>(queue)->device);
  void* memory = nullptr;
  check(api::allocate(&memory, bytes), "allocate memory");
  return {memory, [](void* owned) { static_cast<void>(api::release(owned)); }};
}

}  // namespace

std::string obstacle() {
  const std::string none = std::string("there is no ") + api::name;
  int driver = 0;
  if (api::driver_version(&driver) == api::success && driver == 0) return none + " driver";
  int count = 0;
  const api::Status status = api::count_devices(&count);
  if (status == api::success) return count > 0 ? "" : none + " device";
  forget_error();
  return none + " device (" + api::describe(status) + ")";
}

Queue default_queue() {
  Queue queue{.kind = Queue::Kind::gpu};
  check(api::get_device(&queue.device), "find the current device");
  return queue;
}

std::string processor_name(int device) { return properties_of(device).name; }

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(api::measure_memory(&free, &total), "measure free memory");
  return free;
}

Allocator allocator_of(const Queue& queue) { return {api::name, &queue, allocate}; }

std::shared_ptr<void> pin(std::span<std::byte> memory) {
  if (api::pin(memory.data(), memory.size(), 0) == api::success) {
    return {memory.data(), [](void* pinned) { static_cast<void>(api::unpin(pinned)); }};
  }
  forget_error();  // the copies will only take longer
  return nullptr;
}

void copy(const Queue& queue, void* to, const void* from, const Lines& lines) {
  const DeviceScope scope(queue.device);
  const auto copy_run = [&](std::size_t line, std::size_t bytes) {
    check(api::copy(static_cast<char*>(to) + line * lines.to_pitch,
                    static_cast<const char*>(from) + line * lines.from_pitch, bytes,
                    api::any_direction, stream_of(queue)),
          "copy memory");
  };
  constexpr std::size_t largest_pitch = std::numeric_limits<int>::max();
  const std::size_t pitch = std::max(lines.to_pitch, lines.from_pitch);
  if (pitch == lines.bytes) {
    copy_run(0, lines.count * lines.bytes);
  } else if (pitch > largest_pitch) {
    for (std::size_t line = 0; line < lines.count; ++line) copy_run(line, lines.bytes);
  } else {
    check(api::copy_lines(to, lines.to_pitch, from, lines.from_pitch, lines.bytes, lines.count,
                          api::any_direction, stream_of(queue)),
          "copy memory");
  }
}

void fill(const Queue& queue, void* memory, std::size_t bytes, std::byte value) {
  const DeviceScope scope(queue.device);
  check(api::fill(memory, static_cast<int>(value), bytes, stream_of(queue)), "fill memory");
}

void wait(const Queue& queue) {
  const DeviceScope scope(queue.device);
  check(api::wait(stream_of(queue)), "finish its work");
}

}  // namespace lockstep::detail::gpu
