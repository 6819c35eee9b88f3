#pragma once

// One cell's system, inside the caller's own kernel or on the host.

#include <cstdint>
#include <type_traits>

#include <lockstep/ode/detail/own_matrices.hpp>
#include <lockstep/ode/detail/stepper.hpp>
#include <lockstep/small/detail/arguments.hpp>

namespace lockstep {

namespace detail::ode {

template <class Rates, class Y>
inline constexpr int most_unknowns_at = most_unknowns_of<Rates, small::FormOf<Y>::rows>;

template <class Rates, class Y>
using ThreadOptionsFor =
    OdeOptions<(most_unknowns_at<Rates, Y> > 0 ? most_unknowns_at<Rates, Y> : 1)>;

template <class System>
LOCKSTEP_FLAT void check_in_thread(const System& system) {
  using T = typename System::T;
  const auto& options = system.options;
  small::require(System::is_fixed ? system.given_size == System::most
                                  : system.given_size >= 1 && system.given_size <= System::most,
                 "lockstep: y must be a vector with an entry for each of the functor's unknowns");
  bool are_valid = options.relative >= 0 && options.relative < 1 && options.most_steps >= 1 &&
                   options.longest_step > 0;
  ascend(system.all(),
         [&](int i) { are_valid &= options.absolute[i] >= small::smallest_normal<T>; });
  small::require(are_valid,
                 "lockstep::integrate_in_thread: relative must be from 0 to below 1, and absolute, "
                 "most_steps and longest_step must be positive");
  small::require(is_finite(system.length()),
                 "lockstep::integrate_in_thread: t0 and t1 must be finite");
}

template <Method How, Phase When, class System, class Y>
LOCKSTEP_FLAT void run_in_thread(const System& system, Index cell, const Y& y, OdeRecord& record) {
  using Matrices = OwnMatrices<System::most>;
  using Stepper = StepperOf<How, When, System, Matrices>;
  if (!takes_part(When, record)) return;
  typename Stepper::template State<typename System::T> state{};
  state.progress = progress_from<typename System::T>(record, cell);
  ascend(system.all(), [&](int i) { state.y[i] = y(i); });
  LOCKSTEP_KEEP_LOOP
  while (state.progress.status == running) Stepper::step(system, Matrices{}, state);
  ascend(system.all(), [&](int i) { y(i) = state.y[i]; });
  record = record_from(system, state.progress, When, record);
}

}  // namespace detail::ode

/// lockstep::integrate for one cell, by the calling thread. y is a local array or a View of rank 1,
/// and `last` is what the cell's last call returned. Check the result's status.
template <detail::ode::Method How, class Rates, class Y>
[[nodiscard]] LOCKSTEP_WHOLE OdeRecord integrate_in_thread(
    detail::ode::MethodIs<How> /*method*/, const Rates& rates, std::int64_t cell, Y&& y, double t0,
    double t1, const detail::ode::ThreadOptionsFor<Rates, Y>& options = {},
    const OdeRecord& last = {}) {
  using namespace detail::ode;
  using System = System<Rates, detail::small::EntryOf<Y>, most_unknowns_at<Rates, Y>>;
  const auto own = detail::small::to_write<0>(detail::small::Alone{}, y);
  System system{rates, options, own.cols == 1 ? own.rows : 0, t0, t1, false};
  check_in_thread(system);
  system.has_bounds = has_bounds(options, system.size());
  if (t1 == t0) return without_steps(last, t1);

  OdeRecord record = last;
  if constexpr (How == Method::automatic) {
    run_in_thread<Method::dormand_prince, Phase::first>(system, cell, own, record);
    run_in_thread<stiff_method_for<System>, Phase::second>(system, cell, own, record);
  } else {
    run_in_thread<How, Phase::only>(system, cell, own, record);
  }
  return record;
}

/// The same, with the method that suits the cell.
template <class Rates, class Y>
[[nodiscard]] LOCKSTEP_INLINE OdeRecord integrate_in_thread(
    const Rates& rates, std::int64_t cell, Y&& y, double t0, double t1,
    const detail::ode::ThreadOptionsFor<Rates, Y>& options = {}, const OdeRecord& last = {}) {
  return lockstep::integrate_in_thread(detail::ode::MethodIs<detail::ode::Method::automatic>{},
                                       rates, cell, y, t0, t1, options, last);
}

/// Sets jacobian[i * n + j] to the derivative of rate i by unknown j, by dual numbers. It ignores
/// the functor's own Jacobian, and so can check that.
template <class Rates, class T>
LOCKSTEP_WHOLE void jacobian_in_thread(const Rates& rates, std::int64_t cell,
                                       std::type_identity_t<T> t, const T* y, int n, T* jacobian) {
  using namespace detail::ode;
  using System = System<Rates, T, most_unknowns_of<Rates>>;
  static_assert(System::takes_duals,
                "lockstep::jacobian_in_thread: the functor must be a template of its number type");
  const OdeOptions<System::most> options;
  const System system{rates, options, n, t, t, false};
  check_in_thread(system);
  jacobian_by_duals<directions_for<detail::small::Alone, System, T>>(
      detail::small::Alone{}, system, StepStart<T>{cell, t, y, 0},
      [&](int i, int j, T entry) { jacobian[i * n + j] = entry; });
}

}  // namespace lockstep
