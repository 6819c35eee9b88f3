#pragma once

#include <memory>

#include "devices/device.hpp"

namespace lockstep::perf {

/// The GPU for a Kokkos that has no space for it: it runs the tuned engines, but no Kokkos kernels.
std::unique_ptr<Device> make_bare_gpu();

}  // namespace lockstep::perf
