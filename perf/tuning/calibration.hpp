#pragma once

#include <map>

#include "devices/device.hpp"
#include "inspect/costs.hpp"

namespace lockstep::perf {

struct Calibration {
  std::map<inspect::MachineProfile::Key, inspect::Costs>
      costs;  ///< of the engines with enough timings
  int timings = 0;
  double typical_error = 0;  ///< the median of |prediction / time - 1|, with the new costs
};

/// The host memory that calibrate() takes, and as much again on a GPU.
double calibration_bytes(const Device& device);

/// Times the routes of seeded random products for about `seconds`, and fits each path's costs.
Calibration calibrate(const Device& device, ScalarType type, double seconds);

}  // namespace lockstep::perf
