#include <lockstep/dense/detail/dispatch.hpp>

namespace lockstep::detail {

#define LOCKSTEP_DEFINE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_CONTEXT_OF, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE)

}  // namespace lockstep::detail
