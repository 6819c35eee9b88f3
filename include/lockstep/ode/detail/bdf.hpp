#pragma once

// Backward differentiation formulas of orders 1 to 5, on differences at one spacing, as in Shampine
// and Reichelt (1997). Each call of step() is one Newton iteration, so cells that run side by side
// all evaluate their rates in it, however far they are in their time steps.

#include <lockstep/ode/detail/derivatives.hpp>
#include <lockstep/ode/detail/progress.hpp>

namespace lockstep::detail::ode {

template <class Real>
struct Newton {
  Int<Real> iterations;    ///< so far in this step
  Int<Real> jacobian_age;  ///< in steps
  Bool<Real> has_jacobian;
  Real factored_shift;
  Real last_change;
  Real rate;               ///< of convergence
  Bool<Real> is_doubtful;  ///< whether the last change may say nothing of the error
};

template <class System, class Matrices>
struct Bdf {
  using T = typename System::T;
  static constexpr int most = System::most;
  static constexpr int most_order = 5;
  static constexpr bool keeps_jacobian = true;

  template <class Real>
  struct State {
    Progress<Real> progress;
    Real y[most];
    Real differences[most_order][most];  ///< from the first; zero past the order
    Real correction[most];               ///< to the prediction of this step
    Real last_correction[most];
    Real residual[most];  ///< of the last iteration, over the shift
    Real spacing;
    Int<Real> order;  ///< 0 at the start
    Int<Real> equal_steps;
    Newton<Real> newton;
    typename Matrices::template Stored<Real, keeps_jacobian> stored;
  };

  template <class Real>
  LOCKSTEP_FLAT static void step(const System& system, const Matrices& matrices,
                                 State<Real>& state) {
    Progress<Real>& progress = state.progress;
    Real z[most];
    Real f[most];
    ascend(system.all(), [&](int i) {
      Real increment = state.correction[i];
      descend(orders(), [&](int j) { increment += state.differences[j][i]; });
      z[i] = state.y[i] + increment;
      z[i] = lockstep::select(state.newton.iterations > 0,
                              system.nudged(i, z[i], state.residual[i]), z[i]);
    });
    const Real t = system.time_after(progress.elapsed + state.spacing);
    if (matrices.is_busy()) system.evaluate(progress.cell, t, z, f);
    ++progress.evaluations;

    const Bool<Real> starts = state.order == 0;
    LOCKSTEP_IF (starts) start(system, state, f);
    const Real change = iterate(system, matrices, state, !starts, z, f);
    LOCKSTEP_IF (!starts) conclude(system, state, change, z);
  }

 private:
  /// Errors add up over the steps, so each may have only a share of the tolerance. A tighter
  /// tolerance makes more of them.
  LOCKSTEP_INLINE static T share_for(const System& system) {
    const T relative = system.relative();
    return max(T(0.1) * sqrt(sqrt(min(T(1e6) * relative, T(1)))),
               10 * small::epsilon<T> / relative);
  }

  LOCKSTEP_INLINE static small::Span<most_order> orders() { return {0, most_order}; }

  /// 1 + 1/2 + ... + 1/order
  LOCKSTEP_INLINE static constexpr T harmonic(int order) {
    constexpr double sums[most_order] = {1, 3.0 / 2, 11.0 / 6, 25.0 / 12, 137.0 / 60};
    return static_cast<T>(sums[order - 1]);
  }

  template <class Real, class Entry>
  LOCKSTEP_FLAT static Real norm(const System& system, const State<Real>& state,
                                 const Entry& entry) {
    return sqrt(system.mean_square(
               [&](int i) -> Real { return entry(i) / system.tolerance(i, fabs(state.y[i])); })) /
           share_for(system);
  }

  template <class Real>
  LOCKSTEP_FLAT static void start(const System& system, State<Real>& state, const Real* f) {
    Progress<Real>& progress = state.progress;
    begin_step(system, progress, state.y, f);
    progress.step = min(progress.step, cautious_step(system, state.y, f) / 10);  // for order 1
    state.spacing = next_step(system, progress);
    state.order = 1;
    ascend(system.all(),
           [&](int i) { state.differences[0][i] = system.direction() * state.spacing * f[i]; });
  }

