#pragma once

// Copies between global and shared memory, in the order of global memory.

#include <lockstep/dense/detail/cuda/ptx.cuh>

#include "plan.hpp"

namespace lockstep::detail::gpu::cuda::batched {

/// Hidden from the optimiser, which would work out all that follows from it before the main loop,
/// and run out of registers.
__device__ __forceinline__ int hidden(int number) {
  asm volatile("" : "+r"(number));
  return number;
}

/// Returns the remainder, and leaves the quotient in `number`.
__device__ __forceinline__ int take_digit(int& number, Divisor base) {
  const int whole = number;
  number = static_cast<int>(__umulhi(2 * whole, base.reciprocal));
  return whole - number * base.value;
}

__device__ __forceinline__ int along(const Box::Axis& axis, Triple triple) {
  return axis.role == Box::Role::matrix ? triple.matrix
         : axis.role == Box::Role::row  ? triple.row
                                        : triple.col;
}

/// Calls move(shared, global) for this thread's pieces of the box, as far as `extents` reach.
template <class Byte, class Move>
__device__ __forceinline__ void walk(const Box& box, Triple extents, char* shared, Byte* global,
                                     Move move) {
  if (box.steps.matrix == 0) extents.matrix = 1;
  int z = hidden(threadIdx.x);
  const int x = take_digit(z, box.x.threads);
  int y = take_digit(z, box.y.threads);
  if (x * box.width >= along(box.x, extents) || z >= box.z.threads.value) return;

  const auto skip = [&](const Box::Axis& axis, unsigned threads) {
    shared += threads * axis.next_thread.shared;
    global += threads * axis.next_thread.global;
  };
  skip(box.x, x);
  skip(box.y, y);
  skip(box.z, z);
  const int y_end = along(box.y, extents);
  const int z_left = along(box.z, extents) - z;
#pragma unroll 1
  for (; y < y_end; y += box.y.threads.value) {
    char* near = shared;
    Byte* far = global;
    // In fours, as a run of asynchronous copies has a fixed cost.
#pragma unroll 1
    for (int left = z_left; left > 0;) {
#pragma unroll
      for (int repeat = 0; repeat < 4; ++repeat, left -= box.z.threads.value) {
        if (left > 0) move(near, far);
        near += box.z.next_brick.shared;
        far += box.z.next_brick.global;
      }
    }
    shared += box.y.next_brick.shared;
    global += box.y.next_brick.global;
  }
}

/// Starts to copy a box to shared memory.
template <class T>
__device__ __forceinline__ void fetch(const Box& box, Triple extents, char* shared,
                                      const T* global) {
  const auto* bytes = reinterpret_cast<const char*>(global);
  if (box.wide) {
    walk(box, extents, shared, bytes,
         [](char* to, const char* from) { copy_async_if<16>(true, to, from); });
  } else {
    walk(box, extents, shared, bytes, [](char* to, const char* from) {
      constexpr int part = sizeof(RealOf<T>);  // all that a complex number is aligned to
      for (int at = 0; at < sizeof(T); at += part) copy_async_if<part>(true, to + at, from + at);
    });
  }
}

template <class T>
__device__ __forceinline__ void write_back(const Box& box, Triple extents, char* shared,
                                           T* global) {
  walk(box, extents, shared, reinterpret_cast<char*>(global), [](const char* from, char* to) {
    *reinterpret_cast<T*>(to) = *reinterpret_cast<const T*>(from);
  });
}

}  // namespace lockstep::detail::gpu::cuda::batched
