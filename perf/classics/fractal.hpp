#pragma once

// A square picture of the Mandelbrot set. A pixel's dwell is how many steps it takes to escape.

#include <string>
#include <vector>

#include "support/types.hpp"

namespace lockstep::perf {

struct Fractal {
  static constexpr int most_dwell = 256;

  int side;

  [[nodiscard]] LOCKSTEP_INLINE double real(int x) const { return (x + 0.5) * 2.5 / side - 2; }
  [[nodiscard]] LOCKSTEP_INLINE double imaginary(int y) const {
    return (y + 0.5) * 2.5 / side - 1.25;
  }

  [[nodiscard]] LOCKSTEP_INLINE int dwell(int x, int y) const {
    const double c_re = real(x);
    const double c_im = imaginary(y);
    double re = 0;
    double im = 0;
    int steps = 0;
    for (; steps < most_dwell && re * re + im * im <= 4; ++steps) {
      const double next = re * re - im * im + c_re;
      im = 2 * re * im + c_im;
      re = next;
    }
    return steps;
  }
};

/// What a pixel's dwell may be. Near the set's edge, rounding decides.
struct Dwells {
  int least;
  int most;

  [[nodiscard]] bool allow(int dwell) const { return least <= dwell && dwell <= most; }
};

std::vector<Dwells> expected_dwells(Fractal fractal);

std::string picture_of(Fractal fractal, const std::vector<int>& dwells);

}  // namespace lockstep::perf