  /// Improves the correction and z, where the rates are `f`. Returns the norm of the change.
  template <class Real>
  LOCKSTEP_FLAT static Real iterate(const System& system, const Matrices& matrices,
                                    State<Real>& state, const Bool<Real>& takes_part, Real* z,
                                    Real* f) {
    constexpr int oldest_jacobian = 50;
    Progress<Real>& progress = state.progress;
    Newton<Real>& newton = state.newton;
    const Real per_step = system.direction() / state.spacing;
    Real shift = 0;
    ascend(orders(), [&](int j) {
      shift = lockstep::select(state.order == j + 1, harmonic(j + 1) * per_step, shift);
    });

    const Bool<Real> is_first = newton.iterations == 0;
    const Bool<Real> needs_jacobian =
        is_first && (!newton.has_jacobian || newton.jacobian_age >= oldest_jacobian);
    const Bool<Real> needs_factors =
        needs_jacobian || (is_first && fabs(newton.factored_shift - shift) > T(0.3) * fabs(shift));
    matrices.prepare(
        system, state.stored,
        StepStart<Real>{progress.cell, system.time_after(progress.elapsed), state.y, state.spacing},
        shift, needs_jacobian, needs_factors);
    LOCKSTEP_IF (needs_jacobian) {
      ++progress.jacobians;
      newton.has_jacobian = true;
      newton.jacobian_age = 0;
    }
    LOCKSTEP_IF (needs_factors) {
      newton.factored_shift = shift;
      newton.rate = 1;
    }

    const Real per_shift = 1 / shift;
    Real residual[most];
    ascend(system.all(), [&](int i) {
      Real history = 0;
      descend(orders(), [&](int j) { history += harmonic(j + 1) * state.differences[j][i]; });
      f[i] -= shift * state.correction[i] + per_step * history;
      residual[i] = f[i] * per_shift;
    });
    matrices.solve(system, state.stored, f);
    // Old factors give the stiff parts the right change, and the others one that is off by the
    // ratio of the shifts. This lies between.
    const Real weight = 2 * newton.factored_shift / (newton.factored_shift + shift);
    ascend(system.all(), [&](int i) {
      f[i] = lockstep::select(takes_part, weight * f[i], 0);
      state.correction[i] += f[i];
      z[i] += f[i];
    });
    const Real change =
        norm(system, state, [&](int i) { return f[i] + 0 * z[i]; });  // NaN if it overflows

    // Only a second iteration can show that the Jacobian was right to damp the change.
    newton.is_doubtful =
        is_first && norm(system, state, [&](int i) { return residual[i]; }) > max(3 * change, T(1));
    ascend(system.all(), [&](int i) {
      newton.is_doubtful |= !is_first && system.stagnates(i, z[i], residual[i], state.residual[i]);
      state.residual[i] = residual[i];
    });
    return change;
  }

  /// Decides whether to iterate on, and otherwise accepts or rejects the step.
  template <class Real>
  LOCKSTEP_FLAT static void conclude(const System& system, State<Real>& state, const Real& change,
                                     const Real* z) {
    constexpr int most_iterations = 4;
    Progress<Real>& progress = state.progress;
    Newton<Real>& newton = state.newton;
    const Bool<Real> is_later = newton.iterations++ > 0;
    const Real ratio = change / newton.last_change;
    newton.rate = lockstep::select(is_later, max(T(0.3) * newton.rate, ratio), newton.rate);
    newton.last_change = change;
    const Real terms = Real(state.order + 1);
    const T of_rounding = 4 * small::epsilon<T> / (share_for(system) * system.relative());
    const Bool<Real> has_converged =
        change * min(newton.rate, T(1)) <= T(0.1) * terms + of_rounding && !newton.is_doubtful;
    const Bool<Real> has_failed =
        !is_finite(change) || newton.iterations == most_iterations || (is_later && ratio > 2);

    LOCKSTEP_IF (has_converged || has_failed) {
      const Real error = norm(system, state, [&](int i) -> Real {
        return max(fabs(state.correction[i]) / terms, system.shortfall(i, z[i]));
      });
      LOCKSTEP_IF ((has_converged && error <= 1) ||
                   (is_finite(change) && is_forced(progress, state.spacing))) {
        accept(system, state, error);
      } else {
        count_rejected(progress, state.spacing, is_finite(change));
        LOCKSTEP_IF (!has_converged && newton.jacobian_age > 0) {
          newton.has_jacobian = false;
        } else {
          const Real factor = lockstep::select(has_converged, growth(error, terms), T(0.25));
          const Real least = lockstep::select(progress.steps == 0, T(0.001), T(0.1));
          progress.step = state.spacing * clamp(factor, least, T(0.9));
          // The differences of higher order are of no use beside a jump in the rates.
          LOCKSTEP_IF (factor < least || progress.step <= least_step(progress)) {
            drop_to_first_order(system, state);
          }
        }
      }
      newton.iterations = 0;
      ascend(system.all(), [&](int i) { state.correction[i] = 0; });
      limit_steps(system, progress);
      const Real spacing = next_step(system, progress);
      LOCKSTEP_IF (progress.status == running && spacing != state.spacing) {
        respace(system, state, spacing);
      }
    }
  }

  /// The factor on the step that would bring an error of this order well within the tolerance.
  template <class Real>
  LOCKSTEP_FLAT static Real growth(const Real& error, const Real& order) {
    return rough_power<Real>(3 * error, -1 / order);
  }

