#pragma once

// The flow kernels as textbooks state them, in plain C++ and long double. They share no code with
// the library, and are the oracle of both the tool and the tests.

#include <array>

#include "devices/device.hpp"

namespace lockstep::perf {

/// Ten inputs and five outputs for HLLC; two and one for a limiter.
using FlowInputs = std::array<double, 10>;

constexpr Index input_count(FlowKernel kernel) { return kernel == FlowKernel::hllc ? 10 : 2; }
constexpr Index output_count(FlowKernel kernel) { return kernel == FlowKernel::hllc ? 5 : 1; }

struct FlowAnswer {
  std::array<double, 5> outputs;
  double scale;  ///< the size of the terms that make up the outputs; errors are relative to it
  int path;      ///< which arm the element takes
};

FlowAnswer flow_reference(FlowKernel kernel, const FlowInputs& inputs, double gamma = 1.4);

}  // namespace lockstep::perf
