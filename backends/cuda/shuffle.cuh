#pragma once

#include <lockstep/dense/detail/contract/scalar.hpp>

namespace lockstep::detail::gpu::cuda {

inline constexpr unsigned whole_warp = ~0U;

/// For whole warps: the value of one lane of this lane's group.
template <int Lanes, class T>
__device__ __forceinline__ T from_lane(T value, int lane) {
  if constexpr (is_complex<T>) {
    return T(from_lane<Lanes>(value.re, lane), from_lane<Lanes>(value.im, lane));
  } else {
    return __shfl_sync(whole_warp, value, lane, Lanes);
  }
}

}  // namespace lockstep::detail::gpu::cuda
