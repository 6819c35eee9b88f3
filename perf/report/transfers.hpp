#pragma once

#include "inspect/processor.hpp"
#include "report/result.hpp"

namespace lockstep::perf {

/// Measures how long it takes to bring a comparison's inputs from pinned host memory to a GPU, and
/// its outputs back. It is 0 on a CPU, and where the build has no back end for the GPU.
double transfer_seconds(const inspect::Processor& gpu, const Cost& cost);

}  // namespace lockstep::perf
