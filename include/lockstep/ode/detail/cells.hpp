#pragma once

// One phase of a call, as the work of run_until_done.

#include <lockstep/flow/detail/uneven/generation.hpp>
#include <lockstep/ode/detail/stepper.hpp>

namespace lockstep::detail::ode {

/// The arguments of a call.
template <class AnySystem>
struct Call {
  using System = AnySystem;
  using T = typename System::T;

  typename System::Rates rates;
  OdeOptions<System::most> options;
  double t0;
  double t1;
  T* y;
  Index count;
  Index unknowns;
  Index cell_stride;
  Index unknown_stride;
  OdeRecord* records = nullptr;
  Index record_count = -1;  ///< for records in the workspace, which are undefined until written
  Index record_stride = 1;
  bool has_bounds = false;
  Bank<Index> failed = {};

  [[nodiscard]] LOCKSTEP_INLINE bool has_history() const { return record_count >= 0; }
  [[nodiscard]] LOCKSTEP_INLINE System system() const {
    return {rates, options, static_cast<int>(unknowns), t0, t1, has_bounds};
  }
  [[nodiscard]] LOCKSTEP_INLINE T& unknown(Index cell, int i) const {
    return y[cell * cell_stride + i * unknown_stride];
  }
  [[nodiscard]] LOCKSTEP_INLINE OdeRecord& record(Index cell) const {
    return records[cell * record_stride];
  }
  [[nodiscard]] LOCKSTEP_INLINE OdeRecord record_before(Phase phase, Index cell) const {
    return has_history() || phase == Phase::second ? record(cell) : OdeRecord{};
  }
};

template <class System, Method How, Phase When, class Matrices>
struct Cells {
  using T = typename System::T;
  using Stepper = StepperOf<How, When, System, Matrices>;
  template <class Real>
  using State = typename Stepper::template State<Real>;

  Call<System> call;
  const Index* order = nullptr;  ///< of the cells, if they are sorted
  Matrices matrices = {};

  [[nodiscard]] LOCKSTEP_INLINE Index cell_at(Index position) const {
    return order != nullptr ? order[position] : position;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool skips(Index position) const {
    return When != Phase::only && !takes_part(When, call.record_before(When, cell_at(position)));
  }

  [[nodiscard]] LOCKSTEP_FLAT State<T> start(Index position) const {
    const Index cell = cell_at(position);
    State<T> state{};
    state.progress = progress_from<T>(call.record_before(When, cell), cell);
    ascend(call.system().all(), [&](int i) { state.y[i] = call.unknown(cell, i); });
    return state;
  }

  template <class AnyState, class Real = std::remove_extent_t<decltype(AnyState::y)>>
    requires(System::takes_lanes || !is_lanes<Real>)
  LOCKSTEP_FLAT Bool<Real> step(AnyState& state) const {
    Stepper::step(call.system(), matrices, state);
    return state.progress.status != running;
  }

  LOCKSTEP_FLAT void finish(Index /*position*/, const State<T>& state) const {
    const Index cell = state.progress.cell;
    const OdeRecord record =
        record_from(call.system(), state.progress, When, call.record_before(When, cell));
    call.record(cell) = record;
    ascend(call.system().all(), [&](int i) { call.unknown(cell, i) = state.y[i]; });
    if (record.status != OdeStatus::success && call.options.throws) call.failed.add(cell);
  }
};

/// The cells of the other phase are passed over.
template <class Work>
struct CellGeneration : Generation<Work> {
  /// Beside any but the shortest steps a refill costs nothing, and trying without it costs much.
  static constexpr bool always_refills = Work::Stepper::most > 4;

  [[nodiscard]] LOCKSTEP_INLINE bool skips(Index position) const {
    return this->work.skips(position);
  }
};

}  // namespace lockstep::detail::ode
