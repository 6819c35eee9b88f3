#pragma once

// The product by tiles. A team multiplies a tile's entries whatever rows they lie in, and then sums
// the rows. One that goes on past the tile leaves a carry.

#include <algorithm>
#include <string>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/core/detail/launch.hpp>
#include <lockstep/sparse/detail/carries.hpp>
#include <lockstep/sparse/detail/tiles.hpp>

namespace lockstep::detail::sparse {

/// A tile's terms, in groups that are followed by their sums. Those shorten long rows, and their
/// slots keep rows of equal length out of each other's memory banks.
template <class T>
struct TileTerms {
  static constexpr int group = 8;
  T slots[tile_items + tile_items / group];

  KOKKOS_FUNCTION T& operator[](unsigned term) { return slots[term + term / group]; }
  KOKKOS_FUNCTION T& sum_of_group(unsigned number) { return slots[number * (group + 1) + group]; }

  KOKKOS_FUNCTION void add_up_group(int number) {
    T sum = 0;
    LOCKSTEP_UNROLL
    for (int i = 0; i < group; ++i) sum += slots[number * (group + 1) + i];
    sum_of_group(number) = sum;
  }

  KOKKOS_FUNCTION T sum(unsigned begin, unsigned end) {
    T total = 0;
    if (end - begin >= 2 * group) {
      for (; begin % group != 0; ++begin) total += (*this)[begin];
      for (; begin + group <= end; begin += group) total += sum_of_group(begin / group);
    }
    for (; begin < end; ++begin) total += (*this)[begin];
    return total;
  }
};

template <class AnyProduct, bool OnHost>
struct MultiplyTiles {
  using T = typename AnyProduct::Scalar;
  static constexpr int batch = 8;  ///< loads that a thread has in flight
  static constexpr int threads = OnHost ? 1 : tile_items / batch;
  /// A team loads nothing while it sums, so many must share a multiprocessor. More than twelve
  /// would leave too few registers for a batch.
  static constexpr int teams = std::min(12, resident_threads / threads);

  AnyProduct product;
  MatrixSummary matrix;
  const Index* first_rows;
  T* carries;

  KOKKOS_FUNCTION void multiply(const AnyProduct& part, int count, int thread,
                                TileTerms<T>& terms) const {
    // The first bound tells a GPU's compiler that there is one round, which saves registers.
    for (int round = 0; round < tile_items && round < count; round += batch * threads) {
      T own[batch];
      LOCKSTEP_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int term = round + i * threads + thread;
        own[i] = part.term_once(term < count ? term : count - 1);
      }
      LOCKSTEP_UNROLL
      for (int i = 0; i < batch; ++i) terms[round + i * threads + thread] = own[i];
    }
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    (*this)(team, team_scratch<TileTerms<T>>(team));
  }

  template <class Team>
  LOCKSTEP_INLINE void operator()(const Team& team, TileTerms<T>& terms) const {
    const int thread = team.team_rank();
    const Index tile = team.league_rank();
    const Index first_row = first_rows[tile];
    const Index first = tile * tile_items - first_row;
    const Index items_left = matrix.rows + matrix.entries - tile * tile_items;
    const auto rows = static_cast<int>(first_rows[tile + 1] - first_row);
    const int count = static_cast<int>(lesser(tile_items, items_left)) - rows;
    const AnyProduct part = product.from(first_row, first);

    // A thread's first row is fetched along with the terms: a branch here would wait for it.
    const auto offset_of = [&](int row) { return part.offsets[row < rows ? row : rows]; };
    auto begin = offset_of(thread);
    auto end = offset_of(thread + 1);

    multiply(part, count, thread, terms);
    team.team_barrier();
    for (int group = thread; group < count / terms.group; group += threads) {
      terms.add_up_group(group);
    }
    team.team_barrier();

    for (int row = thread; row <= rows; row += threads) {
      const auto place = [&](auto offset) { return static_cast<Index>(offset) - first; };
      const T sum = terms.sum(row > 0 ? place(begin) : 0, row < rows ? place(end) : count);
      if (row < rows) part.finish(row, sum);
      if (row == rows) carries[tile] = sum;
      begin = offset_of(row + threads);
      end = offset_of(row + threads + 1);
    }
  }
};

template <class Space, class AnyProduct>
void multiply_flattened(const Space& space, const AnyProduct& product, const MatrixSummary& matrix,
                        const Index* first_rows) {
  using T = typename AnyProduct::Scalar;
  using Kernel = MultiplyTiles<AnyProduct, runs_on_host<Space>>;
  static const std::string label = "Lockstep::spmv::flattened";
  const Index tiles = tile_count(matrix);
  const WorkspaceLease memory(nullptr, queue_of(space), allocator_of(space), sizeof(T) * tiles);
  auto* const carries = reinterpret_cast<T*>(memory.data());
  const Kernel kernel{product, matrix, first_rows, carries};
  if constexpr (runs_on_host<Space>) {
    for_each_team_of_one<TileTerms<T>>(label, space, tiles, kernel);
  } else {
    Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<Kernel::threads, Kernel::teams>> policy(
        space, static_cast<int>(tiles), Kernel::threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(TileTerms<T>)));
    // Uneven matrices are mostly graphs, whose scattered reads of x need a GPU's cache more than
    // they need the teams whose scratch would take its place.
    const Kokkos::Experimental::DesiredOccupancy occupancy(is_even(matrix) ? 100 : 35);
    const auto lock = lock_team_scratch();
    launch_kernel(label, Kokkos::Experimental::prefer(policy, occupancy), kernel);
  }
  if (tiles == 1) return;  // the last tile ends with the last row
  add_carries(space, AddCarries<AnyProduct>{product, tiles - 1, first_rows, carries});
}

}  // namespace lockstep::detail::sparse
