#pragma once

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::kernels {

template <class Real>
struct PlasticState {
  Kokkos::Array<Real, 6> stress;
  Real plastic_strain;
  Like<Real, bool> converged;
};

/// The radial return of von Mises plasticity. At an equivalent plastic strain a, the yield stress
/// is yield_stress + linear_hardening * a + saturation * (1 - exp(-saturation_rate * a)).
///
/// It takes the trial stress (xx, yy, zz and the three shear components) and a, and returns both as
/// they are after the step.
struct J2Plasticity {
  double shear_modulus;
  double yield_stress;
  double linear_hardening = 0;
  double saturation = 0;
  double saturation_rate = 0;

  template <class Flow, class Real>
  KOKKOS_FUNCTION PlasticState<Real> operator()(Flow flow, Real xx, Real yy, Real zz, Real xy,
                                                Real yz, Real zx, Real strain) const {
    const Real mean = (xx + yy + zz) * Real(1.0 / 3);
    const Real dx = xx - mean;
    const Real dy = yy - mean;
    const Real dz = zz - mean;
    const Real mises = lockstep::sqrt(Real(1.5) * (dx * dx + dy * dy + dz * dz) +
                                      3 * (xy * xy + yz * yz + zx * zx));
    const Real stiffness = 3 * Real(shear_modulus);
    const Yield<Real> initial = yield_at(strain);

    const auto plastic = [&](auto f) {
      // The yield curve is concave, so the steps rise to the root without overshooting.
      const Real first = (mises - initial.stress) / (stiffness + initial.slope);
      const auto newton = f.loop(most_iterations, first, [&](auto, Real& flowed) {
        const Yield<Real> yield = yield_at(strain + flowed);
        const Real excess = mises - stiffness * flowed - yield.stress;
        flowed += excess / (stiffness + yield.slope);
        return lockstep::abs(excess) <= Real(detail::last_newton_step<Real>) * mises;
      });
      const Real kept = 1 - stiffness * newton.state / mises;
      return PlasticState<Real>{
          {{mean + kept * dx, mean + kept * dy, mean + kept * dz, kept * xy, kept * yz, kept * zx}},
          strain + newton.state,
          newton.converged};
    };
    const auto elastic = [&](auto) {
      return PlasticState<Real>{{{xx, yy, zz, xy, yz, zx}}, strain, true};
    };
    return flow.branch(mises <= initial.stress, elastic, plastic);
  }

 private:
  static constexpr int most_iterations = 30;

  template <class Real>
  struct Yield {
    Real stress, slope;
  };

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Yield<Real> yield_at(Real strain) const {
    const Real unsaturated = Real(saturation) * lockstep::exp(-Real(saturation_rate) * strain);
    return {Real(yield_stress) + Real(linear_hardening) * strain + (Real(saturation) - unsaturated),
            Real(linear_hardening) + Real(saturation_rate) * unsaturated};
  }
};

}  // namespace lockstep::kernels
