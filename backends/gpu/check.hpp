#pragma once

// Checked calls of the vendor's runtime.

#include <string>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/core/error.hpp>

#if defined(LOCKSTEP_HAS_HIP)
#include "hip/api.hpp"
#else
#include "cuda/api.hpp"
#endif

namespace lockstep::detail::gpu {

/// So that the caller's next call of the runtime does not report it again.
inline void forget_error() { static_cast<void>(api::last_error()); }

inline void check(api::Status status, const char* action) {
  if (status == api::success) return;
  forget_error();
  throw Error(std::string(api::name) + " failed to " + action + ": " + api::describe(status));
}

inline api::Stream stream_of(const Queue& queue) { return static_cast<api::Stream>(queue.stream); }

inline int attribute(api::Attribute which, int device) {
  int value = 0;
  check(api::get_attribute(&value, which, device), "describe the device");
  return value;
}

inline api::Properties properties_of(int device) {
  api::Properties properties{};
  check(api::get_properties(&properties, device), "describe the device");
  return properties;
}

/// Makes a device current, and restores the caller's at the end of the scope.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    check(api::get_device(&previous_), "find the current device");
    if (previous_ != device_) check(api::set_device(device_), "select the device");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ != device_) static_cast<void>(api::set_device(previous_));
  }

 private:
  int device_;
  int previous_ = 0;
};

/// While it lives, this thread may allocate and wait whatever is being captured in the process.
class OutsideCapture {
 public:
  OutsideCapture() { static_cast<void>(api::exchange_capture_mode(&mode_)); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { static_cast<void>(api::exchange_capture_mode(&mode_)); }

 private:
  api::CaptureMode mode_ = api::relaxed_capture;
};

}  // namespace lockstep::detail::gpu
