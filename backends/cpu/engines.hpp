#pragma once

#include <span>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::cpu {

/// The engines that this processor can run, fastest first. There is always one.
template <class T>
std::span<const detail::Engine<T>* const> engines();

}  // namespace lockstep::cpu
