#pragma once

// The user's right-hand side and options, as the methods see them. Their time counts up from 0,
// in either direction, so a large t0 costs the steps no digits.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/statements.hpp>
#include <lockstep/ode/detail/dual_math.hpp>
#include <lockstep/ode/options.hpp>
#include <lockstep/small/detail/steps.hpp>

namespace lockstep::detail::ode {

using small::anywhere;
using small::ascend;
using small::descend;
using small::is_finite;

template <class Real>
using Int = Like<Real, int>;
template <class Real>
using Bool = Like<Real, bool>;

/// Hides a count from the compiler, which would otherwise unroll long code and take minutes.
LOCKSTEP_INLINE int opaque(int count) {
#if !LOCKSTEP_GPU_PASS || defined(__CUDA_ARCH__)
  asm("" : "+r"(count));
#endif
  return count;
}

/// Lanes do not fuse unasked, as their bits must not depend on the compiler's choices.
template <class Real>
LOCKSTEP_FLAT Real add_product(const Real& sum, const Real& a, const Real& b) {
  if constexpr (is_lanes<Real> && math::machine_fuses) return math::fused(a, b, sum);
  if constexpr (!is_lanes<Real> || !math::machine_fuses) return sum + a * b;
}

/// Stands for an argument that only a template can take.
struct AnyType {};

template <class Rates, class Cell, class Real>
concept Takes = requires(const Rates& rates, Cell cell, Real t, const Real* y, Real* out) {
  rates(cell, t, y, out);
};
template <class Rates, class Cell, class Real>
concept GivesJacobian = requires(const Rates& rates, Cell cell, Real t, const Real* y, Real* out) {
  rates.jacobian(cell, t, y, out);
};

/// The most unknowns, if the functor or else the type of their View tells, and otherwise 0.
template <class Rates, int OfView = 0>
inline constexpr int most_unknowns_of = [] {
  if constexpr (requires { Rates::unknowns + 0; }) {
    return int{Rates::unknowns};
  } else if constexpr (requires { Rates::most_unknowns + 0; }) {
    return int{Rates::most_unknowns};
  } else {
    return OfView;
  }
}();

/// Past this, the cells that run side by side take turns at their matrices.
inline constexpr int most_with_own_matrices = 16;

template <class AnyRates, class Number, int N>
struct System {
  using Rates = AnyRates;
  using T = Number;
  static constexpr int most = N;
  static constexpr bool is_fixed =
      requires { Rates::unknowns + 0; } || !requires { Rates::most_unknowns; };
  static constexpr bool is_small = N <= most_with_own_matrices;
  static constexpr bool is_autonomous = requires { requires Rates::is_autonomous; };
  static constexpr bool has_jacobian = GivesJacobian<Rates, Index, T>;
  static constexpr bool takes_duals = Takes<Rates, Index, AnyType>;
  static constexpr bool takes_lanes =
      Takes<Rates, AnyType, AnyType> &&
      (!has_jacobian || !is_small || GivesJacobian<Rates, AnyType, AnyType>);

  static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>,
                "lockstep::integrate: the unknowns must be float or double");
  static_assert(N > 0,
                "lockstep::integrate: the functor needs a static constexpr int, named unknowns or "
                "most_unknowns");
  static_assert(N <= 256, "lockstep::integrate: a system may have at most 256 unknowns");
  static_assert(Takes<Rates, Index, T>,
                "lockstep::integrate: the functor needs a const operator()(cell, Real t, const "
                "Real* y, Real* dydt)");

  const Rates& rates;
  const OdeOptions<N>& options;
  int given_size;
  double t0;
  double t1;
  bool has_bounds;  ///< whether any unknown is to stay non-negative

  [[nodiscard]] LOCKSTEP_INLINE int size() const {
    return is_fixed && is_small ? N : opaque(given_size);
  }
  [[nodiscard]] LOCKSTEP_INLINE small::Span<is_small ? N : 0> all() const { return {0, size()}; }
  [[nodiscard]] LOCKSTEP_INLINE T direction() const { return t1 < t0 ? -1 : 1; }
  [[nodiscard]] LOCKSTEP_INLINE double length() const { return t1 < t0 ? t0 - t1 : t1 - t0; }

  template <class Double>
  [[nodiscard]] LOCKSTEP_FLAT Like<Double, T> time_after(const Double& elapsed) const {
    return Like<Double, T>(t1 < t0 ? max(t0 - elapsed, t1) : min(t0 + elapsed, t1));
  }

  /// An unknown that must stay non-negative does not fall any further once it is at zero.
  template <class Cell, class Real>
  LOCKSTEP_FLAT void evaluate(const Cell& cell, const Real& t, const Real* y, Real* f) const {
    rates(cell, t, y, f);
    if (!has_bounds) return;
    ascend(all(), [&](int i) {
      if (options.non_negative[i]) {
        f[i] = lockstep::select(y[i] <= 0 && direction() * f[i] < 0, 0, f[i]);
      }
    });
  }

  /// Rounding would swamp a smaller one.
  [[nodiscard]] LOCKSTEP_INLINE T relative() const {
    return max(static_cast<T>(options.relative), 100 * small::epsilon<T>);
  }

  /// The error that unknown i may have at this size.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real tolerance(int i, const Real& size) const {
    return static_cast<T>(options.absolute[i]) + relative() * size;
  }

  template <class Term>
  [[nodiscard]] LOCKSTEP_FLAT auto mean_square(const Term& term) const {
    decltype(term(0)) sum = 0;
    ascend(all(), [&](int i) {
      const auto own = term(i);
      sum += own * own;
    });
    return sum * (T(1) / static_cast<T>(size()));
  }

  /// Whether an iteration has left a large residual as it was. The Jacobian is then far stiffer
  /// than the rates have become, and it makes both the change and the error estimate look small.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Bool<Real> stagnates(int i, const Real& y, const Real& residual,
                                                   const Real& last_residual) const {
    return fabs(residual - last_residual) < T(0.03) * fabs(residual) &&
           fabs(residual) > tolerance(i, fabs(y));
  }

  /// Where to iterate next. A change that rounding swallows would look like stagnation.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real nudged(int i, const Real& y, const Real& residual) const {
    const Real size = fabs(y);
    return lockstep::select(fabs(residual) > tolerance(i, size),
                            y + copysign(2 * small::epsilon<T> * size, residual), y);
  }

  /// Whether unknown i must be set to zero: it may not be negative, but is, or has fallen below
  /// `noise`.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Bool<Real> is_cut_off(int i, const Real& y, const Real& change,
                                                    const Real& noise) const {
    return (has_bounds && options.non_negative[i]) && (y < 0 || (y < noise && change < 0));
  }

  /// How far below zero unknown i has gone, if it may not.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real shortfall(int i, const Real& y) const {
    return has_bounds && options.non_negative[i] ? Real(max(-y, T(0))) : Real(0);
  }
};

template <int N>
LOCKSTEP_INLINE bool has_bounds(const OdeOptions<N>& options, int size) {
  bool any = false;
  for (int i = 0; i < size; ++i) any |= options.non_negative[i];
  return any;
}

}  // namespace lockstep::detail::ode
