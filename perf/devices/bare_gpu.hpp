#pragma once

#include <memory>
#include <string>

#include "devices/device.hpp"

namespace lockstep::perf {

/// Why the tuned engines cannot run on a GPU, or nothing if they can.
std::string bare_gpu_obstacle();

/// The GPU for a Kokkos that has no space for it: it runs the tuned engines, but no Kokkos kernels.
std::unique_ptr<Device> make_bare_gpu();

}  // namespace lockstep::perf
