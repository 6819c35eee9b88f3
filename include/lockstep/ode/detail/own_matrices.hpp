#pragma once

// The linear algebra of the implicit methods: systems with shift I - J. A singular one gives a
// solution that is not finite, and so a shorter step.

#include <lockstep/ode/detail/derivatives.hpp>
#include <lockstep/small/detail/lu.hpp>

namespace lockstep::detail::ode {

/// Leaves L, the reciprocal of D, and U, where L and U have unit diagonals. Solves then need no
/// division. `a` may hold the Jacobian.
template <class Workers, class Real, class A, class Pivots>
LOCKSTEP_FLAT void factor_shifted(const Workers& workers, const Real* jacobian, const Real& shift,
                                  const A& a, const Pivots& pivots) {
  small::each_entry(workers, a, [&](int i, int j) {
    const Real& entry = jacobian[i * a.cols + j];
    a(i, j) = i == j ? shift - entry : -entry;
  });
  workers.sync();
  small::getrf(workers, a, pivots);
  workers.each(a.down(), [&](int i) {
    const Real reciprocal = 1 / a(i, i);
    a(i, i) = reciprocal;
    small::assign(a.across().from(i + 1), a.row(i), [&](int j) { return a(i, j) * reciprocal; });
  });
  workers.sync();
}

template <int RowsTogether, class A, class Pivots, class Real>
LOCKSTEP_FLAT void solve_shifted(const A& a, const Pivots& pivots, Real* side) {
  constexpr small::Alone alone;
  const small::Operand<Real, false, A::most_rows, 1, int> b{side, a.rows, 1, 1, 0};
  small::apply_pivots(alone, pivots, false, b);
  small::solve_lower<RowsTogether>(alone, a, {.has_unit_diagonal = true}, b);
  small::assign(a.down(), b, [&](int i) { return b(i) * a(i, i); });
  small::solve_upper<RowsTogether>(alone, a, {.has_unit_diagonal = true}, b);
}

/// Each thread or lane has its matrices in local arrays, and works on them alone.
template <int N>
struct OwnMatrices {
  template <class Real, bool KeepsJacobian>
  struct Stored {
    Real factors[N * N];
    Real jacobian[KeepsJacobian ? N * N : 1];
    small::Position<Real> pivots[N];
  };

  LOCKSTEP_INLINE static constexpr bool is_busy() { return true; }

  template <class System, class Real, bool KeepsJacobian, class Condition>
  LOCKSTEP_FLAT static void prepare(const System& system, Stored<Real, KeepsJacobian>& stored,
                                    const StepStart<Real>& at, const Real& shift,
                                    const Condition& needs_jacobian,
                                    const Condition& needs_factors) {
    Real* const jacobian = KeepsJacobian ? stored.jacobian : stored.factors;
    LOCKSTEP_IF (needs_jacobian) differentiate(small::Alone{}, system, at, jacobian);
    LOCKSTEP_IF (needs_factors) {
      factor_shifted(small::Alone{}, jacobian, shift, square(system, stored.factors),
                     vector(system, stored.pivots));
    }
  }

  template <class System, class Real, bool KeepsJacobian>
  LOCKSTEP_FLAT static void solve(const System& system, Stored<Real, KeepsJacobian>& stored,
                                  Real* side) {
    solve_shifted<0>(square(system, stored.factors), vector(system, stored.pivots), side);
  }

 private:
  static constexpr int unrolled = N <= small::most_unrolled ? N : 0;

  template <class System, class Real>
  LOCKSTEP_INLINE static small::Operand<Real, true, System::is_fixed ? unrolled : 0,
                                        System::is_fixed ? unrolled : 0, int>
  square(const System& system, Real* entries) {
    return {entries, system.size(), system.size(), system.size(), 1};
  }
  template <class System, class Number>
  LOCKSTEP_INLINE static small::Operand<Number, false, System::is_fixed ? unrolled : 0, 1, int>
  vector(const System& system, Number* entries) {
    return {entries, system.size(), 1, 1, 0};
  }
};

}  // namespace lockstep::detail::ode
