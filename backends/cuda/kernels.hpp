#pragma once

// What the .cu files offer.

#include <vector>

#include <lockstep/dense/detail/cuda/tile_kernel.hpp>
#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail::cuda {

/// For double and Complex<double>, from sm_80 on.
template <class T>
std::vector<TileKernels> tensor_kernels();

template <class T>
std::vector<TileKernels> fma_kernels();

/// For a matrix times a vector.
template <class T>
TileKernels vector_kernels();

template <class T>
void update(const Queue& queue, const Update<T>& update);

template <class T>
void fan(const Queue& queue, const Fan<T>& fan);

/// Dense, column-major partial sums of a product, one after another.
template <class T>
struct Parts {
  const T* data;
  Index rows;
  Index cols;
  int count;
  Targets<T> c;
};

/// Gives the targets the sum of the parts, added in a fixed order.
template <class T>
void add_up(const Queue& queue, const Parts<T>& parts, bool overlaps_previous);

/// The architecture, such as 90, that the code which `device` would load was compiled for.
/// It is 0 if the build holds no code that the device can run.
int compiled_architecture(int device);

}  // namespace lockstep::detail::cuda
