#pragma once

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::cpu::batched {

using detail::Index;
using detail::batched::Batch;
using detail::batched::Extents;
using detail::batched::Stack;
using detail::batched::Steps;

/// Defined by multiply.cpp, which is compiled once for each instruction set.
template <class T, int VectorBytes>
void multiply(const detail::Queue& queue, const Batch<T>& batch);

}  // namespace lockstep::cpu::batched
