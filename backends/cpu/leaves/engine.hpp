#pragma once

#include <memory>

#include <lockstep/dense/detail/contract/leaf_engine.hpp>

#include "cpu/leaves/kernels.hpp"

namespace lockstep::cpu::leaves {

template <class T>
std::unique_ptr<detail::LeafEngine<T>> make_engine(const Kernels<T>& kernels);

}  // namespace lockstep::cpu::leaves
