#include <lockstep/small/detail/batched/dispatch.hpp>

namespace lockstep::detail::small {

#define LOCKSTEP_DEFINE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_JOB, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE)

}  // namespace lockstep::detail::small
