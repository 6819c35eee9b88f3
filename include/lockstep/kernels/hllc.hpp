#pragma once

#include <cmath>
#include <lockstep/kernels/detail/precision.hpp>
#include <type_traits>

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/math.hpp>

namespace lockstep {

namespace detail {

/// An ideal gas on one side of a face. u is the velocity across the face.
template <class Real>
struct GasState {
  Real rho, u, v, w, p;

  /// The fluxes of mass, three momenta and energy that cross a face with the velocity `across` and
  /// the pressure `face_p`. `volume` of this gas is carried over for each unit of area and time.
  [[nodiscard]] LOCKSTEP_FLAT Kokkos::Array<Real, 5> carried(Real volume, Real across, Real face_p,
                                                             Real heat, Real work) const {
    // Each product has the size of a flux, so none leaves the range before the result does.
    const Real mass = rho * volume;
    const Real kinetic = Real(0.5) * (mass * u * u + mass * v * v + mass * w * w);
    return {{mass, mass * across + face_p, mass * v, mass * w, volume * p * heat + kinetic + work}};
  }
};

}  // namespace detail

namespace kernels {

/// The HLLC flux of the Euler equations for an ideal gas, with Davis's wave speeds.
///
/// It takes density, normal velocity, two tangential velocities and pressure on the left, then the
/// same on the right, and returns the fluxes of mass, the three momenta and total energy. Densities
/// and pressures must be positive.
class Hllc {
 public:
  KOKKOS_FUNCTION explicit Hllc(double gamma = 1.4)
      : root_gamma_(std::sqrt(gamma)), inverse_gamma_minus_one_(1 / (gamma - 1)) {}

  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 5> operator()(Flow flow, Real rho_l, Real u_l, Real v_l,
                                                    Real w_l, Real p_l, Real rho_r, Real u_r,
                                                    Real v_r, Real w_r, Real p_r) const {
    using State = detail::GasState<Real>;
    const State left{rho_l, u_l, v_l, w_l, p_l};
    const State right{rho_r, u_r, v_r, w_r, p_r};

    const Real c_l = sound_speed(rho_l, p_l);
    const Real c_r = sound_speed(rho_r, p_r);
    const Real s_l = lockstep::min(u_l - c_l, u_r - c_r);
    const Real s_r = lockstep::max(u_l + c_l, u_r + c_r);

    const Real heat(inverse_gamma_minus_one_);
    const auto outer_flux = [](State side, Real k) {
      return side.carried(side.u, side.u, side.p, k, side.u * side.p);
    };
    // `into` is the wave's speed s relative to the gas.
    const auto star_flux = [](State side, Real s, Real into, Real s_star, Real p_star, Real k) {
      const Real share = s_star / (s - s_star);  // from -1 to 0
      return side.carried(share * into, s_star, p_star, k,
                          share * s * p_star - share * side.u * side.p);
    };
    const auto subsonic = [&](auto inner) {
      // Near a vacuum, s - u would round to zero.
      const Real into_l = lockstep::max(c_l, u_l - u_r + c_r);
      const Real into_r = lockstep::max(c_r, u_l - u_r + c_l);
      const Contact<Real> contact = contact_between(inner, left, right, into_l, into_r);
      const Real s_star = contact.speed;
      const Real p_star = contact.p;
      return inner.branch(
          s_star >= 0,
          [&](auto f) { return f.call(star_flux, left, s_l, -into_l, s_star, p_star, heat); },
          [&](auto f) { return f.call(star_flux, right, s_r, into_r, s_star, p_star, heat); });
    };
    return flow.match(when(s_l >= 0, [&](auto f) { return f.call(outer_flux, left, heat); }),
                      when(s_r <= 0, [&](auto f) { return f.call(outer_flux, right, heat); }),
                      otherwise(subsonic));
  }

 private:
  template <class Real>
  struct Contact {
    Real speed, p;
  };

  /// p / rho can leave the range where its root does not. A single element can skip the second
  /// root.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real sound_speed(Real rho, Real p) const {
    if constexpr (std::is_floating_point_v<Real>) {
      const Real ratio = p / rho;
      if (ratio >= detail::smallest<Real> && ratio <= detail::largest<Real>) {
        return Real(root_gamma_) * lockstep::sqrt(ratio);
      }
    }
    return Real(root_gamma_) * lockstep::sqrt(p) / lockstep::sqrt(rho);
  }

  /// Both are means, weighted by the mass that each outer wave sweeps over.
  template <class Flow, class Real>
  LOCKSTEP_FLAT static Contact<Real> contact_between(Flow flow, const detail::GasState<Real>& l,
                                                     const detail::GasState<Real>& r, Real into_l,
                                                     Real into_r) {
    using lockstep::max;
    using lockstep::min;
    const Real swept_l = l.rho * into_l;
    const Real swept_r = r.rho * into_r;
    if constexpr (std::is_floating_point_v<Real>) {
      // A single element can skip the precautions where nothing is near the end of the range.
      constexpr Real limit = detail::is_single<Real> ? 0x1p30 : 0x1p250;
      const Real least_p = min(l.p, r.p);
      if (min(min(swept_l, swept_r), least_p) > 1 / limit &&
          swept_l + swept_r + l.p + r.p < limit) {
        const Real inverse = 1 / (swept_l + swept_r);
        const Real push = (l.p - r.p) * inverse;
        return {swept_l * inverse * l.u + swept_r * inverse * r.u + push,
                least_p + max(swept_r * push, -swept_l * push) +
                    swept_l * swept_r * inverse * (l.u - r.u)};
      }
    }
    // The mass of a heavy gas, under the other's fast wave, can overflow where no flux does.
    const Real unit = flow.select(swept_l + swept_r > Real(detail::largest<Real> / 8),
                                  Real(2 * detail::smallest<Real>), Real(1));
    const Real mass_l = max(l.rho, into_l) * unit * min(l.rho, into_l);
    const Real mass_r = max(r.rho, into_r) * unit * min(r.rho, into_r);
    const Real inverse = 1 / (mass_l + mass_r);
    const Real weight_l = mass_l * inverse;
    const Real weight_r = mass_r * inverse;

    // Either the push or the weight can underflow, where their product does not.
    const Real push = (l.p - r.p) * inverse;
    const auto falls = l.p > r.p;
    const Real rise = flow.select(lockstep::abs(push) > Real(detail::smallest<Real>),
                                  flow.select(falls, mass_r, -mass_l) * push,
                                  flow.select(falls, weight_r, -weight_l) * (l.p - r.p));
    const Real impact = min(swept_l, swept_r) * max(weight_l, weight_r) * (l.u - r.u);
    return {weight_l * l.u + weight_r * r.u + push * unit, min(l.p, r.p) + rise + impact};
  }

  double root_gamma_;
  double inverse_gamma_minus_one_;
};

}  // namespace kernels
}  // namespace lockstep
