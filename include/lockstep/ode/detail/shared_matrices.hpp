#pragma once

// The matrices of larger systems. A group of cells runs side by side, in a CPU's lanes or a GPU's
// warp, but few of them need a new Jacobian or new factors at any one time. So the whole group
// works on those cells in turn. The factors are then interleaved, for each cell to solve with its
// own.

#include <cstddef>

#include <lockstep/core/detail/warp.hpp>
#include <lockstep/flow/detail/memory.hpp>
#include <lockstep/ode/detail/own_matrices.hpp>

namespace lockstep::detail::ode {

/// The threads of a warp, as small's workers.
struct WarpWorkers : small::Alone {
  static constexpr bool is_alone = false;

  template <int Most, class Body>
  LOCKSTEP_FLAT static void each(small::Span<Most> span, const Body& body) {
    for (int i = span.begin + warp::lane(); i < span.end; i += warp::size()) body(i);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT static void lines(small::Span<Most> span, const Body& body) {
    each(span, body);
  }
  template <class Body>
  LOCKSTEP_FLAT static void once(const Body& body) {
    if (warp::lane() == 0) body();
  }
  LOCKSTEP_INLINE static void sync() { warp::rejoin(); }
};

/// One group's share of the workspace.
template <class T>
struct GroupMemory {
  T* data;
  int n;
  int cells;
  bool keeps_jacobians;
  T* scratch = nullptr;  ///< in place of the workspace's room for the cell that is being factored

  [[nodiscard]] LOCKSTEP_INLINE static constexpr int pitch_of(int order) {
    return LOCKSTEP_GPU_PASS ? order | 1 : order;
  }
  [[nodiscard]] LOCKSTEP_INLINE static constexpr int room_for(int order) {
    return order * (order + 2);
  }

  /// In numbers.
  [[nodiscard]] LOCKSTEP_INLINE Index size() const {
    return round_up(
        Index{n} * (n + 1) * cells + Index{n} * n * (keeps_jacobians ? cells : 1) + room_for(n),
        32);
  }
  [[nodiscard]] LOCKSTEP_INLINE T* factors() const { return data; }
  [[nodiscard]] LOCKSTEP_INLINE T* pivots() const { return data + n * n * cells; }
  [[nodiscard]] LOCKSTEP_INLINE T* jacobian(int cell) const {
    return pivots() + n * cells + (keeps_jacobians ? cell * n * n : 0);
  }
  [[nodiscard]] LOCKSTEP_INLINE T* room() const {
    return scratch != nullptr ? scratch : jacobian(cells - 1) + n * n;
  }

  /// Factors one cell's matrix, and puts the result among those of the others.
  template <class Workers>
  LOCKSTEP_FLAT void factor(const Workers& workers, int cell, T shift) const {
    // A warp's threads each take a column, and a CPU's vectors lie along a row.
    constexpr bool by_rows = Workers::is_alone;
    const int pitch = pitch_of(n);
    const small::Operand<T, by_rows, 0, 0, int> a{room(), n, n, by_rows ? pitch : 1,
                                                  by_rows ? 1 : pitch};
    const small::Operand<T, false, 0, 1, int> rows{a.data + n * pitch, n, 1, 1, 0};
    factor_shifted(workers, jacobian(cell), shift, a, rows);
    small::each_entry(workers, a,
                      [&](int i, int j) { factors()[(i * n + j) * cells + cell] = a(i, j); });
    workers.each(a.down(), [&](int i) { pivots()[i * cells + cell] = rows(i); });
    workers.sync();
  }
};

template <class T>
struct SharedMatrices {
  template <class Real, bool KeepsJacobian>
  using Stored = Nothing;

  GroupMemory<T> memory;

 protected:
  template <int RowsTogether, class Real>
  LOCKSTEP_FLAT static void solve_from(int n, const Real* factors, const Real* pivots, int step,
                                       Real* side) {
    solve_shifted<RowsTogether>(
        small::Operand<const Real, true, 0, 0, int>{factors, n, n, n * step, step},
        small::Operand<const Real, false, 0, 1, int>{pivots, n, 1, step, 0}, side);
  }
};

/// For a CPU's thread, whose `cells` are its lanes.
template <class T>
struct MatricesOfLanes : SharedMatrices<T> {
  LOCKSTEP_INLINE static constexpr bool is_busy() { return true; }

