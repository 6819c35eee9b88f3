#pragma once

#include <span>
#include <string>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail::cuda {

/// The engines that can run on a device, fastest first. None if the build has no code for it.
template <class T>
std::span<const Engine<T>* const> engines(int device);

std::string processor_name(int device);

/// Whether the device has FP64 tensor cores, and the build has code for them.
bool has_tensor_cores(int device);

}  // namespace lockstep::detail::cuda
