#pragma once

// A gemm_batched call: check, trivial cases, choice of kernel.

#include <lockstep/dense/detail/batched/launch.hpp>

namespace lockstep::detail::batched {

/// Whether gemm does better: it has residues, and spreads one product over the device.
template <class Space>
bool is_large(const Extents& extents) {
  constexpr Index side = 768;
  if (runs_on_host<Space>) return is_worth_packing(extents);
  return extents.k > 0 && extents.m * extents.n > side * side * side / extents.k;
}

template <class Space, class T>
void dispatch(const Space& space, const Call<T>& call) {
  const Region region("Lockstep::gemm_batched");
  const Batch<T> batch = batch_of(call);
  const auto [count, m, n, k] = batch.extents;
  if (count == 0) return;
  const bool is_plain = *call.trans_a == 'N' || *call.trans_a == 'n';
  check_sizes(space, "gemm_batched", call.sizes, {m, n, is_plain ? call.a.cols : call.a.rows});
  if (m == 0 || n == 0 || (k == 0 && batch.beta == T(1))) return;
  const bool is_uniform = call.sizes.data == nullptr;

  if constexpr (has_tuned_kernels<T> && runs_on_host<Space>) {
    if (!is_uniform || is_large<Space>(batch.extents)) {
      return launch_on_free_threads(space, batch, call.sizes);
    }
  } else {
    if (is_uniform && is_large<Space>(batch.extents)) return launch_one_by_one(space, call);
  }
  if constexpr (has_tuned_kernels<T>) {
    const auto tuned = backends<T>(queue_of(space));
    if (is_uniform && !tuned.empty() && tuned.front().batch.multiply != nullptr) {
      return launch_tuned(space, tuned.front().batch, batch.oriented());
    }
  }
  launch_portable(space, batch, call.sizes);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_DISPATCH_BATCH(T, Space, ...) \
  __VA_ARGS__ template void dispatch<Space, T>(const Space&, const Call<T>&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_BATCH, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

}  // namespace lockstep::detail::batched
