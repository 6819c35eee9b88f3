#pragma once

#include <span>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail::gpu {

/// The engines that can run on a device, fastest first. None if the build has no code for it.
template <class T>
std::span<const Engine<T>* const> engines(int device);

}  // namespace lockstep::detail::gpu
