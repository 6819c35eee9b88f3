#pragma once

// The fluxes of a second-order scheme for the Euler equations in two dimensions: monotonized
// central slopes (van Leer, 1977) and the HLLC solver (Toro, Spruce and Speares, 1994).

#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/statements.hpp>

namespace lockstep::perf::euler {

inline constexpr double gamma = 1.4;

template <class Real>
struct Cell {
  Real rho, u, v, p;
};

template <class Real>
struct Flux {
  Real mass, along, across, energy;
};

template <class Real>
KOKKOS_INLINE_FUNCTION Cell<Real> turned(const Cell<Real>& q) {
  return {q.rho, q.v, q.u, q.p};
}

template <class Real>
KOKKOS_INLINE_FUNCTION Flux<Real> flux_of(const Cell<Real>& q, Real energy) {
  const Real mass = q.rho * q.u;
  return {mass, mass * q.u + q.p, mass * q.v, (energy + q.p) * q.u};
}

template <class Real>
KOKKOS_INLINE_FUNCTION Real energy_of(const Cell<Real>& q) {
  return q.p * (1 / (gamma - 1)) + 0.5 * q.rho * (q.u * q.u + q.v * q.v);
}

template <class Real>
struct Waves {
  Real left, right, contact, p;

  KOKKOS_FUNCTION Waves(const Cell<Real>& l, const Cell<Real>& r) {
    const Real sound = lockstep::sqrt(gamma * lockstep::max(l.p / l.rho, r.p / r.rho));
    left = lockstep::min(l.u, r.u) - sound;
    right = lockstep::max(l.u, r.u) + sound;
    const Real swept_l = l.rho * (l.u - left);
    const Real swept_r = r.rho * (right - r.u);
    contact = (swept_l * l.u + swept_r * r.u + l.p - r.p) / (swept_l + swept_r);
    p = l.p + swept_l * (l.u - contact);
  }

  /// Between the contact and the outer wave of the given speed.
  [[nodiscard]] KOKKOS_FUNCTION Flux<Real> star_flux(const Cell<Real>& q, Real speed) const {
    const Real inverse = 1 / (speed - contact);
    const Real energy = ((speed - q.u) * energy_of(q) - q.p * q.u + p * contact) * inverse;
    return flux_of<Real>({q.rho * (speed - q.u) * inverse, contact, q.v, p}, energy);
  }
};

/// As its authors would write it.
struct Original {
  template <class Real>
  KOKKOS_FUNCTION static Real half_slope(Real back, Real ahead) {
    if (back * ahead <= 0) return 0;
    if (back > 0) return lockstep::min(lockstep::min(back, ahead), 0.25 * (back + ahead));
    return lockstep::max(lockstep::max(back, ahead), 0.25 * (back + ahead));
  }

  template <class Real>
  KOKKOS_FUNCTION static Flux<Real> hllc(const Cell<Real>& l, const Cell<Real>& r) {
    const Waves<Real> waves(l, r);
    if (waves.left > 0) return flux_of(l, energy_of(l));
    if (waves.contact > 0) return waves.star_flux(l, waves.left);
    if (waves.right > 0) return waves.star_flux(r, waves.right);
    return flux_of(r, energy_of(r));
  }
};

struct Port {
  template <class Real>
  KOKKOS_FUNCTION static Real half_slope(Real back, Real ahead) {
    Real slope;
    LOCKSTEP_IF (back * ahead <= 0)
      slope = 0;
    else LOCKSTEP_IF (back > 0)
      slope = lockstep::min(lockstep::min(back, ahead), 0.25 * (back + ahead));
    else
      slope = lockstep::max(lockstep::max(back, ahead), 0.25 * (back + ahead));
    return slope;
  }

  template <class Real>
  KOKKOS_FUNCTION static Flux<Real> hllc(const Cell<Real>& l, const Cell<Real>& r) {
    const Waves<Real> waves(l, r);
    Flux<Real> flux;
    LOCKSTEP_IF (waves.left > 0)
      flux = flux_of(l, energy_of(l));
    else LOCKSTEP_IF (waves.contact > 0)
      flux = waves.star_flux(l, waves.left);
    else LOCKSTEP_IF (waves.right > 0)
      flux = waves.star_flux(r, waves.right);
    else
      flux = flux_of(r, energy_of(r));
    return flux;
  }
};

/// The state of `own` at its face towards `ahead`.
template <class Code, class Real>
KOKKOS_INLINE_FUNCTION Cell<Real> at_face(const Cell<Real>& back, const Cell<Real>& own,
                                          const Cell<Real>& ahead) {
  const auto moved = [](Real a, Real b, Real c) -> Real {
    return b + Code::template half_slope<Real>(b - a, c - b);
  };
  return {moved(back.rho, own.rho, ahead.rho), moved(back.u, own.u, ahead.u),
          moved(back.v, own.v, ahead.v), moved(back.p, own.p, ahead.p)};
}

/// Between the middle two of four cells in a line.
template <class Code, class Real>
KOKKOS_INLINE_FUNCTION Flux<Real> face_flux(const Cell<Real>& a, const Cell<Real>& b,
                                            const Cell<Real>& c, const Cell<Real>& d) {
  return Code::hllc(at_face<Code>(a, b, c), at_face<Code>(d, c, b));
}

/// Those through the lower faces of cell (j, i).
template <class Code, class Cells, class Fluxes>
struct Kernel {
  Cells q;
  Fluxes x, y;

  template <class Int>
  KOKKOS_FUNCTION void operator()(int j, Int i) const {
    x(j, i) = face_flux<Code>(q(j, i - 2), q(j, i - 1), q(j, i), q(j, i + 1));
    y(j, i) = face_flux<Code>(turned(q(j - 2, i)), turned(q(j - 1, i)), turned(q(j, i)),
                              turned(q(j + 1, i)));
  }
};

}  // namespace lockstep::perf::euler
