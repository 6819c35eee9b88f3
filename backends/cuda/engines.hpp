#pragma once

#include <memory>

#include <lockstep/dense/detail/contract/lu/engine.hpp>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::gpu::cuda {

template <class T>
std::unique_ptr<lu::Engine<T>> make_lu_engine(int device);

/// Null for a device that has none.
template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine(int device);

}  // namespace lockstep::detail::gpu::cuda
