#pragma once

// CUDA's names for what backends/gpu needs of a runtime.

#include <cuda_runtime_api.h>

#include <cstddef>

namespace lockstep::detail::gpu::api {

inline constexpr const char* name = "CUDA";

using Status = cudaError_t;
using Stream = cudaStream_t;
using Event = cudaEvent_t;
using CaptureMode = cudaStreamCaptureMode;
using Attribute = cudaDeviceAttr;
using Properties = cudaDeviceProp;

inline constexpr Status success = cudaSuccess;
inline constexpr auto any_direction = cudaMemcpyDefault;
inline constexpr CaptureMode relaxed_capture = cudaStreamCaptureModeRelaxed;
inline constexpr unsigned non_blocking = cudaStreamNonBlocking;
inline constexpr unsigned untimed = cudaEventDisableTiming;

inline constexpr auto last_error = cudaGetLastError;
inline constexpr auto describe = cudaGetErrorString;
inline constexpr auto driver_version = cudaDriverGetVersion;
inline constexpr auto count_devices = cudaGetDeviceCount;
inline constexpr auto get_device = cudaGetDevice;
inline constexpr auto set_device = cudaSetDevice;
inline constexpr auto get_attribute = cudaDeviceGetAttribute;
inline constexpr auto get_properties = cudaGetDeviceProperties;
inline constexpr auto measure_memory = cudaMemGetInfo;
inline constexpr Status (*allocate)(void**, std::size_t) = cudaMalloc;
inline constexpr auto release = cudaFree;
inline constexpr Status (*allocate_pinned)(void**, std::size_t, unsigned) = cudaHostAlloc;
inline constexpr auto release_pinned = cudaFreeHost;
inline constexpr auto pin = cudaHostRegister;
inline constexpr auto unpin = cudaHostUnregister;
inline constexpr auto copy = cudaMemcpyAsync;
inline constexpr auto copy_lines = cudaMemcpy2DAsync;
inline constexpr auto fill = cudaMemsetAsync;
inline constexpr auto wait = cudaStreamSynchronize;
inline constexpr auto priorities = cudaDeviceGetStreamPriorityRange;
inline constexpr auto make_stream = cudaStreamCreateWithPriority;
inline constexpr auto make_event = cudaEventCreateWithFlags;
inline constexpr auto end_event = cudaEventDestroy;
inline constexpr auto record = cudaEventRecord;
inline constexpr auto exchange_capture_mode = cudaThreadExchangeStreamCaptureMode;
inline constexpr auto await = cudaStreamWaitEvent;

inline bool is_pinned(const void* host) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, host) == success &&
         attributes.type == cudaMemoryTypeHost;
}

}  // namespace lockstep::detail::gpu::api
