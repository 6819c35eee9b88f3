#pragma once

// One time step of a chain-branching flame's chemistry in every cell, after Zeldovich and Linan,
// with the Rosenbrock pair of Shampine and Reichelt (1997). Times are in time steps of the flow.

#include <cstdint>
#include <numbers>

#include <lockstep/flow/statements.hpp>

namespace lockstep::perf::flame {

inline constexpr int unknowns = 4;
inline constexpr double relative_tolerance = 3e-3;
inline constexpr double absolute_tolerance = 1e-5;

template <class Real>
struct Mixture {
  Real y[unknowns];  ///< fuel, radical, intermediate and temperature
};

/// Fuel starts and feeds a chain of radicals, which recombine to an intermediate and burn that.
template <class Real>
class Reactions {
 public:
  KOKKOS_FUNCTION explicit Reactions(const Mixture<Real>& at)
      : fuel_(at.y[0]),
        radical_(at.y[1]),
        intermediate_(at.y[2]),
        coldness_(1 / at.y[3]),
        branching_(2e4 * lockstep::exp(-activation * coldness_)) {}

  [[nodiscard]] KOKKOS_FUNCTION Mixture<Real> rates() const {
    return changes(branching_ * fuel_ * (radical_ + initiation),
                   recombination * radical_ * radical_, burnout * radical_ * intermediate_);
  }

  /// A column of the Jacobian.
  [[nodiscard]] KOKKOS_FUNCTION Mixture<Real> slopes(int unknown) const {
    const Real chain = branching_ * (radical_ + initiation);
    if (unknown == 0) return changes(chain, 0, 0);
    if (unknown == 1) {
      return changes(branching_ * fuel_, 2 * recombination * radical_, burnout * intermediate_);
    }
    if (unknown == 2) return changes(0, 0, burnout * radical_);
    return changes(chain * fuel_ * activation * coldness_ * coldness_, 0, 0);
  }

 private:
  static constexpr double activation = 24;
  static constexpr double initiation = 1e-6;
  static constexpr double recombination = 40;
  static constexpr double burnout = 100;

  KOKKOS_FUNCTION static Mixture<Real> changes(Real branched, Real recombined, Real burnt) {
    return {{-branched, branched - recombined, recombined - burnt, 2 * recombined + 3 * burnt}};
  }

