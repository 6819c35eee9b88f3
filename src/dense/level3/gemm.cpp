#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::detail {

LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_RUN_PRODUCT)

}  // namespace lockstep::detail
