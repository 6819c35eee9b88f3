#pragma once

// Which method runs, and the way of a cell from its record into that method and back.

#include <type_traits>

#include <lockstep/flow/detail/uneven/costs.hpp>
#include <lockstep/ode/detail/bdf.hpp>
#include <lockstep/ode/detail/dormand_prince.hpp>
#include <lockstep/ode/detail/rosenbrock.hpp>
#include <lockstep/ode/methods.hpp>

namespace lockstep::detail::ode {

/// The default method has two phases. Cells that the first finds stiff go on in the second.
enum class Phase { only, first, second };

/// So many calls of a stiff cell skip the first phase.
inline constexpr int calls_while_stiff = 32;

/// Rosenbrock needs an exact Jacobian in every step, and that is only cheap for a small system.
template <class System>
inline constexpr Method stiff_method_for =
    System::is_small && (System::takes_duals || System::has_jacobian) ? Method::rosenbrock
                                                                      : Method::bdf;

template <Method How, Phase When, class System, class Matrices>
using StepperOf = std::conditional_t<
    How == Method::dormand_prince, DormandPrince<System, When == Phase::first>,
    std::conditional_t<How == Method::rosenbrock, Rosenbrock<System>, Bdf<System, Matrices>>>;

LOCKSTEP_INLINE bool takes_part(Phase phase, const OdeRecord& record) {
  return phase == Phase::only || (phase == Phase::second) == (record.stiff_calls > 0);
}

template <class T>
LOCKSTEP_INLINE Progress<T> progress_from(const OdeRecord& record, Index cell) {
  const T step =
      record.step > 0 && record.step < detail::unlimited_step ? static_cast<T>(record.step) : 0;
  if (!record.is_handed_over) return {cell, 0, step, running, 0, 0, 0, 0, 0};
  return {cell, record.time, step, running, record.steps, record.rejections, record.evaluations, 0,
          0};
}

/// `last` is the record from before this phase.
template <class System, class T>
LOCKSTEP_INLINE OdeRecord record_from(const System& system, const Progress<T>& progress,
                                      Phase phase, const OdeRecord& last) {
  OdeRecord record{.time = progress.elapsed,
                   .step = progress.step,
                   .steps = progress.steps,
                   .rejections = progress.rejections,
                   .evaluations = progress.evaluations,
                   .jacobians = progress.jacobians};
  if (progress.status == found_stiff) {
    record.stiff_calls = calls_while_stiff + 1;
    record.cost_class = last.cost_class;
    record.is_handed_over = true;
    return record;
  }
  record.status = static_cast<OdeStatus>(progress.status);
  const bool has_arrived = record.status == OdeStatus::success;
  record.time = has_arrived ? system.t1 : system.t0 + system.direction() * record.time;
  if (!has_arrived) record.step = 0;
  record.stiff_calls = phase == Phase::second ? last.stiff_calls - 1 : 0;
  record.cost_class = CostClass{}(record.steps + record.rejections);
  return record;
}

/// For a call with t1 = t0.
LOCKSTEP_INLINE OdeRecord without_steps(const OdeRecord& last, double time) {
  return {.time = time,
          .step = last.step,
          .stiff_calls = last.stiff_calls,
          .cost_class = last.cost_class};
}

}  // namespace lockstep::detail::ode
