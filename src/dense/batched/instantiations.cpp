#include <lockstep/dense/detail/batched/dispatch.hpp>
#include <lockstep/dense/detail/batched/launch_systems.hpp>

namespace lockstep::detail::batched {

#define LOCKSTEP_DEFINE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_BATCH, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE)

#define LOCKSTEP_DEFINE_SYSTEMS(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_LAUNCH_SYSTEMS, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE_SYSTEMS)

}  // namespace lockstep::detail::batched
