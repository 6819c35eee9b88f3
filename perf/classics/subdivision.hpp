#pragma once

// Mariani and Silver's shortcut for the Mandelbrot set: a square whose border has one dwell is
// filled with it, and any other is cut in four.

#include "classics/fractal.hpp"

namespace lockstep::perf {

struct Square {
  static constexpr int first_side = 128;
  static constexpr int last_side = 16;  ///< whose pixels are all computed, if they differ
  static constexpr int threads = 256;   ///< that share one on a GPU

  int x;
  int y;
  int side;

  /// The picture starts as squares of the first side.
  LOCKSTEP_INLINE static Square first(int number, Fractal fractal) {
    const int across = fractal.side / first_side;
    return {number % across * first_side, number / across * first_side, first_side};
  }

  [[nodiscard]] LOCKSTEP_INLINE Square quarter(int which) const {
    return {x + which % 2 * side / 2, y + which / 2 * side / 2, side / 2};
  }

  /// Of the 4 * side pixels of the border, where the corners count twice.
  [[nodiscard]] LOCKSTEP_INLINE int border_dwell(int i, Fractal fractal) const {
    const int along = i % side;
    const int across = i / side % 2 * (side - 1);
    return i < 2 * side ? fractal.dwell(x + along, y + across)
                        : fractal.dwell(x + across, y + along);
  }

  /// Sets pixel i of the square: to `dwell`, or if that is negative, to its own.
  LOCKSTEP_INLINE void paint(int i, int dwell, Fractal fractal, int* picture) const {
    const int own_x = x + i % side;
    const int own_y = y + i / side;
    picture[own_y * fractal.side + own_x] = dwell < 0 ? fractal.dwell(own_x, own_y) : dwell;
  }
};

/// With kernels that launch their own children. It waits. It needs a CUDA Kokkos.
void subdivide_dynamically(Fractal fractal, int* picture, void* stream);

}  // namespace lockstep::perf
