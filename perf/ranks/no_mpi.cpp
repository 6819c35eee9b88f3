#include "ranks/launch.hpp"
#include "support/input_error.hpp"

namespace lockstep::perf {
namespace {

[[noreturn]] void refuse() {
  throw InputError("this build has no MPI; install one, and configure with -DLOCKSTEP_MPI=ON");
}

}  // namespace

int on_all_ranks(bool /*wants_gpu*/, const std::function<int(const RankPlacement&)>& /*command*/) {
  refuse();
}
int run_hpl_on_ranks(const HplRequest& /*request*/, const RankPlacement& /*placement*/) {
  refuse();
}
Comparison run_distributed_product(const Setup& /*setup*/) { refuse(); }
Comparison run_distributed_factorisation(const Setup& /*setup*/) { refuse(); }

}  // namespace lockstep::perf
