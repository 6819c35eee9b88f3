#pragma once

// The kernels of a second-order finite-volume scheme for the Euler equations in two dimensions.

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/hllc.hpp>
#include <lockstep/kernels/limiters.hpp>

namespace euler {

inline constexpr double adiabatic_index = 1.4;

/// From density, momenta and energy to density, velocities, pressure and the fastest signal.
struct Primitives {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 5> operator()(Flow /*flow*/, Real rho, Real mx, Real my,
                                                    Real energy) const {
    const Real u = mx / rho;
    const Real v = my / rho;
    const Real p = (adiabatic_index - 1) * (energy - 0.5 * (mx * u + my * v));
    const Real sound = lockstep::sqrt(adiabatic_index * p / rho);
    return {{rho, u, v, p, lockstep::abs(u) + lockstep::abs(v) + 2 * sound}};
  }
};

/// The flux through a face, from the two cells on each side. `across` is the velocity through it.
struct FaceFlux {
  int di, dj;  ///< the direction of the face's normal
  lockstep::kernels::Hllc hllc{adiabatic_index};

  template <class Flow, class Cells>
  KOKKOS_FUNCTION auto operator()(Flow flow, Cells rho, Cells across, Cells along, Cells p) const {
    using Real = decltype(rho(0, 0));
    const auto at_face = [&](const Cells& q, int cell, double towards) {
      const auto at = [&](int step) { return q(step * di, step * dj); };
      const Real slope = lockstep::kernels::MonotonizedCentral{}(flow, at(cell) - at(cell - 1),
                                                                 at(cell + 1) - at(cell));
      return at(cell) + towards * slope;
    };
    const auto left = [&](const Cells& q) { return at_face(q, 0, 0.5); };
    const auto right = [&](const Cells& q) { return at_face(q, 1, -0.5); };
    const auto flux = hllc(flow, left(rho), left(across), left(along), Real(0), left(p), right(rho),
                           right(across), right(along), Real(0), right(p));
    return Kokkos::Array<Real, 4>{{flux[0], flux[1], flux[2], flux[4]}};
  }
};

/// One stage of Heun's method, for one conserved quantity.
struct Stage {
  double dt_over_dx;
  double share_of_start;

  template <class Flow, class Real, class Faces>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real start, Real now, Faces x, Faces y) const {
    const Real stepped = now - dt_over_dx * (x(1, 0) - x(0, 0) + y(0, 1) - y(0, 0));
    return share_of_start * start + (1 - share_of_start) * stepped;
  }
};

}  // namespace euler
