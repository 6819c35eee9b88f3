#include "runtime.hpp"

#include <algorithm>
#include <limits>

#include <lockstep/core/detail/gpu_workspace.hpp>

#include "check.hpp"
#include "memory_pool.hpp"

namespace lockstep::detail::gpu {

std::shared_ptr<void> allocate(int device, std::size_t bytes) {
  const DeviceScope scope(device);
  void* memory = nullptr;
  check(api::allocate(&memory, bytes), "allocate memory");
  return {memory, [](void* owned) { static_cast<void>(api::release(owned)); }};
}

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

int device_count() {
  int count = 0;
  check(api::count_devices(&count), "count the devices");
  return count;
}

void use_device(int device) { check(api::set_device(device), "select a device"); }

Queue default_queue() {
  Queue queue{.kind = Queue::Kind::gpu};
  check(api::get_device(&queue.device), "find the current device");
  return queue;
}

std::string processor_name(int device) { return properties_of(device).name; }

Queue new_stream(int device, Priority priority) {
  const DeviceScope scope(device);
  int lowest = 0;
  int highest = 0;
  check(api::priorities(&lowest, &highest), "describe the device");
  api::Stream stream = nullptr;
  check(api::make_stream(&stream, api::non_blocking, priority == Priority::high ? highest : 0),
        "create a stream");
  return {.kind = Queue::Kind::gpu, .device = device, .stream = stream};
}

void order(const Queue& first, const Queue& then) {
  const DeviceScope scope(first.device);
  api::Event event = nullptr;
  check(api::make_event(&event, api::untimed), "create an event");
  const std::shared_ptr<void> owner(
      event, [](api::Event owned) { static_cast<void>(api::end_event(owned)); });
  check(api::record(event, stream_of(first)), "record an event");
  check(api::await(stream_of(then), event, 0), "order two streams");
}

Memory memory_of(int device) {
  const DeviceScope scope(device);
  Memory memory{};
  check(api::measure_memory(&memory.free, &memory.total), "measure free memory");
  memory.free += idle_bytes(device);
  return memory;
}

Allocator allocator_of(const Queue& queue) {
  const auto on_device = [](const void* instance, std::size_t bytes) {
    return allocate(static_cast<const Queue*>(instance)->device, bytes);
  };
  return {api::name, &queue, on_device, borrow};
}

std::shared_ptr<void> pin(std::span<std::byte> memory) {
  if (api::pin(memory.data(), memory.size(), 0) == api::success) {
    return {memory.data(), [](void* pinned) { static_cast<void>(api::unpin(pinned)); }};
  }
  forget_error();  // the copies will only take longer
  return nullptr;
}

std::shared_ptr<void> allocate_pinned(int device, std::size_t bytes) {
  const DeviceScope scope(device);
  void* memory = nullptr;
  check(api::allocate_pinned(&memory, bytes, 0), "allocate pinned memory");
  return {memory, [](void* owned) { static_cast<void>(api::release_pinned(owned)); }};
}

bool is_pinned(const void* host) {
  if (api::is_pinned(host)) return true;
  forget_error();
  return false;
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
  if (pitch == lines.bytes || lines.count == 1) {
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
