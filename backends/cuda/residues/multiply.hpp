#pragma once

#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu::cuda {

inline constexpr int blocks_per_cluster = band_rows / slab_side;

/// The integer products, on Hopper's tensor cores.
void multiply(const Queue& queue, const residues::Multiplication& job, Index clusters);

}  // namespace lockstep::detail::gpu::cuda
