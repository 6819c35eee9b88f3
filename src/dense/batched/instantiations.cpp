#include <lockstep/dense/detail/batched/dispatch.hpp>

namespace lockstep::detail::batched {

#define LOCKSTEP_DEFINE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_BATCH, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE)

}  // namespace lockstep::detail::batched
