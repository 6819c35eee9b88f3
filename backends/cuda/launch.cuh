#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <limits>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/queue.hpp>
#include <lockstep/core/error.hpp>

#include "check.hpp"

namespace lockstep::cuda {

/// Makes a device current, and restores the caller's at the end of the scope.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    check(cudaGetDevice(&previous_), "find the current device");
    if (previous_ != device_) check(cudaSetDevice(device_), "select the device");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ != device_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_ = 0;
};

template <class Arguments>
void launch(const detail::Queue& queue, void (*kernel)(Arguments), detail::Index blocks,
            int threads, std::size_t shared_bytes, Arguments arguments) {
  if (blocks > std::numeric_limits<int>::max()) {
    throw Error("the matrix needs more thread blocks than CUDA allows");
  }
  const DeviceScope scope(queue.device);
  constexpr std::size_t shared_without_opt_in = std::size_t{48} * 1024;
  if (shared_bytes > shared_without_opt_in) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_bytes)),
          "reserve shared memory");
  }
  void* pointers[] = {&arguments};
  check(cudaLaunchKernel(kernel, static_cast<unsigned>(blocks), threads, pointers, shared_bytes,
                         static_cast<cudaStream_t>(queue.stream)),
        "launch a kernel");
}

}  // namespace lockstep::cuda
