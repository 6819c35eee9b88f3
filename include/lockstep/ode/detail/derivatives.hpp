#pragma once

// The derivatives of the right-hand side: the user's own, by dual numbers, or by differences.

#include <lockstep/ode/detail/system.hpp>

namespace lockstep::detail::ode {

/// Where derivatives are wanted, and for what size of step.
template <class Real>
struct StepStart {
  Like<Real, Index> cell;
  Real t;
  const Real* y;
  Real step;
};

/// Calls store(i, j, derivative) for all entries, K columns at a time.
template <int K, class Workers, class System, class Real, class Store>
LOCKSTEP_FLAT void jacobian_by_duals(const Workers& workers, const System& system,
                                     const StepStart<Real>& at, const Store& store) {
  using Number = Dual<Real, K>;
  const auto pass = [&](int number) {
    const int first = number * K;
    Number y[System::most];
    Number f[System::most];
    ascend(system.all(), [&](int i) {
      y[i] = Number::of(at.y[i], [&](int k) { return Real(i == first + k ? 1 : 0); });
    });
    system.evaluate(at.cell, Number(at.t), y, f);
    ascend(system.all(), [&](int i) {
      ascend(small::Span<K>{0, system.size() - first},
             [&](int k) { store(i, first + k, f[i].slopes[k]); });
    });
  };
  if constexpr (K >= System::most) workers.once([&] { pass(0); });
  if constexpr (K < System::most) {
    workers.each(small::Span<0>{0, opaque((system.size() + K - 1) / K)}, pass);
  }
}

/// An increment is large enough that rounding in the rates is small beside the tolerance.
template <class Workers, class System, class T, class Store>
LOCKSTEP_FLAT void jacobian_by_differences(const Workers& workers, const System& system,
                                           const StepStart<T>& at, const Store& store) {
  const T root_of_epsilon = sqrt(small::epsilon<T>);
  T f[System::most];
  system.evaluate(at.cell, at.t, at.y, f);
  const T speed = small::greatest_size<T>(
      system.all(), [&](int i) { return f[i] / system.tolerance(i, fabs(at.y[i])); });
  const T share = clamp(1000 * small::epsilon<T> * static_cast<T>(system.size()) * at.step * speed,
                        root_of_epsilon, T(1));
  workers.each(small::Span<0>{0, system.size()}, [&](int j) {
    const T size = fabs(at.y[j]);
    const T moved = at.y[j] + max(root_of_epsilon * size, share * system.tolerance(j, size));
    T y[System::most];
    T other[System::most];
    ascend(system.all(), [&](int i) { y[i] = i == j ? moved : at.y[i]; });
    system.evaluate(at.cell, at.t, y, other);
    ascend(system.all(), [&](int i) { store(i, j, (other[i] - f[i]) / (moved - at.y[j])); });
  });
}

/// More directions share more of the work on the values, until they no longer fit in registers.
template <class Workers, class System, class Real>
inline constexpr int directions_for = [] {
  constexpr int n = System::most;
  if (!Workers::is_alone) return n <= 32 ? 1 : 2;
  constexpr int widest = LOCKSTEP_GPU_PASS ? 6 : 16;
  constexpr int passes = (n + widest - 1) / widest;
  constexpr int even = (n + passes - 1) / passes;
  return LOCKSTEP_GPU_PASS || is_lanes<Real> || even < 3 ? even
                                                         : (even + 3) / 4 * 4;  // whole vectors
}();

/// Fills `jacobian`, whose rows follow each other. It does not synchronise.
template <class Workers, class System, class Real>
LOCKSTEP_FLAT void differentiate(const Workers& workers, const System& system,
                                 const StepStart<Real>& at, Real* jacobian) {
  const auto store = [&](int i, int j, const Real& entry) {
    jacobian[i * system.size() + j] = entry;
  };
  if constexpr (System::has_jacobian) {
    workers.once([&] {
      ascend(system.all(), [&](int i) { ascend(system.all(), [&](int j) { store(i, j, 0); }); });
      system.rates.jacobian(at.cell, at.t, at.y, jacobian);
    });
  } else if constexpr (System::takes_duals) {
    jacobian_by_duals<directions_for<Workers, System, Real>>(workers, system, at, store);
  } else {
    jacobian_by_differences(workers, system, at, store);
  }
}

/// `f` holds the rates at that point.
template <class System, class Real>
LOCKSTEP_FLAT void differentiate_in_time(const System& system, const StepStart<Real>& at,
                                         [[maybe_unused]] const Real* f, Real* drift) {
  if constexpr (System::takes_duals) {
    using Number = Dual<Real, 1>;
    Number y[System::most];
    Number rates[System::most];
    ascend(system.all(), [&](int i) { y[i] = at.y[i]; });
    system.evaluate(at.cell, Number::of(at.t, [](int) { return Real(1); }), y, rates);
    ascend(system.all(), [&](int i) { drift[i] = rates[i].slopes[0]; });
  } else {
    const Real later =
        at.t + system.direction() * sqrt(small::epsilon<Real> * at.step * max(fabs(at.t), at.step));
    system.evaluate(at.cell, later, at.y, drift);
    ascend(system.all(),
           [&](int i) { drift[i] = later != at.t ? (drift[i] - f[i]) / (later - at.t) : 0; });
  }
}

}  // namespace lockstep::detail::ode
