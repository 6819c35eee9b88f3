#pragma once

// A factorisation of a host matrix that fits on a GPU.

#include <functional>

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

template <class T>
struct CardJob {
  Matrix<T> a;
  Diagonals part;        ///< that it reads and writes
  double effort;         ///< its operations, as a multiple of LU's
  Index spare_bytes;     ///< for its other results, which it must fetch itself
  Index borrowed_bytes;  ///< that its SolverContext will ask for
  std::function<void(const Context<T>& card, const Matrix<T>& image, std::byte* spare)> factor;
};

/// Runs the job if the options allow that and it should be faster. Otherwise, and after a failure
/// that the CPU can make good, it returns false and A is as it was.
template <class T>
bool run_on_card(const Context<T>& host, const CardJob<T>& job);

}  // namespace lockstep::detail
