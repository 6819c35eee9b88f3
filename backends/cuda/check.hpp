#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include <lockstep/core/error.hpp>

namespace lockstep::detail::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // reported here, so not again by the caller's next CUDA call
  throw Error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

inline int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "describe the device");
  return value;
}

}  // namespace lockstep::detail::cuda
