#include <stdexcept>

#include "batched/runners.hpp"

namespace lockstep::perf {

BatchRunners cuda_batch_runners() { throw std::runtime_error("this build has no CUDA back end"); }

}  // namespace lockstep::perf
