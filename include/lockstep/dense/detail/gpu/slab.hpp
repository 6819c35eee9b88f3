#pragma once

#include <lockstep/dense/detail/gpu/arguments.hpp>

namespace lockstep::detail::gpu {

/// The layout of a slab in shared memory. `Pad` keeps a warp's reads in different banks.
template <class T, int Extent, int Depth, Major Order, int Pad>
struct Slab {
  using Scalar = T;
  static constexpr int extent = Extent;
  static constexpr int depth = Depth;
  static constexpr Major major = Order;
  static constexpr int pitch = (Order == Major::x ? Extent : Depth) + Pad;
  static constexpr int size = pitch * (Order == Major::x ? Depth : Extent);

  LOCKSTEP_INLINE static constexpr int offset(int x, int k) {
    return Order == Major::x ? k * pitch + x : x * pitch + k;
  }
};

}  // namespace lockstep::detail::gpu
