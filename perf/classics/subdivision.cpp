// Work that makes more work: by a queue, or by kernels that launch kernels.

#include "classics/subdivision.hpp"

#include "classics/benchmark.hpp"
#include "classics/picture.hpp"

namespace lockstep::perf {
namespace subdivision {

/// A team takes a square of one level, and may add its quarters to the next.
struct Level {
  Fractal fractal;
  int* picture;
  const Square* squares;  ///< null for the first
  Square* next;
  int* next_count;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int number = team.league_rank();
    const Square square = squares != nullptr ? squares[number] : Square::first(number, fractal);
    Kokkos::MinMaxScalar<int> border;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, 4 * square.side),
        [&](int i, Kokkos::MinMaxScalar<int>& seen) {
          const int dwell = square.border_dwell(i, fractal);
          if (dwell < seen.min_val) seen.min_val = dwell;
          if (dwell > seen.max_val) seen.max_val = dwell;
        },
        Kokkos::MinMax<int>(border));
    const bool differs = border.min_val != border.max_val;

    if (differs && square.side > Square::last_side) {
      if (team.team_rank() > 0) return;
      Square* const quarters = next + Kokkos::atomic_fetch_add(next_count, 4);
      for (int which = 0; which < 4; ++which) quarters[which] = square.quarter(which);
      return;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, square.side * square.side), [&](int i) {
      square.paint(i, differs ? -1 : border.min_val, fractal, picture);
    });
  }
};

/// The levels follow each other in `queue`. `end` counts all that have joined it.
template <class Space>
void by_queue(const Space& space, Fractal fractal, const Array<int, Space>& picture, Square* queue,
              const Array<int, Space>& end) {
  Kokkos::deep_copy(space, end, 0);
  const int across = fractal.side / Square::first_side;
  const Square* squares = nullptr;
  for (int count = across * across, taken = 0; count > 0; taken += count) {
    const Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>> teams(
        space, count, runs_on_host<Space> ? 1 : Square::threads);
    Kokkos::parallel_for("subdivision", teams,
                         Level{fractal, picture.data(), squares, queue, end.data()});
    squares = queue + taken;
    count = to_vector(space, end)[0] - taken;
  }
}

struct EveryPixel {
  Fractal fractal;
  int* picture;

  KOKKOS_FUNCTION void operator()(int i) const {
    Square{0, 0, fractal.side}.paint(i, -1, fractal, picture);
  }
};

/// The shortcut misses a few details that no border meets. This says where it may.
void allow_fills(std::vector<Dwells>& dwells, Index pitch, Index x, Index y, Index side) {
  const auto at = [&](Index dx, Index dy) -> Dwells& { return dwells[(y + dy) * pitch + x + dx]; };
  Dwells common = at(0, 0);
  for (Index i = 0; i < side; ++i) {
    for (const Dwells& own : {at(i, 0), at(i, side - 1), at(0, i), at(side - 1, i)}) {
      common = {std::max(common.least, own.least), std::min(common.most, own.most)};
    }
  }
  for (int quarter = 0; quarter < 4 && side > Square::last_side; ++quarter) {
    allow_fills(dwells, pitch, x + quarter % 2 * side / 2, y + quarter / 2 * side / 2, side / 2);
  }
  for (Index i = 0; i < side * side && common.least <= common.most; ++i) {
    Dwells& own = at(i % side, i / side);
    own = {std::min(common.least, own.least), std::max(common.most, own.most)};
  }
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Fractal fractal{side_for(setup.size, Square::first_side)};
  const Index n = Index{fractal.side} * fractal.side;
  std::vector<Dwells> expected = expected_dwells(fractal);
  for_each_index(n / Square::first_side / Square::first_side, [&](Index number) {
    const Square first = Square::first(static_cast<int>(number), fractal);
    allow_fills(expected, fractal.side, first.x, first.y, first.side);
  });
  const auto picture = new_array<int>(space, n);
  const auto queue = new_array<Square>(space, 2 * n / Square::last_side / Square::last_side);
  const auto end = new_array<int>(space, 1);
  const auto run = [&](const std::string& variant) {
    if (variant == "every-pixel") {
      Kokkos::parallel_for("subdivision", range<Kokkos::Schedule<Kokkos::Dynamic>>(space, n),
                           EveryPixel{fractal, picture.data()});
    }
    if (variant == "queue") by_queue(space, fractal, picture, queue.data(), end);
#if defined(LOCKSTEP_HAS_DYNAMIC_PARALLELISM)
    if (variant == "dynamic") {
      subdivide_dynamically(fractal, picture.data(), setup.device.processor().stream());
    }
#endif
  };
  const auto check = [&] {
    const std::vector<int> got = to_vector(space, picture);
    return all_right(n, [&](Index pixel) { return expected[pixel].allow(got[pixel]); });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(
      space, setup,
      {size, "pixel", {0, 0, 4 * size}, [&] { spoil(space, picture); }, {}, run, check});
}

}  // namespace subdivision

Classic subdivision_classic() {
  Classic classic{
      .name = "subdivision",
      .variants = {"every-pixel", "queue"},
      .inputs = {"scene"},
      .cpu_size = 1'048'576,
      .gpu_size = 16'777'216,
      .bytes_each = 17,
      .run = on_device_space([](const auto&... both) { return subdivision::comparison(both...); }),
      .size_sweep = {16'384, 4},
      .gpu_variants = {"dynamic"},
      .most_size = Index{1} << 26};
#if defined(LOCKSTEP_HAS_DYNAMIC_PARALLELISM)
  classic.variants.emplace_back("dynamic");
#endif
  return classic;
}

}  // namespace lockstep::perf
