#pragma once

// Devices for the tile scheduler: the GPU, or else host memory that behaves as badly as a GPU may.

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "dense/offload/link.hpp"
#include "support/proxies.hpp"

namespace lockstep::test {

namespace offload = detail::offload;
using offload::Stream;

/// New memory is NaN, and a copy only happens once it is waited for.
class HostLink final : public offload::Link {
 public:
  [[nodiscard]] Queue queue(Stream /*stream*/) const override {
    return {.kind = Queue::Kind::host};
  }
  [[nodiscard]] detail::gpu::Memory memory() const override { return {1 << 30, 1 << 30}; }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    void* const memory = std::memset(::operator new(bytes, alignment), 0xFF, bytes);
    return {memory, [](void* owned) { ::operator delete(owned, alignment); }};
  }
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes) const override {
    return allocate(bytes);
  }
  [[nodiscard]] bool is_pinned(const void* /*host*/) const override { return false; }

  void copy(Stream stream, void* to, const void* from,
            const detail::gpu::Lines& lines) const override {
    const std::scoped_lock lock(mutex_);
    queued_[static_cast<int>(stream)].emplace_back([=] {
      for (std::size_t line = 0; line < lines.count; ++line) {
        std::memcpy(static_cast<char*>(to) + line * lines.to_pitch,
                    static_cast<const char*>(from) + line * lines.from_pitch, lines.bytes);
      }
    });
  }
  void wait(Stream stream) const override {
    const std::scoped_lock lock(mutex_);
    for (const auto& queued : std::exchange(queued_[static_cast<int>(stream)], {})) queued();
  }

 private:
  static constexpr std::align_val_t alignment{256};

  mutable std::mutex mutex_;
  mutable std::vector<std::function<void()>> queued_[3];
};

struct LinkLog {
  Saboteur saboteur;
  std::atomic<std::size_t> held = 0;  ///< bytes, on the device and pinned
  std::atomic<std::size_t> largest_on_device = 0;
  std::atomic<std::size_t> copied[3] = {};  ///< bytes, by stream
};

class WatchedLink final : public offload::Link {
 public:
  explicit WatchedLink(LinkLog& log) : log_(log) {}

  [[nodiscard]] Queue queue(Stream stream) const override { return real().queue(stream); }
  [[nodiscard]] detail::gpu::Memory memory() const override { return real().memory(); }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    log_.largest_on_device = std::max<std::size_t>(log_.largest_on_device, bytes);
    return counted(real().allocate(bytes), bytes);
  }
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes) const override {
    return counted(real().allocate_pinned(bytes), bytes);
  }
  [[nodiscard]] bool is_pinned(const void* host) const override { return real().is_pinned(host); }

  void copy(Stream stream, void* to, const void* from,
            const detail::gpu::Lines& lines) const override {
    log_.saboteur("copy");
    log_.copied[static_cast<int>(stream)] += lines.bytes * lines.count;
    real().copy(stream, to, from, lines);
  }
  void wait(Stream stream) const override {
    log_.saboteur("wait");
    real().wait(stream);
  }

 private:
  static const offload::Link& real() {
    static const auto link = on_gpu() ? offload::make_gpu_link(device().processor().queue().device)
                                      : std::make_unique<HostLink>();
    return *link;
  }

  [[nodiscard]] std::shared_ptr<void> counted(const std::shared_ptr<void>& memory,
                                              std::size_t bytes) const {
    log_.saboteur("allocation");
    log_.held += bytes;
    return {memory.get(), [memory, bytes, &log = log_](void* /*same*/) { log.held -= bytes; }};
  }

  LinkLog& log_;
};

}  // namespace lockstep::test
