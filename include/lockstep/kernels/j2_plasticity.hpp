#pragma once

#include <type_traits>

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
    const Real third(1.0 / 3);
    const Real mean = third * xx + third * yy + third * zz;
    const Real dx = third * (xx - yy) + third * (xx - zz);
    const Real dy = third * (yy - xx) + third * (yy - zz);
    const Real dz = third * (zz - xx) + third * (zz - yy);
    const Real mises = von_mises(flow, dx, dy, dz, xy, yz, zx);
    const Real stiffness = 3 * Real(shear_modulus);
    const Yield<Real> initial = yield_at(strain);

    const auto plastic = [&](auto f) {
      // The yield curve is concave, so the steps rise to the root without overshooting.
      const Real first = (mises - initial.stress) / (stiffness + initial.slope);
      const auto newton =
          f.loop(most_iterations, Return<Real>{first, 0}, [&](auto, Return<Real>& s) {
            const Yield<Real> yield = yield_at(strain + s.flowed);
            const Real excess = mises - stiffness * s.flowed - yield.stress;
            const Real step = excess / (stiffness + yield.slope);
            s = {s.flowed + step, yield.stress + yield.slope * step};
            return lockstep::abs(excess) <= Real(detail::last_newton_step<Real>) * mises;
          });
      // The trial stress less what has flowed would cancel, far outside the yield surface.
      const Real kept = newton.state.stress / mises;
      return PlasticState<Real>{
          {{mean + kept * dx, mean + kept * dy, mean + kept * dz, kept * xy, kept * yz, kept * zx}},
          strain + newton.state.flowed,
          newton.converged};
    };
    const auto elastic = [&](auto) {
      return PlasticState<Real>{{{xx, yy, zz, xy, yz, zx}}, strain, true};
    };
    PlasticState<Real> state = flow.branch(mises <= initial.stress, elastic, plastic);
    state.converged = state.converged && detail::are_finite(mises, state.stress[0], state.stress[1],
                                                            state.stress[2], state.plastic_strain);
    return state;
  }

 private:
  static constexpr int most_iterations = 30;

  template <class Real>
  struct Yield {
    Real stress, slope;
  };

  template <class Real>
  struct Return {
    Real flowed, stress;
  };

  /// From the deviator, which a power of two keeps from overflowing or vanishing in its squares.
  template <class Flow, class Real>
  LOCKSTEP_FLAT static Real von_mises(Flow flow, Real dx, Real dy, Real dz, Real xy, Real yz,
                                      Real zx) {
    constexpr double limit = detail::is_single<Real> ? 0x1p40 : 0x1p400;
    constexpr double factor = detail::is_single<Real> ? 0x1p90 : 0x1p600;
    const auto sum_of_squares = [&](Real scale) {
      const auto square = [&](Real x) { return (scale * x) * (scale * x); };
      return Real(1.5) * (square(dx) + square(dy) + square(dz)) +
             3 * (square(xy) + square(yz) + square(zx));
    };
    if constexpr (std::is_floating_point_v<Real>) {
      // A single element can try without.
      const Real sum = sum_of_squares(1);
      if (sum > Real(1 / limit) && sum < Real(limit * limit)) return lockstep::sqrt(sum);
    }
    using lockstep::abs;
    const Real size = abs(dx) + abs(dy) + abs(xy) + abs(yz) + abs(zx);
    const auto pick = [&](double if_large, double if_small) {
      return flow.select(size > Real(limit), Real(if_large),
                         flow.select(size < Real(1 / limit), Real(if_small), Real(1)));
    };
    return pick(factor, 1 / factor) * lockstep::sqrt(sum_of_squares(pick(1 / factor, factor)));
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Yield<Real> yield_at(Real strain) const {
    const Real unsaturated = Real(saturation) * lockstep::exp(-Real(saturation_rate) * strain);
    return {Real(yield_stress) + Real(linear_hardening) * strain + (Real(saturation) - unsaturated),
            Real(linear_hardening) + Real(saturation_rate) * unsaturated};
  }
};

}  // namespace lockstep::kernels
