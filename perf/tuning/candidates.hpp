#pragma once

// Times the plans that the library weighs.

#include "devices/device.hpp"
#include "inspect/plans.hpp"

namespace lockstep::perf {

using inspect::Candidate;

/// The median of a few runs, after one to warm up.
double measured_seconds(const Device& device, const Candidate& candidate);

/// Of the first engine's routes, the one that is fastest when they are all timed.
Candidate fastest_when_timed(const Device& device, const DeviceProduct& product,
                             Workspace& workspace);

}  // namespace lockstep::perf
