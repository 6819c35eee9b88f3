#pragma once

#include <lockstep/dense/detail/lu/engine.hpp>

namespace lockstep::cpu::lu {

/// On the widest instruction set that may be used.
template <class T>
const detail::lu::Engine<T>& engine();

}  // namespace lockstep::cpu::lu
