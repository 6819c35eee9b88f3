#pragma once

#include <string>

#include "devices/device.hpp"
#include "workloads/flow_reference.hpp"

namespace lockstep::perf {

/// A row per element and a column per input.
///   "shuffled": independent random states, which take all of the kernel's arms in no order.
///   "sorted":   the same states, grouped by the arm that they take.
///   "physical": neighbouring cells of a train of steepened waves, with shocks between them.
HostMatrix flow_inputs(FlowKernel kernel, const std::string& input, Index elements);

FlowInputs inputs_of_element(const HostMatrix& inputs, Index element);

}  // namespace lockstep::perf
