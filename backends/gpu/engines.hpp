#pragma once

#include <memory>
#include <span>
#include <string>

#include <lockstep/dense/detail/engine.hpp>
#include <lockstep/dense/detail/lu/engine.hpp>
#include <lockstep/dense/detail/residues/engine.hpp>

namespace lockstep::detail::gpu {

/// How well the build suits a device. Each text is empty if there is nothing to say.
struct Support {
  std::string obstacle = {};  ///< why it has no engines
  std::string drawback = {};  ///< why they are not at their best
};

Support support_for(int device);

/// The engines that can run on a device, fastest first. None if the build has no code for it.
template <class T>
std::span<const Engine<T>* const> engines(int device);

/// Null for a device that has none.
template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine(int device);

template <class T>
std::unique_ptr<lu::Engine<T>> make_lu_engine(int device);

}  // namespace lockstep::detail::gpu
