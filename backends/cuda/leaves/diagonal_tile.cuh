#pragma once

#include <cfloat>

#include "cuda/leaves/kernels.hpp"
#include "cuda/shuffle.cuh"

namespace lockstep::detail::gpu::cuda {

inline constexpr int solve_threads = 256;

/// A diagonal block of a lower triangle, in shared memory. A few lanes hold a right-hand side, and
/// pass each unknown round as soon as it is known.
template <class T>
class DiagonalTile {
 public:
  static constexpr int side = tile_order<T>;

  /// For the whole block, which it makes meet. Past `order` the tile is that of the identity.
  /// Returns whether the diagonal's inverses are all normal numbers.
  __device__ bool load(const lu::Triangle<T>& lower, Index first, int order) {
    const int i = threadIdx.x % side;
#pragma unroll
    for (int turn = 0; turn < side * side / solve_threads; ++turn) {
      const int j = turn * (solve_threads / side) + threadIdx.x / side;
      columns_[j][i] = i < order && j < i ? lower(first + i, first + j) : T(0);
    }
    bool has_inverse = true;
    if (threadIdx.x < side) {
      constexpr RealOf<T> least = sizeof(RealOf<T>) == 4 ? FLT_MIN : DBL_MIN;
      diagonal_[i] = i < order && !lower.has_unit_diagonal ? lower(first + i, first + i) : T(1);
      inverses_[i] = lu::Divisor<T>(diagonal_[i])(T(1));
      has_inverse = lu::is_finite(inverses_[i]) && lu::size_of(inverses_[i]) >= least;
    }
    return __syncthreads_and(has_inverse) != 0;
  }

  /// For whole warps. Lane l of each group of `Lanes` holds rows l, l + Lanes and so on.
  template <int Lanes>
  __device__ __forceinline__ void solve(T (&x)[side / Lanes], int order, bool has_inverses) const {
    if (has_inverses) {  // a division would be most of each step's wait
      sweep<Lanes, 8>(x, order, [&](int i) {
        return [this, i, inverse = inverses_[i]](T value) { return times(inverse, value, i); };
      });
    } else {
      sweep<Lanes, 1>(x, order, [&](int i) {
        return [divide = lu::Divisor<T>(diagonal_[i])](T value) {
          return lu::unknown_of(value, divide);
        };
      });
    }
  }

  /// For one thread and one right-hand side, given inverses. It holds a few unknowns at a time, and
  /// reads the earlier ones back from the cache.
  __device__ __forceinline__ void solve_alone(T* x, Index step, int order) const {
    constexpr int each = is_complex<T> ? 8 : 16;
#pragma unroll 1
    for (int first = 0; first < order; first += each) {
      T* const own = x + first * step;
      T unknowns[each];
#pragma unroll
      for (int e = 0; e < each; ++e) unknowns[e] = first + e < order ? own[e * step] : T(0);
      const auto eliminate = [&](int l, T known, int from) {
        const auto* const column =
            static_cast<const T*>(__builtin_assume_aligned(columns_[l] + first, 16));
#pragma unroll
        for (int e = from; e < each; ++e)
          unknowns[e] = lu::less_product(unknowns[e], column[e], known);
      };
#pragma unroll 8
      for (int l = 0; l < first; ++l) eliminate(l, x[l * step], 0);
#pragma unroll
      for (int e = 0; e < each; ++e) {
        const T known = times(inverses_[first + e], unknowns[e], first + e);
        if (first + e < order) own[e * step] = known;
        eliminate(first + e, known, e + 1);
      }
    }
  }

 private:
  __device__ __forceinline__ T times(T inverse, T value, [[maybe_unused]] int row) const {
    const T product = scaled(inverse, value);
    if constexpr (is_complex<T>) {
      // Its terms can overflow where their sums would not.
      if (!lu::is_finite(product) && lu::is_finite(value)) {
        return lu::unbounded_quotient(value, diagonal_[row]);
      }
    }
    return product;
  }

  template <int Lanes, int Unrolled, class DivisorOf>
  __device__ __forceinline__ void sweep(T (&x)[side / Lanes], int order,
                                        const DivisorOf& divisor_of) const {
    const int lane = threadIdx.x % Lanes;
#pragma unroll
    for (int at = 0; at < side / Lanes; ++at) {
      if (at * Lanes >= order) break;
      const auto divide = divisor_of(at * Lanes + lane);
#pragma unroll Unrolled
      for (int owner = 0; owner < Lanes; ++owner) {
        const T* const column = columns_[at * Lanes + owner] + lane;
        const T known = from_lane<Lanes>(divide(x[at]), owner);
        if (lane > owner) x[at] = lu::less_product(x[at], column[at * Lanes], known);
#pragma unroll
        for (int below = at + 1; below < side / Lanes; ++below) {
          x[below] = lu::less_product(x[below], column[below * Lanes], known);
        }
      }
      x[at] = divide(x[at]);
    }
  }

  alignas(16) T columns_[side][side];
  T diagonal_[side];
  T inverses_[side];
};

}  // namespace lockstep::detail::gpu::cuda
