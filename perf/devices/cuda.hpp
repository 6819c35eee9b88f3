#pragma once

// The current CUDA device. A build without CUDA has no_cuda.cpp in place of cuda.cpp.

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "devices/device.hpp"

namespace lockstep::perf {

/// Why no GPU can be used, or nothing if one can. Only then may the other functions be called.
std::string cuda_obstacle();

std::string cuda_device_name();
double cuda_available_memory();
void cuda_fill(void* memory, std::size_t bytes, std::byte value);

/// Copies to and from the GPU are several times faster while the result lives.
std::shared_ptr<void> cuda_pin(std::span<std::byte> memory);

/// The GPU for a Kokkos that has no CUDA space: it runs the tuned engines, but no Kokkos kernels.
std::unique_ptr<Device> make_bare_cuda_device();

}  // namespace lockstep::perf
