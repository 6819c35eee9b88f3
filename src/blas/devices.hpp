#pragma once

// The ways to compute a call. Those that throw have left C as it was.

#include "blas/call.hpp"

namespace lockstep::detail::blas {

struct Means {
  GemmInfo info;
  int threads = 1;  ///< that the engine was allowed
};

template <class T>
Means on_cpu(Call<T> call, GemmOptions options);

/// Copies the matrices to the current device, and C back.
template <class T>
Means on_gpu(Call<T> call, GemmOptions options);

/// Slow, but it needs no memory and cannot fail.
template <class T>
Means by_loops(const Call<T>& call);

}  // namespace lockstep::detail::blas
