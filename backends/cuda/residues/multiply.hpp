#pragma once

// The integer products, on the tensor cores.

#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu::cuda {

/// From sm_80 on.
void multiply_by_warps(const Queue& queue, const residues::Multiplication& job,
                       int multiprocessors);

/// For Hopper alone.
void multiply_by_warp_groups(const Queue& queue, const residues::Multiplication& job,
                             int multiprocessors);

}  // namespace lockstep::detail::gpu::cuda
