#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/error.hpp>

#include "dense/offload/link.hpp"

namespace lockstep::detail::offload {

/// Of the pinned buffer through which one thread moves pageable memory.
inline constexpr Index buffer_bytes = Index{2} << 20;
inline constexpr int most_movers = 16;

/// How this machine's times have compared with the predictions.
struct TimeCorrection {
  double cpu = 3;             ///< until it is measured: a late CPU would hold up the first call
  double device[2] = {1, 1};  ///< without and with staging
  bool is_warm = false;       ///< a first call also loads the kernels, and so tells nothing
};

/// A mistake in the list of devices, which a fallback to the CPU would hide.
class UnknownDevice : public Error {
 public:
  using Error::Error;
};

/// A device, and what calls have learnt of it. They take turns, as one fills the link.
class DeviceState {
 public:
  explicit DeviceState(std::unique_ptr<Link> link) : link_(std::move(link)) {}

  /// One for each entry of Offload::devices. Throws Error if there is no GPU, and UnknownDevice.
  static std::vector<DeviceState*> of(std::span<const int> devices, const Allocator& host);

  /// All else needs this to be held.
  [[nodiscard]] std::unique_lock<std::mutex> enter() { return std::unique_lock(mutex_); }

  [[nodiscard]] const Link& link() const { return *link_; }

  /// For a caller that names no cap: an eighth of the device, and at most half of what is free.
  [[nodiscard]] Index usual_memory() const;

  std::byte* buffers(int movers);

  /// Of a copy from pinned memory. It measures one, of as many bytes as `cap` allows.
  double seconds_per_byte(Index cap);
  void assume_seconds_per_byte(double seconds);

  void free_buffers();

  TimeCorrection& correction(char type) {
    return corrections_[std::string_view("sdcz").find(type)];
  }

 private:
  std::unique_ptr<Link> link_;
  std::mutex mutex_;
  std::shared_ptr<void> buffers_;
  int buffer_count_ = 0;
  Index measured_bytes_ = 0;
  double seconds_per_byte_ = 0;
  TimeCorrection corrections_[4];
};

}  // namespace lockstep::detail::offload
