#pragma once

// A gemm_batched call: check, trivial cases, choice of kernel.

#include <lockstep/dense/detail/batched/launch.hpp>

namespace lockstep::detail::batched {

/// Whether gemm does better: it packs, has tensor cores, and spreads one product over the device.
template <class Space>
bool is_large(const Extents& extents) {
  constexpr Index side = runs_on_host<Space> ? 128 : 768;
  return extents.k > 0 && extents.m * extents.n > side * side * side / extents.k;
}

template <class Space, class T>
void dispatch(const Space& space, const Call<T>& call) {
  const Region region("Lockstep::gemm_batched");
  const Batch<T> batch = batch_of(call);
  const Extents& extents = batch.extents;
  if (extents.count == 0 || extents.m == 0 || extents.n == 0) return;
  if (extents.k == 0 && batch.beta == T(1)) return;
  if (is_large<Space>(extents)) return launch_one_by_one(space, call);

  if constexpr (has_tuned_kernels<T>) {
    const auto tuned = backends<T>(queue_of(space));
    if (!tuned.empty() && tuned.front().batch.multiply != nullptr) {
      return launch_tuned(space, tuned.front().batch, batch);
    }
  }
  launch_portable(space, batch);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_DISPATCH_BATCH(T, Space, ...) \
  __VA_ARGS__ template void dispatch<Space, T>(const Space&, const Call<T>&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_BATCH, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

}  // namespace lockstep::detail::batched
