#pragma once

// What the explicit and the Rosenbrock method share: their stages, and the control of their steps.

#include <lockstep/ode/detail/progress.hpp>

namespace lockstep::detail::ode {

/// For an error estimate of order 5.
template <class Real>
struct Controller {
  Real last_step;   ///< the last accepted one, or 0
  Real last_scale;  ///< the fifth root of its error
  Bool<Real> was_rejected;
  Bool<Real> was_finite;

  /// Moves y to `result` if the error, which estimate(i) gives, is within `share` of the tolerance.
  /// Returns whether it did.
  template <class System, class Estimate, class T = typename System::T>
  LOCKSTEP_FLAT Bool<Real> judge(const System& system, Progress<Real>& progress, const Real& taken,
                                 Real* y, const Real* result, const Estimate& estimate, T share) {
    const Real square = system.mean_square([&](int i) -> Real {
      const Real size = fabs(result[i]);
      const Real error = max(fabs(estimate(i)), system.shortfall(i, result[i]));
      const Real or_nan = error + 0 * size;  // if the result has overflowed
      return or_nan / system.tolerance(i, max(fabs(y[i]), size));
    }) / (share * share);
    was_finite = is_finite(square);
    const Bool<Real> is_accepted =
        (square <= 1 || (was_finite && is_forced(progress, taken))) && progress.status == running;
    const Real scale = rough_power(square, Real(0.1));
    Real factor = T(0.9) / scale;
    LOCKSTEP_IF (is_accepted) {
      // Gustafsson's prediction, without which every other step of an ignition would be rejected.
      const Real trend = taken * last_scale / (last_step * scale);
      factor = lockstep::select(last_step > 0 && trend < 1, factor * trend, factor);
      factor = clamp(factor, T(0.2), lockstep::select(was_rejected, T(1), T(8)));
      progress.step =
          lockstep::select(factor >= 1, max(progress.step, taken * factor), taken * factor);
      last_step = taken;
      last_scale = max(scale, T(0.4));
      const Real doubt = doubt_of(progress, taken);
      ascend(system.all(), [&](int i) {
        const Real before = y[i];
        y[i] = result[i];
        if (!system.has_bounds) return;
        const Real noise = doubt * fabs(estimate(i));
        y[i] = lockstep::select(system.is_cut_off(i, y[i], y[i] - before, noise), 0, y[i]);
      });
      count_accepted(system, progress, taken);
    } else {
      progress.step = taken * lockstep::select(factor > T(0.1), factor, T(0.1));
      count_rejected(progress, taken, was_finite);
    }
    was_rejected = !is_accepted;
    return is_accepted;
  }
};

/// Calls stage(s) for each. A loop keeps one copy of the right-hand side, and unrolling keeps the
/// smallest systems in registers.
template <class System, int Stages, class Stage>
LOCKSTEP_FLAT void each_stage(const Stage& stage) {
  if constexpr (System::most <= 4) {
    ascend(small::Span<Stages>{0, Stages}, stage);
  } else {
    LOCKSTEP_KEEP_LOOP
    for (int s = 0, stages = opaque(Stages); s < stages; ++s) stage(s);
  }
}

/// The sum of weights[j] k[j][i], over the stages before `end`.
template <class System, int Stages, class Real>
LOCKSTEP_FLAT Real weighted_sum(const double (&weights)[Stages],
                                const Real (&k)[Stages][System::most], int i, int end) {
  Real sum = 0;
  ascend(small::Span<(System::most <= 4 ? Stages : 0)>{0, end}, [&](int j) {
    overwrite(sum, j == 0 ? Real(static_cast<typename System::T>(weights[j]) * k[j][i])
                          : add_product(sum, Real(weights[j]), k[j][i]));
  });
  return sum;
}

}  // namespace lockstep::detail::ode
