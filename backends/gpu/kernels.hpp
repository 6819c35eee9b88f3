#pragma once

// The kernels that CUDA and HIP compile from one source.

#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/gpu/tile_kernel.hpp>

namespace lockstep::detail::gpu {

/// For a matrix times a vector.
template <class T>
TileKernels vector_kernels();

template <class T>
void update(const Queue& queue, const Update<T>& update);

template <class T>
void sum_quadrants(const Queue& queue, const QuadrantSums<T>& sums);

/// Dense, column-major partial sums of a product, one after another.
template <class T>
struct Parts {
  const T* data;
  Index rows;
  Index cols;
  int count;
  Targets<T> c;
  TileMask only;
};

/// Gives the targets the sum of the parts, added in a fixed order.
template <class T>
void add_up(const Queue& queue, const Parts<T>& parts, bool overlaps_previous);

}  // namespace lockstep::detail::gpu
