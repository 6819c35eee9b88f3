#pragma once

// The product in tiles of equal work, after Merrill and Garland's merge path. Think of one list
// that has each row's entries and then a mark for its end: a tile is a stretch of that list, so
// neither long rows nor empty ones can unbalance it. A row that goes on past a tile leaves a carry,
// which a second kernel adds, always in the same order.

#include <cmath>
#include <string>

#include <lockstep/sparse/detail/by_rows.hpp>
#include <lockstep/sparse/detail/planner.hpp>

namespace lockstep::detail::sparse {

inline constexpr int tile_items = 1024;

inline Index tile_count(const Outline& matrix) {
  return ceil_div(matrix.rows + matrix.entries, tile_items);
}

/// For each tile, and one more: how many rows end before it.
template <class Offset>
struct FindFirstRows {
  const Offset* offsets;
  Index rows;
  Index* first_rows;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    Index low = 0;
    for (Index high = rows; low < high;) {
      const Index row = (low + high) / 2;
      if (static_cast<Index>(offsets[row + 1]) + row < tile * tile_items) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    first_rows[tile] = low;
  }
};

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
  static constexpr int batch = 4;  ///< loads that a thread has in flight
  static constexpr int threads = OnHost ? 1 : tile_items / batch;

  AnyProduct product;
  Index items;
  const Index* first_rows;
  T* carries;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    auto& terms = team_scratch<TileTerms<T>>(team);
    const int thread = team.team_rank();
    const Index tile = team.league_rank();
    const Index first_row = first_rows[tile];
    const auto rows = static_cast<int>(first_rows[tile + 1] - first_row);
    const Index first = tile * tile_items - first_row;
    const int count = static_cast<int>(lesser(tile_items, items - tile * tile_items)) - rows;

    // Where a row ends among the tile's terms. A thread's first row is fetched along with them.
    const auto end_of = [&](int i) {
      return i < 0 ? 0 : i >= rows ? count : static_cast<int>(product.end(first_row + i) - first);
    };
    int begin = end_of(thread - 1);
    int end = end_of(thread);

    for (int start = thread; start < count; start += batch * threads) {
      T own[batch];
      LOCKSTEP_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int term = start + i * threads;
        own[i] = product.term_once(first + (term < count ? term : start));
      }
      LOCKSTEP_UNROLL
      for (int i = 0; i < batch; ++i) terms[start + i * threads] = own[i];
    }
    team.team_barrier();
    for (int group = thread; group < count / terms.group; group += threads) {
      terms.add_up_group(group);
    }
    team.team_barrier();

    for (int i = thread; i <= rows; i += threads) {
      const T sum = terms.sum(begin, end);
      if (i < rows) product.finish(first_row + i, sum);
      if (i == rows) carries[tile] = sum;
      begin = end_of(i + threads - 1);
      end = end_of(i + threads);
    }
  }
};

/// The first tile that a row goes on past adds all of that row's carries.
template <class AnyProduct>
struct Carries {
  using Scalar = typename AnyProduct::Scalar;

  AnyProduct product;
  const Index* first_rows;
  const Scalar* carries;

  [[nodiscard]] KOKKOS_FUNCTION bool is_first(Index tile) const {
    return tile == 0 || first_rows[tile] != first_rows[tile + 1];
  }
  [[nodiscard]] KOKKOS_FUNCTION Index begin(Index tile) const { return tile; }
  [[nodiscard]] KOKKOS_FUNCTION Index end(Index tile) const {
    const Index row = first_rows[tile + 1];
    return is_first(tile) ? (product.end(row) + row) / tile_items : tile;
  }
  [[nodiscard]] KOKKOS_FUNCTION Scalar term(Index tile) const { return carries[tile]; }
  KOKKOS_FUNCTION void finish(Index tile, Scalar sum) const {
    if (is_first(tile)) product.y[first_rows[tile + 1] * product.y_stride] += product.alpha * sum;
  }
};

template <class Space, class AnyProduct>
void multiply_flattened(const Space& space, const AnyProduct& product, const Outline& matrix,
                        const Index* first_rows) {
  using T = typename AnyProduct::Scalar;
  using Kernel = MultiplyTiles<AnyProduct, runs_on_host<Space>>;
  static const std::string tiles_label = "Lockstep::spmv::flattened";
  static const std::string carries_label = "Lockstep::spmv::carries";
  const Index tiles = tile_count(matrix);
  const WorkspaceLease memory(nullptr, queue_of(space), allocator_of(space), sizeof(T) * tiles);
  auto* const carries = reinterpret_cast<T*>(memory.data());
  {
    Kokkos::TeamPolicy<Space> policy(space, static_cast<int>(tiles), Kernel::threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(TileTerms<T>)));
    // Uneven matrices are mostly graphs, whose scattered reads of x need a GPU's cache more than
    // they need the teams whose scratch would take its place.
    const Kokkos::Experimental::DesiredOccupancy occupancy(is_even(matrix) ? 100 : 60);
    const auto lock = lock_team_scratch();
    Kokkos::parallel_for(tiles_label, Kokkos::Experimental::prefer(policy, occupancy),
                         Kernel{product, matrix.rows + matrix.entries, first_rows, carries});
  }
  if (tiles == 1) return;  // the last tile ends with the last row

  // Most tiles have one carry or none, so more lanes would mostly idle.
  const auto steps = static_cast<Index>(std::sqrt(matrix.longest_row / tile_items));
  sum_by_lanes<8>(carries_label, space, Carries<AnyProduct>{product, first_rows, carries},
                  tiles - 1, lanes_for(steps));
}

}  // namespace lockstep::detail::sparse
