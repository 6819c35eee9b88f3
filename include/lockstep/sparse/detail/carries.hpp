#pragma once

// A row that goes on past some tiles leaves a run of carries, one for each. They are added here,
// always in the same order.

#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/sparse/detail/tiles.hpp>

namespace lockstep::detail::sparse {

/// Each lane has a tile, and adds the run that starts there. Long runs are rare, but would hold up
/// the kernel, so the lanes then take those together.
template <class AnyProduct>
struct AddCarries {
  using T = typename AnyProduct::Scalar;
  static constexpr int lanes = 32;
  static constexpr int batch = 8;  ///< loads that a lane has in flight

  AnyProduct product;
  Index count;
  const Index* first_rows;
  const T* carries;

  /// Zero if the tile's carry belongs to an earlier tile's run.
  [[nodiscard]] KOKKOS_FUNCTION Index run_from(Index tile) const {
    const Index row = first_rows[tile + 1];
    const bool is_first = tile == 0 || first_rows[tile] != row;
    return is_first ? (product.end(row) + row) / tile_items - tile : 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION T sum_of_batch(Index first, Index step, Index end) const {
    T values[batch];
    LOCKSTEP_UNROLL
    for (int i = 0; i < batch; ++i) {
      const Index tile = first + i * step;
      values[i] = tile < end ? carries[tile] : 0;
    }
    T sum = 0;
    for (const T value : values) sum += value;
    return sum;
  }

  KOKKOS_FUNCTION void add(Index tile, T sum) const {
    product.y[first_rows[tile + 1] * product.y_stride] += product.alpha * sum;
  }

  /// For a CPU, which has no lanes.
  void add_run_from(Index tile) const {
    const Index run = run_from(tile);
    const Index batches = ceil_div(run, batch);
    T sum = 0;
    for (Index i = 0; i < batches; ++i) sum += sum_of_batch(tile + i, batches, tile + run);
    if (run > 0) add(tile, sum);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index first = (Index{team.league_rank()} * team.team_size() + team.team_rank()) * lanes;
    if (first >= count) return;

    const auto add_if_short = [&](Index tile, unsigned& left) {
      const Index run = run_from(tile);
      if (run > batch) left += 1U << (tile - first);
      if (run > 0 && run <= batch) add(tile, sum_of_batch(tile, 1, tile + run));
    };
    unsigned long_runs = 0;  // a bit for each tile
    Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, first, lesser(first + lanes, count)),
                            add_if_short, long_runs);

    for (Index tile = first; long_runs != 0; ++tile, long_runs /= 2) {
      if (long_runs % 2 == 0) continue;
      const Index run = run_from(tile);
      const Index batches = ceil_div(run, batch);
      T sum = 0;
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, batches),
          [&](Index i, T& own) { own += sum_of_batch(tile + i, batches, tile + run); }, sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { add(tile, sum); });
    }
  }
};

template <class Space, class AnyProduct>
void add_carries(const Space& space, const AddCarries<AnyProduct>& kernel) {
  static const std::string label = "Lockstep::spmv::carries";
  if constexpr (runs_on_host<Space>) {
    for_each_index(label, space, kernel.count, [=](Index tile) { kernel.add_run_from(tile); });
  } else {
    constexpr Index lanes = AddCarries<AnyProduct>::lanes;
    constexpr int threads = 4;
    const auto teams = static_cast<int>(ceil_div(kernel.count, threads * lanes));
    // Without the bounds, the compiler saves registers by waiting for each load of a batch.
    const Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads * lanes, 1>> policy(
        space, teams, threads, lanes);
    launch_kernel(label, policy, kernel);
  }
}

}  // namespace lockstep::detail::sparse
