#pragma once

// The HLLD solver for ideal magnetohydrodynamics (Miyoshi and Kusano, 2005), whose equations the
// comments number.

#include <lockstep/flow/statements.hpp>

namespace lockstep::perf::mhd {

inline constexpr double gamma = 5.0 / 3;

template <class Real>
struct Primitive {
  Real rho, u, v, w, p, by, bz;
};

/// Or their fluxes.
template <class Real>
struct Conserved {
  Real rho, mx, my, mz, energy, by, bz;
};

/// flux + speed * (after - before), across a wave.
template <class Real>
KOKKOS_INLINE_FUNCTION Conserved<Real> across(const Conserved<Real>& flux, Real speed,
                                              const Conserved<Real>& before,
                                              const Conserved<Real>& after) {
  return {flux.rho + speed * (after.rho - before.rho),
          flux.mx + speed * (after.mx - before.mx),
          flux.my + speed * (after.my - before.my),
          flux.mz + speed * (after.mz - before.mz),
          flux.energy + speed * (after.energy - before.energy),
          flux.by + speed * (after.by - before.by),
          flux.bz + speed * (after.bz - before.bz)};
}

template <class Real>
struct Side : Primitive<Real> {
  Real bx, total_p, fast;
  Conserved<Real> state;

  KOKKOS_FUNCTION Side(const Primitive<Real>& q, Real normal_field)
      : Primitive<Real>(q), bx(normal_field) {
    const Real tangential = q.by * q.by + q.bz * q.bz;
    const Real field = bx * bx + tangential;
    const Real gap = field - gamma * q.p;
    total_p = q.p + 0.5 * field;
    fast = lockstep::sqrt(
        0.5 * (field + gamma * q.p + lockstep::sqrt(gap * gap + 4 * gamma * q.p * tangential)) /
        q.rho);
    const Real kinetic = 0.5 * q.rho * (q.u * q.u + q.v * q.v + q.w * q.w);
    state = {q.rho,
             q.rho * q.u,
             q.rho * q.v,
             q.rho * q.w,
             q.p * (1 / (gamma - 1)) + kinetic + 0.5 * field,
             q.by,
             q.bz};
  }

  [[nodiscard]] KOKKOS_FUNCTION Real v_dot_b() const {
    return this->u * bx + this->v * this->by + this->w * this->bz;
  }

  [[nodiscard]] KOKKOS_FUNCTION Conserved<Real> flux() const {
    const Primitive<Real>& q = *this;
    return {state.mx,
            state.mx * q.u + total_p - bx * bx,
            state.my * q.u - bx * q.by,
            state.mz * q.u - bx * q.bz,
            (state.energy + total_p) * q.u - bx * v_dot_b(),
            q.by * q.u - bx * q.v,
            q.bz * q.u - bx * q.w};
  }
};

/// The outer waves and the contact: (67), (38) and (41).
template <class Real>
struct Waves {
  Real left, right, contact, total_p;

  KOKKOS_FUNCTION Waves(const Side<Real>& l, const Side<Real>& r)
      : left(lockstep::min(l.u - l.fast, r.u - r.fast)),
        right(lockstep::max(l.u + l.fast, r.u + r.fast)) {
    const Real swept_l = l.rho * (left - l.u);
    const Real swept_r = r.rho * (right - r.u);
    contact = (swept_r * r.u - swept_l * l.u + l.total_p - r.total_p) / (swept_r - swept_l);
    total_p = l.total_p + swept_l * (contact - l.u);
  }
};

/// Between an outer wave and its Alfven wave: (43) to (48), and (51).
template <class Real>
struct Star {
  Real rho, v, w, by, bz, root, inverse_gap, denominator;

  KOKKOS_FUNCTION Star(const Side<Real>& q, Real speed, Real contact)
      : v(q.v), w(q.w), by(q.by), bz(q.bz), inverse_gap(1 / (speed - contact)) {
    rho = q.rho * (speed - q.u) * inverse_gap;
    root = lockstep::sqrt(rho);
    denominator = q.rho * (speed - q.u) * (speed - contact) - q.bx * q.bx;
  }

  /// Unless the two waves coincide.
  KOKKOS_FUNCTION void turn(const Side<Real>& q, Real speed, Real contact) {
    const Real inverse = 1 / denominator;
    const Real shear = q.bx * (contact - q.u) * inverse;
    const Real growth = (q.rho * (speed - q.u) * (speed - q.u) - q.bx * q.bx) * inverse;
    v -= q.by * shear;
    w -= q.bz * shear;
    by *= growth;
    bz *= growth;
  }

