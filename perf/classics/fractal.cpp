#include "classics/fractal.hpp"

#include <cmath>
#include <complex>

#include "classics/classic.hpp"
#include "classics/picture.hpp"

namespace lockstep::perf {

/// It carries a bound on how far another order of rounding could have strayed.
static Dwells dwells_at(std::complex<double> c) {
  std::complex<double> z = 0;
  double radius = 0;
  double doubt = 0;
  for (int step = 1; step < Fractal::most_dwell; ++step) {
    z = z * z + c;
    doubt = (2 * radius + doubt) * doubt + 64 * double_roundoff;
    radius = std::sqrt(z.real() * z.real() + z.imag() * z.imag());
    if (radius + doubt > 2) return {step, radius - doubt > 2 ? step : Fractal::most_dwell};
  }
  return {Fractal::most_dwell, Fractal::most_dwell};
}

std::vector<Dwells> expected_dwells(Fractal fractal) {
  return tabulated<Dwells>(Index{fractal.side} * fractal.side, [&](Index pixel) {
    return dwells_at({fractal.real(static_cast<int>(pixel % fractal.side)),
                      fractal.imaginary(static_cast<int>(pixel / fractal.side))});
  });
}

std::string picture_of(Fractal fractal, const std::vector<int>& dwells) {
  return picture_of(fractal.side, [&](Index pixel) {
    return dwells[pixel] == Fractal::most_dwell ? 0 : std::sqrt(dwells[pixel] / 48.0);
  });
}

}  // namespace lockstep::perf
