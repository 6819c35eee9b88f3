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

}  // namespace lockstep::detail::ode