  template <class System, class Real, class Condition>
  LOCKSTEP_FLAT void prepare(const System& system, Nothing /*stored*/, const StepStart<Real>& at,
                             const Real& shift, const Condition& needs_jacobian,
                             const Condition& needs_factors) const {
    LOCKSTEP_ON_HOST(prepare_lanes(system, at, shift, needs_jacobian, needs_factors));
  }

  template <class System, class Real>
  LOCKSTEP_FLAT void solve(const System& system, Nothing /*stored*/, Real* side) const {
    this->template solve_from<4>(system.size(),
                                 reinterpret_cast<const Real*>(this->memory.factors()),
                                 reinterpret_cast<const Real*>(this->memory.pivots()), 1, side);
  }

 private:
  template <class System, class Real, class Condition>
  LOCKSTEP_FLAT_LINK void prepare_lanes(const System& system, const StepStart<Real>& at,
                                        const Real& shift, const Condition& needs_jacobian,
                                        const Condition& needs_factors) const {
    const auto lanes_of = [](const Bool<Real>& condition) {
      if constexpr (is_lanes<Real>) return lane_bits(condition) & live_bits<typename Real::Group>();
      if constexpr (!is_lanes<Real>) return lane_bits(condition);
    };
    const unsigned with_jacobian = lanes_of(needs_jacobian);
    for (unsigned left = lanes_of(needs_factors); left != 0; left &= left - 1) {
      const int lane = lowest_bit(left);
      T y[System::most];
      ascend(system.all(), [&](int i) { y[i] = lane_of(at.y[i], lane); });
      const StepStart<T> own{lane_of(at.cell, lane), lane_of(at.t, lane), y,
                             lane_of(at.step, lane)};
      const auto work = [&] {
        prepare_one(system, lane, own, lane_of(shift, lane), (with_jacobian >> lane & 1) != 0);
      };
      if constexpr (is_lanes<Real>) LiveLanes<typename Real::Group>::keep_across(work);
      if constexpr (!is_lanes<Real>) work();
    }
  }

  template <class System>
  [[gnu::noinline, gnu::flatten]] void prepare_one(const System& system, int lane,
                                                   const StepStart<T>& at, T shift,
                                                   bool needs_jacobian) const {
    if (needs_jacobian) differentiate(small::Alone{}, system, at, this->memory.jacobian(lane));
    this->memory.factor(small::Alone{}, lane, shift);
  }
};

/// For a GPU's thread. All of the warp must call prepare(), also those that have no cell.
template <class T>
struct MatricesOfWarp : SharedMatrices<T> {
  bool has_cell = false;

  [[nodiscard]] LOCKSTEP_INLINE bool is_busy() const { return has_cell; }

  template <class System>
  LOCKSTEP_FLAT void prepare(const System& system, Nothing /*stored*/, const StepStart<T>& at,
                             T shift, bool needs_jacobian, bool needs_factors) const {
    const GroupMemory<T>& group = this->memory;
    if constexpr (System::has_jacobian) {
      if (has_cell && needs_jacobian) {
        differentiate(small::Alone{}, system, at, group.jacobian(warp::lane()));
      }
      warp::rejoin();
    }
    [[maybe_unused]] const warp::Votes with_jacobian = warp::vote(needs_jacobian);
    for (warp::Votes left = warp::vote(has_cell && needs_factors); left != 0; left &= left - 1) {
      const int lane = warp::count(~left & (left - 1));
      if constexpr (!System::has_jacobian) {
        if ((with_jacobian >> lane & 1) != 0) {
          T y[System::most];
          ascend(system.all(), [&](int i) { y[i] = warp::of_lane(at.y[i], lane); });
          const StepStart<T> own{warp::of_lane(at.cell, lane), warp::of_lane(at.t, lane), y,
                                 warp::of_lane(at.step, lane)};
          differentiate(WarpWorkers{}, system, own, group.jacobian(lane));
          warp::rejoin();
        }
      }
      group.factor(WarpWorkers{}, lane, warp::of_lane(shift, lane));
    }
  }

  template <class System>
  LOCKSTEP_FLAT void solve(const System& system, Nothing /*stored*/, T* side) const {
    const GroupMemory<T>& group = this->memory;
    constexpr int loads_together = 8;
    if (has_cell) {
      this->template solve_from<loads_together>(system.size(), group.factors() + warp::lane(),
                                                group.pivots() + warp::lane(), group.cells, side);
    }
  }
};

}  // namespace lockstep::detail::ode
