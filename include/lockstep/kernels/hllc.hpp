#pragma once

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/math.hpp>

namespace lockstep {

namespace detail {

/// An ideal gas on one side of a face. u is the velocity across the face.
template <class Real>
struct GasState {
  Real rho, u, v, w, p;

  /// The Euler flux of mass, three momenta and energy, at a given total energy per volume.
  [[nodiscard]] LOCKSTEP_FLAT Kokkos::Array<Real, 5> flux(Real energy) const {
    const Real mass = rho * u;
    return {{mass, mass * u + p, mass * v, mass * w, u * (energy + p)}};
  }

  [[nodiscard]] LOCKSTEP_FLAT Real energy(Real inverse_gamma_minus_one) const {
    return p * inverse_gamma_minus_one + Real(0.5) * rho * (u * u + v * v + w * w);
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
      : gamma_(gamma), inverse_gamma_minus_one_(1 / (gamma - 1)) {}

  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 5> operator()(Flow flow, Real rho_l, Real u_l, Real v_l,
                                                    Real w_l, Real p_l, Real rho_r, Real u_r,
                                                    Real v_r, Real w_r, Real p_r) const {
    using State = detail::GasState<Real>;
    const State left{rho_l, u_l, v_l, w_l, p_l};
    const State right{rho_r, u_r, v_r, w_r, p_r};

    const Real c_l = lockstep::sqrt(Real(gamma_) * p_l / rho_l);
    const Real c_r = lockstep::sqrt(Real(gamma_) * p_r / rho_r);
    const Real s_l = lockstep::min(u_l - c_l, u_r - c_r);
    const Real s_r = lockstep::max(u_l + c_l, u_r + c_r);

    const Real heat(inverse_gamma_minus_one_);
    const auto outer_flux = [](State side, Real k) { return side.flux(side.energy(k)); };
    const auto star_flux = [](State side, Real s, Real s_star, Real p_star, Real k) {
      const Real dilation = 1 / (s - s_star);
      const State star{side.rho * (s - side.u) * dilation, s_star, side.v, side.w, p_star};
      return star.flux((side.energy(k) * (s - side.u) - side.p * side.u + p_star * s_star) *
                       dilation);
    };
    const auto subsonic = [&](auto inner) {
      const Real swept_l = rho_l * (s_l - u_l);
      const Real swept_r = rho_r * (s_r - u_r);
      const Real s_star = (p_r - p_l + swept_l * u_l - swept_r * u_r) / (swept_l - swept_r);
      const Real p_star = p_l + swept_l * (s_star - u_l);
      return inner.branch(
          s_star >= 0, [&](auto f) { return f.call(star_flux, left, s_l, s_star, p_star, heat); },
          [&](auto f) { return f.call(star_flux, right, s_r, s_star, p_star, heat); });
    };
    return flow.match(when(s_l >= 0, [&](auto f) { return f.call(outer_flux, left, heat); }),
                      when(s_r <= 0, [&](auto f) { return f.call(outer_flux, right, heat); }),
                      otherwise(subsonic));
  }

 private:
  double gamma_;
  double inverse_gamma_minus_one_;
};

}  // namespace kernels
}  // namespace lockstep