  Real fuel_, radical_, intermediate_, coldness_, branching_;
};

/// The factors of I - shift J.
template <class Real>
class ShiftedJacobianLu {
 public:
  KOKKOS_FUNCTION ShiftedJacobianLu(const Reactions<Real>& reactions, Real shift) {
    LOCKSTEP_UNROLL
    for (int j = 0; j < unknowns; ++j) {
      const Mixture<Real> column = reactions.slopes(j);
      LOCKSTEP_UNROLL
      for (int i = 0; i < unknowns; ++i) lu_[i][j] = (i == j ? 1 : 0) - shift * column.y[i];
    }
    LOCKSTEP_UNROLL
    for (int k = 0; k < unknowns; ++k) {
      lu_[k][k] = 1 / lu_[k][k];
      LOCKSTEP_UNROLL
      for (int i = k + 1; i < unknowns; ++i) {
        lu_[i][k] *= lu_[k][k];
        LOCKSTEP_UNROLL
        for (int j = k + 1; j < unknowns; ++j) lu_[i][j] -= lu_[i][k] * lu_[k][j];
      }
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Mixture<Real> solve(Mixture<Real> b) const {
    LOCKSTEP_UNROLL
    for (int i = 1; i < unknowns; ++i) {
      LOCKSTEP_UNROLL
      for (int j = 0; j < i; ++j) b.y[i] -= lu_[i][j] * b.y[j];
    }
    LOCKSTEP_UNROLL
    for (int i = unknowns - 1; i >= 0; --i) {
      LOCKSTEP_UNROLL
      for (int j = i + 1; j < unknowns; ++j) b.y[i] -= lu_[i][j] * b.y[j];
      b.y[i] *= lu_[i][i];
    }
    return b;
  }

 private:
  Real lu_[unknowns][unknowns];
};

template <class Real>
struct Cell {
  Mixture<Real> mixture;
  Real time_left, step;
};

/// The arrays hold one unknown after another.
struct Chemistry {
  const double* before;
  double* after;
  std::int64_t cells;

  [[nodiscard]] KOKKOS_FUNCTION Cell<double> start(std::int64_t i) const {
    return {{{before[i], before[cells + i], before[2 * cells + i], before[3 * cells + i]}}, 1, 1};
  }

  /// One attempt.
  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Cell<Real>& cell) const {
    using lockstep::abs, lockstep::max, lockstep::min;
    const auto each = [](const auto& value) {
      return Mixture<Real>{{value(0), value(1), value(2), value(3)}};
    };
    const Real h = min(cell.step, cell.time_left);
    const auto& y = cell.mixture.y;
    const Reactions<Real> reactions(cell.mixture);
    const ShiftedJacobianLu<Real> w(reactions, h * (1 - std::numbers::sqrt2 / 2));

    const auto f0 = reactions.rates();
    const auto k1 = w.solve(f0);
    const auto f1 = Reactions<Real>(each([&](int n) { return y[n] + 0.5 * h * k1.y[n]; })).rates();
    const auto rest = w.solve(each([&](int n) { return f1.y[n] - k1.y[n]; }));
    const auto k2 = each([&](int n) { return k1.y[n] + rest.y[n]; });
    const auto next = each([&](int n) { return y[n] + h * k2.y[n]; });
    const auto f2 = Reactions<Real>(next).rates();
    const auto k3 = w.solve(each([&](int n) {
      return f2.y[n] - (6 + std::numbers::sqrt2) * (k2.y[n] - f1.y[n]) - 2 * (k1.y[n] - f0.y[n]);
    }));

    const auto errors = each([&](int n) {
      return abs(k1.y[n] - 2 * k2.y[n] + k3.y[n]) /
             (absolute_tolerance + relative_tolerance * abs(y[n]));
    });
    const Real error = h * (1.0 / 6) * (errors.y[0] + errors.y[1] + errors.y[2] + errors.y[3]);
    LOCKSTEP_IF (error <= 1) {
      cell.mixture = next;
      cell.time_left -= h;
    }
    // A square root is near enough to the cube root that the order asks for, and cheaper.
    cell.step = h * lockstep::fmin(lockstep::fmax(0.8 / lockstep::sqrt(error + 1e-4), 0.2), 4);
    return cell.time_left <= 0;
  }

  KOKKOS_FUNCTION void finish(std::int64_t i, const Cell<double>& cell) const {
    LOCKSTEP_UNROLL
    for (int n = 0; n < unknowns; ++n) after[n * cells + i] = cell.mixture.y[n];
  }
};

/// A wrinkled front that crosses the box along its rows, with burnt gas behind it.
struct Front {
  static constexpr double speed = 0.25;     ///< in cells for each time step
  static constexpr double thickness = 1.0;  ///< in cells

  double* unknowns;
  int side;
  double time;
  bool is_even;  ///< then every cell is one at the back of the front

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    constexpr double turn = 2 * std::numbers::pi;
    const std::int64_t cells = std::int64_t{side} * side * side;
    const std::int64_t row = i / side;
    const std::int64_t plane = row / side;
    const double y = turn * static_cast<double>(row % side) / side;
    const double z = turn * static_cast<double>(plane) / side;
    const double wrinkle = 0.06 * std::sin(2 * y + std::cos(z)) + 0.04 * std::sin(3 * z - y);
    const double travelled = 0.2 + std::fmod(speed * time / side, 0.6);
    const double ahead = static_cast<double>(i % side) - side * (travelled + wrinkle);
    const double burnt = is_even ? 0.98 : 1 / (1 + std::exp(2 * ahead / thickness));
    unknowns[i] = 1 - burnt;
    unknowns[cells + i] = 0.1 * burnt * (1 - burnt);
    unknowns[2 * cells + i] = 0.2 * burnt * (1 - burnt);
    unknowns[3 * cells + i] = 1 + 5 * burnt;
  }
};

}  // namespace lockstep::perf::flame
