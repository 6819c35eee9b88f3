#pragma once

#include <memory>

#include "contract/residue_engine.hpp"

namespace lockstep::cpu {

/// Plain loops: far slower than the native engine, but with the scheme's accuracy.
template <class T>
std::unique_ptr<detail::residues::Engine<T>> make_residue_engine();

}  // namespace lockstep::cpu
