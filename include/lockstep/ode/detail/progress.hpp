#pragma once

// What all methods keep of a cell, and how they choose and count its steps.

#include <lockstep/ode/detail/system.hpp>
#include <lockstep/ode/record.hpp>

namespace lockstep::detail::ode {

// Besides the values of OdeStatus.
inline constexpr int running = -1;
inline constexpr int found_stiff = -2;

template <class Real>
struct Progress {
  Like<Real, Index> cell;
  Like<Real, double> elapsed;  ///< a float would drift over many steps
  Real step;                   ///< that the error allows; the one that is taken may be cut short
  Int<Real> status;
  Int<Real> steps;
  Int<Real> rejections;
  Int<Real> evaluations;
  Int<Real> jacobians;
  Int<Real> forced_steps;  ///< since the last one of a usual size
};

template <class Real, class Condition>
LOCKSTEP_FLAT void stop_where(const Condition& condition, Progress<Real>& progress,
                              const Int<Real>& status) {
  progress.status =
      lockstep::select(progress.status == running && condition, status, progress.status);
}

template <class Real, class Condition>
LOCKSTEP_FLAT void stop_where(const Condition& condition, Progress<Real>& progress,
                              OdeStatus status) {
  stop_where(condition, progress, Int<Real>(static_cast<int>(status)));
}

template <class System, class Real>
LOCKSTEP_FLAT Real time_left(const System& system, const Progress<Real>& progress) {
  return Real(system.length() - progress.elapsed);
}

/// The shortest that the time resolves.
template <class Real>
LOCKSTEP_FLAT Real least_step(const Progress<Real>& progress) {
  return Real(4 * small::epsilon<double> * progress.elapsed) +
         small::smallest_normal<Real> / small::epsilon<Real>;
}

/// The size of the next step. It stretches a little, rather than leave a sliver before the end.
template <class System, class Real>
LOCKSTEP_FLAT Real next_step(const System& system, const Progress<Real>& progress) {
  using T = typename System::T;
  const Real left = time_left(system, progress);
  const Real step = max(progress.step, least_step(progress));
  return min(lockstep::select(T(1.05) * step >= left, left, step),
             static_cast<T>(system.options.longest_step));
}

/// A jump in the rates can be located no better than the time resolves. A few steps of that size
/// therefore pass whatever their error. At a pole, more would be needed.
template <class Real>
LOCKSTEP_FLAT Bool<Real> is_forced(const Progress<Real>& progress, const Real& taken) {
  return taken <= least_step(progress) && progress.forced_steps < 8;
}

/// After a forced step, an unknown within so many times its error of zero has reached it.
template <class Real>
LOCKSTEP_FLAT Real doubt_of(const Progress<Real>& progress, const Real& taken) {
  return lockstep::select(is_forced(progress, taken), Real(1000), 0);
}

/// A step in which the rates `f` would change the state by a hundredth.
template <class System, class Real>
LOCKSTEP_FLAT Real cautious_step(const System& system, const Real* y, const Real* f) {
  using T = typename System::T;
  Real size = 1;
  Real speed = 0;
  ascend(system.all(), [&](int i) {
    const Real weight = 1 / system.tolerance(i, fabs(y[i]));
    size = max(size, fabs(y[i]) * weight);
    speed = max(speed, fabs(f[i]) * weight);
  });
  constexpr T least = small::smallest_normal<T> / small::epsilon<T>;
  return max(T(0.01) * size / max(speed, least), least);
}

/// For the rates at an accepted state. It stops a cell that no step can help, and chooses the
/// first.
template <class System, class Real>
LOCKSTEP_FLAT void begin_step(const System& system, Progress<Real>& progress, const Real* y,
                              const Real* f) {
  Bool<Real> is_usable = true;
  ascend(system.all(), [&](int i) { is_usable &= is_finite(y[i]) && is_finite(f[i]); });
  stop_where(!is_usable, progress, OdeStatus::not_finite);
  LOCKSTEP_IF (progress.step == 0) {
    progress.step = min(cautious_step(system, y, f), Real(system.length() / 8));
  }
}

template <class System, class Real>
LOCKSTEP_FLAT void count_accepted(const System& system, Progress<Real>& progress,
                                  const Real& taken) {
  const auto is_last = taken >= time_left(system, progress);
  const Real least = least_step(progress);
  progress.forced_steps = lockstep::select(
      taken > 1000 * least, 0, progress.forced_steps + lockstep::select(taken <= least, 1, 0));
  progress.elapsed += taken;
  ++progress.steps;
  stop_where(is_last || progress.elapsed >= system.length(), progress, OdeStatus::success);
}

/// `was_finite` tells whether the step had a result at all.
template <class Real>
LOCKSTEP_FLAT void count_rejected(Progress<Real>& progress, const Real& taken,
                                  const Bool<Real>& was_finite) {
  ++progress.rejections;
  const auto underflows = taken <= least_step(progress);
  stop_where(underflows && !was_finite, progress, OdeStatus::not_finite);
  stop_where(underflows, progress, OdeStatus::step_underflow);
}

template <class System, class Real>
LOCKSTEP_FLAT void limit_steps(const System& system, Progress<Real>& progress) {
  stop_where(progress.steps + progress.rejections >= system.options.most_steps, progress,
             OdeStatus::too_many_steps);
}

/// For the choice of a step, which needs few digits. NaN stays NaN.
template <class Real>
LOCKSTEP_FLAT Real rough_power(const Real& x, const Real& exponent) {
  using Single = Like<Real, float>;
  return exp(Single(exponent) * log(clamp(Single(x), 1e-20F, 1e30F)));
}

/// The step size control of the one-step methods, whose error estimates are both of order 5.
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
      return (error + 0 * size) /
             system.tolerance(i, max(fabs(y[i]), size));  // NaN if it overflows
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
        if (!system.has_bounds) {
          y[i] = result[i];
        } else {
          y[i] = lockstep::select(
              system.is_cut_off(i, result[i], result[i] - y[i], doubt * fabs(estimate(i))), 0,
              result[i]);
        }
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
