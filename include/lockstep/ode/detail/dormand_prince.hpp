#pragma once

// The explicit pair of Dormand and Prince (1980).

#include <lockstep/ode/detail/one_step.hpp>

namespace lockstep::detail::ode {

/// If it `HandsOver`, it stops a cell for which an implicit method would be cheaper.
template <class System, bool HandsOver>
struct DormandPrince {
  using T = typename System::T;
  static constexpr int most = System::most;
  static constexpr int stages = 7;

  template <class Real>
  struct State {
    Progress<Real> progress;
    Real y[most];
    Controller<Real> controller;
    Real f[most];  ///< at y, from the last stage of the step before
    Bool<Real> has_f;
    Int<Real> suspect_steps;  ///< in a row
  };

  template <class Real, class Matrices>
  LOCKSTEP_FLAT static void step(const System& system, const Matrices& /*none*/,
                                 State<Real>& state) {
    static constexpr double nodes[stages] = {0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};
    static constexpr double a[stages][stages] = {
        {},
        {1.0 / 5},
        {3.0 / 40, 9.0 / 40},
        {44.0 / 45, -56.0 / 15, 32.0 / 9},
        {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
        {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
        {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}};
    static constexpr double of_error[stages] = {
        71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40};

    Progress<Real>& progress = state.progress;
    Real k[stages][most];
    Real z[most] = {};
    Real taken = 0;
    const auto sum_of = [&](const double(&weights)[stages], int i, int end) -> Real {
      return system.direction() * taken * weighted_sum<System>(weights, k, i, end);
    };
    each_stage<System, stages>([&](int s) {
      ascend(system.all(),
             [&](int i) { z[i] = s == 0 ? state.y[i] : Real(state.y[i] + sum_of(a[s], i, s)); });
      if (s > 0 || anywhere(!state.has_f)) {
        system.evaluate(progress.cell, system.time_after(progress.elapsed + T(nodes[s]) * taken), z,
                        k[s]);
      }
      if (s > 0) return;
      LOCKSTEP_IF (state.has_f) {
        ascend(system.all(), [&](int i) { k[0][i] = state.f[i]; });
      }
      begin_step(system, progress, state.y, k[0]);
      taken = next_step(system, progress);
    });
    progress.evaluations += lockstep::select(state.has_f, stages - 1, +stages);

    const Real allowed = progress.step;
    const Bool<Real> is_accepted = state.controller.judge(
        system, progress, taken, state.y, z, [&](int i) { return sum_of(of_error, i, stages); },
        T(0.25));
    state.has_f = true;
    ascend(system.all(), [&](int i) {
      state.f[i] = lockstep::select(is_accepted, k[stages - 1][i], k[0][i]);
      if (system.has_bounds) state.has_f &= !is_accepted || state.y[i] == z[i];
    });

    if constexpr (HandsOver) {
      const Real stiffness = stiffness_of(
          system, state.y, [&](int i) -> Real { return taken * (k[6][i] - k[5][i]); },
          [&](int i) -> Real { return sum_of(a[6], i, 6) - sum_of(a[5], i, 5); });
      // The method is stable up to 3.3. At a tight tolerance, a stiff cell loses its order and
      // stays below that, but far above what the error would allow a mode that is not at rest.
      const Real square = stiffness * stiffness;
      const auto is_suspect =
          stiffness > T(0.7) && square * square * stiffness > T(1e6) * system.relative();
      state.suspect_steps = lockstep::select(is_suspect, state.suspect_steps + 1, 0);
      // A few more of its steps cost less than one Jacobian.
      constexpr T few_steps = 2 + T(most) / 4;
      const Real left = time_left(system, progress);
      const auto is_stiff = (stiffness > T(2.5) || state.suspect_steps >= 8) &&
                            left * max(stiffness / T(3.3), T(1)) > few_steps * taken;
      LOCKSTEP_IF (progress.status == running && (is_stiff || !state.controller.was_finite)) {
        progress.status = found_stiff;
        progress.step = max(progress.step, allowed);
      }
    }
    limit_steps(system, progress);
  }

 private:
  /// The step times the largest eigenvalue, from the last two stages, which are at one time. Bad
  /// units can inflate it in the plain norm, and unknowns near zero in that of the tolerances.
  template <class Real, class OfRates, class OfStates>
  LOCKSTEP_FLAT static Real stiffness_of(const System& system, const Real* y,
                                         const OfRates& of_rates, const OfStates& of_states) {
    Real rates[2] = {0, 0};
    Real states[2] = {0, 0};
    ascend(system.all(), [&](int i) {
      const Real weight = 1 / system.tolerance(i, fabs(y[i]));
      const auto add = [&](Real(&norms)[2], const Real& size) {
        norms[0] += size;
        norms[1] += size * weight;
      };
      add(rates, fabs(of_rates(i)));
      add(states, fabs(of_states(i)));
    });
    return lockstep::select(states[0] > 0, min(rates[0] / states[0], rates[1] / states[1]), 0);
  }
};

}  // namespace lockstep::detail::ode
