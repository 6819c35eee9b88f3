#pragma once

#include <cstddef>

#include <lockstep/dense/detail/contract/batch_solvers.hpp>

namespace lockstep::detail::gpu::cuda::batched {

/// For a card whose blocks may have so much shared memory. Defined by solvers.cu.
template <class T>
detail::batched::SolverKernels<T> solver_kernels(std::size_t shared_bytes);

}  // namespace lockstep::detail::gpu::cuda::batched
