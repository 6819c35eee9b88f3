#pragma once

#include <memory>
#include <span>

#include <lockstep/dense/detail/engine.hpp>
#include <lockstep/dense/detail/lu/engine.hpp>
#include <lockstep/dense/detail/residues/engine.hpp>

namespace lockstep::detail::gpu {

/// The engines that can run on a device, fastest first. None if the build has no code for it.
template <class T>
std::span<const Engine<T>* const> engines(int device);

/// Null for a device that has none.
template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine(int device);

template <class T>
std::unique_ptr<lu::Engine<T>> make_lu_engine(int device);

}  // namespace lockstep::detail::gpu
