#pragma once

#include <span>
#include <string>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::cpu {

/// The engines that this processor can run, fastest first. There is always one. The environment
/// variable LOCKSTEP_MAX_ISA (baseline, avx2 or avx512) caps them; any other value throws Error.
template <class T>
std::span<const detail::Engine<T>* const> engines();

/// The processor's model, such as "AMD EPYC 7763 64-Core Processor", or "unknown processor".
std::string processor_name();

}  // namespace lockstep::cpu
