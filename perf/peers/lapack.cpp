#include "peers/lapack.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace lockstep::perf {
namespace {

/// Fortran takes all its arguments by address.
template <class... Arguments>
void call(const SharedLibrary& library, const std::string& name, Arguments... arguments) {
  library.find<void(Arguments...)>(name.c_str())(arguments...);
}

/// It keeps its workspace for the timed calls.
class DenseRoutines {
 public:
  explicit DenseRoutines(SharedLibrary library) : library_(std::move(library)) {}

  void operator()(const inspect::DenseCall& dense) {
    using enum inspect::DenseRoutine;
    const auto m = static_cast<int>(dense.rows);
    const auto n = static_cast<int>(dense.cols);
    const double one = 1;
    const double zero = 0;
    int info = 0;
    const auto with_work = [&](const char* name, auto... arguments) {
      double wanted = 0;
      int length = -1;
      call(library_, name, arguments..., &wanted, &length, &info);
      work_.resize(std::max(work_.size(), static_cast<std::size_t>(wanted)));
      length = static_cast<int>(work_.size());
      call(library_, name, arguments..., work_.data(), &length, &info);
    };
    if (dense.routine == syrk) {
      return call(library_, "dsyrk_", "L", "N", &m, &n, &one, dense.a, &m, &zero, dense.result, &m);
    }
    if (dense.routine == potrf) return call(library_, "dpotrf_", "L", &n, dense.a, &n, &info);
    with_work("dgeqrf_", &m, &n, dense.a, &m, dense.result);
    if (dense.routine == orthonormalize) {
      with_work("dorgqr_", &m, &n, &n, dense.a, &m, dense.result);
    }
  }

 private:
  SharedLibrary library_;
  std::vector<double> work_;
};

}  // namespace

void add_lapack(Peer& peer, const SharedLibrary& library) {
  if (library.find<void()>("dgetrf_") == nullptr) return;
  peer.factor = [library](ScalarType type, Index order, void* a, int* pivots) {
    const auto n = static_cast<int>(order);
    int info = 0;
    call(library, type.letter() + std::string("getrf_"), &n, &n, a, &n, pivots, &info);
  };
  if (library.find<void()>("dorgqr_") != nullptr) peer.run_dense = DenseRoutines(library);
}

}  // namespace lockstep::perf
