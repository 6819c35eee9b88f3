#pragma once

#include <array>

#include "schedule.hpp"

namespace lockstep::cpu {

using Paths = std::array<detail::Path, static_cast<int>(Nest::update) + 1>;

/// The name of each nest, and its costs on a machine that has no profile.
Paths default_paths(Isa isa, const Geometry& geometry);

}  // namespace lockstep::cpu
