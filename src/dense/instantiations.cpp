#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/lu/dispatch.hpp>

namespace lockstep::detail {

#define LOCKSTEP_DEFINE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_GEMM, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE)

}  // namespace lockstep::detail

namespace lockstep::detail::lu {

#define LOCKSTEP_DEFINE_TOOLS(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_LU_TOOLS, Space)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DEFINE_TOOLS)

}  // namespace lockstep::detail::lu
