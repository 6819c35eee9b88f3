#pragma once

#include <cmath>
#include <limits>
#include <vector>

namespace lockstep::test {

/// Equal, with the sign of zero, and with any NaN equal to any other.
template <class Real>
bool identical(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

template <class Real>
std::vector<Real> special_values() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values{Limits::quiet_NaN()};
  for (const Real size : {Real(0), Limits::denorm_min(), Limits::min(), Real(0.1), Real(1), Real(3),
                          Limits::max(), Limits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

}  // namespace lockstep::test
