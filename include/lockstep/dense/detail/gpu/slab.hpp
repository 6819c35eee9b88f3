#pragma once

#include <lockstep/dense/detail/gpu/arguments.hpp>

namespace lockstep::detail::gpu {

/// The layout of a slab in shared memory. `Pad` entries after every `Lines` lines keep a warp's
/// reads in different banks. A line that starts off 32 bytes has its sectors fetched twice.
template <class T, int Extent, int Depth, Major Order, int Pad, int Lines = 1>
struct Slab {
  using Scalar = T;
  static constexpr int extent = Extent;
  static constexpr int depth = Depth;
  static constexpr Major major = Order;
  static constexpr int length = Order == Major::x ? Extent : Depth;
  static constexpr int size = (length * Lines + Pad) * (Extent * Depth / length / Lines);

  LOCKSTEP_INLINE static constexpr int offset(int x, int k) {
    const int line = Order == Major::x ? k : x;
    return line * length + line / Lines * Pad + (Order == Major::x ? x : k);
  }
};

}  // namespace lockstep::detail::gpu
