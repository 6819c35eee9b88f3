#include "dense/offload/device_state.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include <lockstep/core/detail/gpu_workspace.hpp>

#include "core/formatted.hpp"
#include "core/stopwatch.hpp"

namespace lockstep::detail::offload {

constexpr int probe_buffers = 8;  // a shorter copy would mostly measure its start

std::vector<DeviceState*> DeviceState::of(std::span<const int> devices, const Allocator& host) {
  // Never destroyed, as a program may still multiply while it exits.
  static const auto& obstacle = *new std::string(gpu::obstacle());
  static auto& states = *new std::map<std::pair<int, Index>, DeviceState>;  // by device and mention
  static std::mutex mutex;
  static bool has_hook = false;

  if (!obstacle.empty()) throw Error(obstacle);
  const int current = gpu::default_queue().device;
  if (devices.empty()) devices = {&current, 1};
  if (const int highest = std::ranges::max(devices); highest >= gpu::device_count()) {
    throw UnknownDevice(formatted("offload.devices names GPU {}, but the last one is {}", highest,
                                  gpu::device_count() - 1));
  }
  const std::scoped_lock lock(mutex);
  if (host.at_finalize != nullptr && !std::exchange(has_hook, true)) {
    host.at_finalize([] {
      for (auto& [key, state] : states) state.free_buffers();
      gpu::close_pools();
    });
  }
  std::vector<DeviceState*> found;
  for (const int device : devices) {
    const std::pair key(device, std::ranges::count(devices.first(found.size()), device));
    if (!states.contains(key)) states.try_emplace(key, make_gpu_link(device));
    found.push_back(&states.at(key));
  }
  return found;
}

Index DeviceState::usual_memory() const {
  const gpu::Memory memory = link_->memory();
  return static_cast<Index>(std::min(memory.total / 8, memory.free / 2));
}

std::byte* DeviceState::buffers(int movers) {
  if (buffer_count_ < movers) {
    free_buffers();
    buffers_ = link_->allocate_pinned(movers * buffer_bytes);
    buffer_count_ = movers;
  }
  return static_cast<std::byte*>(buffers_.get());
}

double DeviceState::seconds_per_byte(Index cap) {
  const Index bytes = lesser(probe_buffers * buffer_bytes, cap);
  if (bytes <= measured_bytes_) return seconds_per_byte_;
  std::byte* const host = buffers(probe_buffers);
  std::fill_n(host, bytes, std::byte{0});
  const std::shared_ptr<void> device = link_->allocate(bytes);
  double least = std::numeric_limits<double>::infinity();
  for (int turn = 0; turn < 4; ++turn) {
    const Stopwatch watch;
    link_->copy(Stream::up, device.get(), host, {static_cast<std::size_t>(bytes)});
    link_->wait(Stream::up);
    least = std::min(least, watch.seconds());
  }
  measured_bytes_ = bytes;
  return seconds_per_byte_ = least / static_cast<double>(bytes);
}

void DeviceState::assume_seconds_per_byte(double seconds) {
  measured_bytes_ = probe_buffers * buffer_bytes;
  seconds_per_byte_ = seconds;
}

void DeviceState::free_buffers() {
  buffers_.reset();
  buffer_count_ = 0;
}

}  // namespace lockstep::detail::offload
