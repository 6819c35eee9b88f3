#pragma once

#include <memory>

#include <lockstep/dense/detail/contract/leaf_engine.hpp>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::gpu::cuda {

template <class T>
std::unique_ptr<LeafEngine<T>> make_leaf_engine(int device);

/// The instruction that multiplies residues: mma.sync from sm_80 on, or Hopper's own wgmma.
enum class IntegerProduct { by_warps, by_warp_groups };

template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine(int device, IntegerProduct product);

}  // namespace lockstep::detail::gpu::cuda
