#pragma once

#include <memory>

#include <lockstep/dense/detail/contract/lu/engine.hpp>

#include "cpu/lu/kernels.hpp"

namespace lockstep::cpu::lu {

template <class T>
std::unique_ptr<detail::lu::Engine<T>> make_engine(const Kernels<T>& kernels);

}  // namespace lockstep::cpu::lu
