#pragma once

#include <vector>

#include <lockstep/dense/detail/contract/backend.hpp>

namespace lockstep::cpu {

/// One for each instruction set that may be used, widest first. There is always one. Their kernels
/// are never destroyed.
template <class T>
std::vector<detail::Backend<T>> make_backends();

}  // namespace lockstep::cpu
