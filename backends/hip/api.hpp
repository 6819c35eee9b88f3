#pragma once

// HIP's names for what backends/gpu needs of a runtime.

#include <hip/hip_runtime_api.h>

#include <cstddef>

namespace lockstep::detail::gpu::api {

inline constexpr const char* name = "HIP";

using Status = hipError_t;
using Stream = hipStream_t;
using Event = hipEvent_t;
using CaptureMode = hipStreamCaptureMode;
using Attribute = hipDeviceAttribute_t;
using Properties = hipDeviceProp_t;

inline constexpr Status success = hipSuccess;
inline constexpr auto any_direction = hipMemcpyDefault;
inline constexpr CaptureMode relaxed_capture = hipStreamCaptureModeRelaxed;
inline constexpr unsigned non_blocking = hipStreamNonBlocking;
inline constexpr unsigned untimed = hipEventDisableTiming;

inline constexpr auto last_error = hipGetLastError;
inline constexpr auto describe = hipGetErrorString;
inline constexpr auto driver_version = hipDriverGetVersion;
inline constexpr auto count_devices = hipGetDeviceCount;
inline constexpr auto get_device = hipGetDevice;
inline constexpr auto set_device = hipSetDevice;
inline constexpr auto get_attribute = hipDeviceGetAttribute;
inline constexpr auto get_properties = hipGetDeviceProperties;
inline constexpr auto measure_memory = hipMemGetInfo;
inline constexpr Status (*allocate)(void**, std::size_t) = hipMalloc;
inline constexpr auto release = hipFree;
inline constexpr Status (*allocate_pinned)(void**, std::size_t, unsigned) = hipHostMalloc;
inline constexpr auto release_pinned = hipHostFree;
inline constexpr auto pin = hipHostRegister;
inline constexpr auto unpin = hipHostUnregister;
inline constexpr auto copy = hipMemcpyAsync;
inline constexpr auto copy_lines = hipMemcpy2DAsync;
inline constexpr auto fill = hipMemsetAsync;
inline constexpr auto wait = hipStreamSynchronize;
inline constexpr auto priorities = hipDeviceGetStreamPriorityRange;
inline constexpr auto make_stream = hipStreamCreateWithPriority;
inline constexpr auto make_event = hipEventCreateWithFlags;
inline constexpr auto end_event = hipEventDestroy;
inline constexpr auto record = hipEventRecord;
inline constexpr auto exchange_capture_mode = hipThreadExchangeStreamCaptureMode;
inline constexpr auto await = hipStreamWaitEvent;

inline bool is_pinned(const void* host) {
  void* on_device = nullptr;
  return hipHostGetDevicePointer(&on_device, const_cast<void*>(host), 0) == success;
}

}  // namespace lockstep::detail::gpu::api
