#pragma once

#include "devices/device.hpp"

namespace lockstep::test {

/// The device that this run of the tests is for.
const perf::Device& device();

inline bool on_gpu() { return device().info().is_gpu; }

}  // namespace lockstep::test