  [[nodiscard]] KOKKOS_FUNCTION Conserved<Real> state(const Side<Real>& q, Real speed,
                                                      const Waves<Real>& waves) const {
    const Real v_dot_b = waves.contact * q.bx + v * by + w * bz;
    const Real energy = (speed - q.u) * q.state.energy - q.total_p * q.u +
                        waves.total_p * waves.contact + q.bx * (q.v_dot_b() - v_dot_b);
    return {rho, rho * waves.contact, rho * v, rho * w, energy * inverse_gap, by, bz};
  }
};

/// Between an Alfven wave and the contact: (59) to (63). `side` is -1 on the left, and 1 on the
/// right.
template <class Real>
KOKKOS_INLINE_FUNCTION Conserved<Real> inner_state(const Star<Real>& l, const Star<Real>& r,
                                                   Real bx, double side,
                                                   const Conserved<Real>& outer) {
  const Real sign = lockstep::copysign(1.0, bx);
  const Real inverse = 1 / (l.root + r.root);
  const Real v = (l.root * l.v + r.root * r.v + sign * (r.by - l.by)) * inverse;
  const Real w = (l.root * l.w + r.root * r.w + sign * (r.bz - l.bz)) * inverse;
  const Real by = (l.root * r.by + r.root * l.by + sign * l.root * r.root * (r.v - l.v)) * inverse;
  const Real bz = (l.root * r.bz + r.root * l.bz + sign * l.root * r.root * (r.w - l.w)) * inverse;
  const Star<Real>& own = side < 0 ? l : r;
  const Real work = own.v * own.by + own.w * own.bz - v * by - w * bz;
  return {own.rho, outer.mx, own.rho * v, own.rho * w, outer.energy + side * sign * own.root * work,
          by,      bz};
}

inline constexpr double degenerate = 1e-8;

/// As its authors would write it.
struct Original {
  template <class Real>
  KOKKOS_FUNCTION static Real half_slope(Real back, Real ahead) {
    return back * ahead > 0 ? back * ahead / (back + ahead) : 0;
  }

  template <class Real>
  KOKKOS_FUNCTION static Conserved<Real> hlld(const Side<Real>& l, const Side<Real>& r) {
    const Waves<Real> s(l, r);
    if (s.left >= 0) return l.flux();
    if (s.right <= 0) return r.flux();
    Star<Real> a(l, s.left, s.contact);
    Star<Real> b(r, s.right, s.contact);
    if (lockstep::abs(a.denominator) > degenerate * s.total_p) a.turn(l, s.left, s.contact);
    if (lockstep::abs(b.denominator) > degenerate * s.total_p) b.turn(r, s.right, s.contact);
    if (s.contact >= 0) {
      const Conserved<Real> star = a.state(l, s.left, s);
      const Conserved<Real> flux = across(l.flux(), s.left, l.state, star);
      const Real alfven = s.contact - lockstep::abs(l.bx) / a.root;
      return alfven >= 0 ? flux : across(flux, alfven, star, inner_state(a, b, l.bx, -1, star));
    }
    const Conserved<Real> star = b.state(r, s.right, s);
    const Conserved<Real> flux = across(r.flux(), s.right, r.state, star);
    const Real alfven = s.contact + lockstep::abs(l.bx) / b.root;
    return alfven <= 0 ? flux : across(flux, alfven, star, inner_state(a, b, l.bx, 1, star));
  }
};

struct Port {
  template <class Real>
  KOKKOS_FUNCTION static Real half_slope(Real back, Real ahead) {
    Real slope = 0;
    LOCKSTEP_IF (back * ahead > 0) slope = back * ahead / (back + ahead);
    return slope;
  }

  template <class Real>
  KOKKOS_FUNCTION static Conserved<Real> hlld(const Side<Real>& l, const Side<Real>& r) {
    const Waves<Real> s(l, r);
    Conserved<Real> flux;
    LOCKSTEP_IF (s.left >= 0)
      flux = l.flux();
    else LOCKSTEP_IF (s.right <= 0)
      flux = r.flux();
    else {
      Star<Real> a(l, s.left, s.contact);
      Star<Real> b(r, s.right, s.contact);
      LOCKSTEP_IF (lockstep::abs(a.denominator) > degenerate * s.total_p)
        a.turn(l, s.left, s.contact);
      LOCKSTEP_IF (lockstep::abs(b.denominator) > degenerate * s.total_p)
        b.turn(r, s.right, s.contact);
      LOCKSTEP_IF (s.contact >= 0) {
        const Conserved<Real> star = a.state(l, s.left, s);
        flux = across(l.flux(), s.left, l.state, star);
        const Real alfven = s.contact - lockstep::abs(l.bx) / a.root;
        LOCKSTEP_IF (alfven < 0)
          flux = across(flux, alfven, star, inner_state(a, b, l.bx, -1, star));
      } else {
        const Conserved<Real> star = b.state(r, s.right, s);
        flux = across(r.flux(), s.right, r.state, star);
        const Real alfven = s.contact + lockstep::abs(l.bx) / b.root;
        LOCKSTEP_IF (alfven > 0)
          flux = across(flux, alfven, star, inner_state(a, b, l.bx, 1, star));
      }
    }
    return flux;
  }
};

}  // namespace lockstep::perf::mhd
