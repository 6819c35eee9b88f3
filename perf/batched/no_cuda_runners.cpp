#include <stdexcept>

#include "batched/runners.hpp"

namespace lockstep::perf {

BatchRunners cuda_batch_runners(bool /*with_vendor*/) {
  throw std::runtime_error("this build has no CUDA back end");
}

}  // namespace lockstep::perf