  /// Brings the differences up to date, and chooses the next order and step.
  template <class Real>
  LOCKSTEP_FLAT static void accept(const System& system, State<Real>& state, const Real& error) {
    Progress<Real>& progress = state.progress;
    const Real doubt = doubt_of(progress, state.spacing);
    count_accepted(system, progress, state.spacing);
    ++state.newton.jacobian_age;
    const Real order = Real(state.order);
    ascend(system.all(), [&](int i) {
      Real sum = state.correction[i];
      descend(orders(), [&](int j) {
        sum += state.differences[j][i];
        state.differences[j][i] = lockstep::select(order > j, sum, 0);
      });
      state.y[i] += sum;
    });
    if (system.has_bounds) cut_at_zero(system, state, doubt);

    Real factor = growth(error, order + 1);
    LOCKSTEP_IF (++state.equal_steps > state.order) {
      factor = change_order(system, state, factor);
    } else {
      // Formulas for equal steps are only stable if changes are rare.
      factor = lockstep::select(factor > 3 || factor < T(0.9), factor, 1);
    }
    LOCKSTEP_IF (factor > T(1.3) || factor < T(0.9)) {
      progress.step = state.spacing * min(factor, T(10));
    }
    ascend(system.all(), [&](int i) { state.last_correction[i] = state.correction[i]; });
  }

  /// Goes to a neighbouring order if that allows more growth than `factor`. Returns the greatest.
  template <class Real>
  LOCKSTEP_FLAT static Real change_order(const System& system, State<Real>& state,
                                         const Real& factor) {
    const Real order = Real(state.order);
    const Real below = norm(system, state, [&](int i) {
      Real highest = 0;
      ascend(orders(), [&](int j) {
        highest = lockstep::select(order == j + 1, state.differences[j][i], highest);
      });
      return highest;
    });
    const Real above =
        norm(system, state, [&](int i) { return state.correction[i] - state.last_correction[i]; });
    const Real if_lower = lockstep::select(order > 1, growth(below / order, order), 0);
    const Real if_higher =
        lockstep::select(order < +most_order, growth(T(1.5) * above / (order + 2), order + 2), 0);
    const Real best = max(factor, max(if_lower, if_higher));
    LOCKSTEP_IF (best > factor && (best > T(1.3) || factor < T(0.9))) {
      const Bool<Real> rises = if_higher > if_lower;
      const Real place = lockstep::select(rises, order, order - 1);
      ascend(system.all(), [&](int i) {
        const Real entry = lockstep::select(rises, state.correction[i], 0);
        ascend(orders(), [&](int j) {
          state.differences[j][i] = lockstep::select(place == j, entry, state.differences[j][i]);
        });
      });
      state.order += lockstep::select(rises, 1, -1);
      state.equal_steps = 0;
    }
    return best;
  }

  template <class Real>
  LOCKSTEP_FLAT static void drop_to_first_order(const System& system, State<Real>& state) {
    state.order = 1;
    ascend(system.all(),
           [&](int i) { ascend(orders().from(1), [&](int j) { state.differences[j][i] = 0; }); });
  }

  template <class Real>
  LOCKSTEP_FLAT static void cut_at_zero(const System& system, State<Real>& state,
                                        const Real& doubt) {
    ascend(system.all(), [&](int i) {
      LOCKSTEP_IF (system.is_cut_off(i, state.y[i], state.differences[0][i],
                                     doubt * fabs(state.correction[i]))) {
        state.y[i] = 0;
        ascend(orders(), [&](int j) { state.differences[j][i] = 0; });
      }
    });
  }

  /// Takes the differences of the same polynomial at another spacing.
  template <class Real>
  LOCKSTEP_FLAT static void respace(const System& system, State<Real>& state, const Real& spacing) {
    // weights[l][m] is first what difference m adds to the value l + 1 new steps back, and then
    // what it adds to the new difference l.
    const Real ratio = spacing / state.spacing;
    Real weights[most_order][most_order];
    ascend(orders(), [&](int l) {
      Real product = 1;
      ascend(orders(), [&](int m) {
        product *= (T(m) - T(l + 1) * ratio) * (T(1) / T(m + 1));
        weights[l][m] = product;
      });
    });
    ascend(orders(), [&](int pass) {
      descend(orders().from(pass), [&](int l) {
        ascend(orders(), [&](int m) {
          weights[l][m] = l > 0 ? Real(weights[l - 1][m] - weights[l][m]) : Real(-weights[0][m]);
        });
      });
    });
    ascend(system.all(), [&](int i) {
      ascend(orders(), [&](int l) {
        Real sum = 0;
        descend(orders().from(l), [&](int m) { sum += weights[l][m] * state.differences[m][i]; });
        state.differences[l][i] = sum;
      });
    });
    state.spacing = spacing;
    state.equal_steps = 0;
  }
};

}  // namespace lockstep::detail::ode
