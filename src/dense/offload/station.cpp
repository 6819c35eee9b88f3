#include "dense/offload/station.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include <lockstep/core/error.hpp>

#include "core/stopwatch.hpp"

namespace lockstep::detail::offload {

constexpr int probe_buffers = 8;  // a shorter copy would mostly measure its start

Station& Station::current(const Allocator& host) {
  // Never destroyed, as a program may still multiply while it exits.
  static const auto& obstacle = *new std::string(gpu::obstacle());
  static auto& stations = *new std::map<int, Station>;
  static std::mutex mutex;
  static bool has_hook = false;

  if (!obstacle.empty()) throw Error(obstacle);
  const int device = gpu::default_queue().device;
  const std::scoped_lock lock(mutex);
  if (host.at_finalize != nullptr && !std::exchange(has_hook, true)) {
    host.at_finalize([] {
      for (auto& [number, station] : stations) station.free_memory();
    });
  }
  if (!stations.contains(device)) stations.try_emplace(device, make_gpu_link(device));
  return stations.at(device);
}

Index Station::usual_memory() const {
  const gpu::Memory memory = link_->memory();
  const Index half_of_free = (static_cast<Index>(memory.free) + device_.bytes) / 2;
  return lesser(static_cast<Index>(memory.total / 8), half_of_free);
}

std::byte* Station::device_memory(Index bytes, Index cap) {
  if (device_.bytes < bytes || device_.bytes > cap) {
    device_ = {};
    device_ = {link_->allocate(bytes), bytes};
  }
  return static_cast<std::byte*>(device_.memory.get());
}

std::byte* Station::buffers(int movers) {
  if (const Index bytes = movers * buffer_bytes; pinned_.bytes < bytes) {
    pinned_ = {};
    pinned_ = {link_->allocate_pinned(bytes), bytes};
  }
  return static_cast<std::byte*>(pinned_.memory.get());
}

double Station::seconds_per_byte(Index cap) {
  const Index bytes = lesser(probe_buffers * buffer_bytes, cap);
  if (bytes <= measured_bytes_) return seconds_per_byte_;
  std::byte* const host = buffers(probe_buffers);
  std::fill_n(host, bytes, std::byte{0});
  std::byte* const device = device_memory(bytes, cap);
  double least = std::numeric_limits<double>::infinity();
  for (int turn = 0; turn < 4; ++turn) {
    const Stopwatch watch;
    link_->copy(Stream::up, device, host, {static_cast<std::size_t>(bytes)});
    link_->wait(Stream::up);
    least = std::min(least, watch.seconds());
  }
  measured_bytes_ = bytes;
  return seconds_per_byte_ = least / static_cast<double>(bytes);
}

void Station::assume_seconds_per_byte(double seconds) {
  measured_bytes_ = probe_buffers * buffer_bytes;
  seconds_per_byte_ = seconds;
}

void Station::free_memory() {
  device_ = {};
  pinned_ = {};
}

}  // namespace lockstep::detail::offload
