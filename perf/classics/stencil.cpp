// A blur of 5 x 5 cells on a square of floats.

#include <cmath>

#include "classics/benchmark.hpp"
#include "classics/picture.hpp"

namespace lockstep::perf {
namespace blur {

constexpr int taps = 5;
constexpr int tile = 64;

KOKKOS_INLINE_FUNCTION float weight(int dx, int dy) {
  return 1.0F / static_cast<float>(25 + dx + taps * dy);
}

/// `corner` is the first of the cell's 25 inputs.
KOKKOS_INLINE_FUNCTION float blurred(const float* corner, Index pitch) {
  float sum = 0;
  LOCKSTEP_UNROLL
  for (int dy = 0; dy < taps; ++dy) {
    LOCKSTEP_UNROLL
    for (int dx = 0; dx < taps; ++dx) sum += weight(dx, dy) * corner[dy * pitch + dx];
  }
  return sum;
}

template <int Count>
KOKKOS_INLINE_FUNCTION void blur_cells(const float* __restrict corner, Index pitch,
                                       float* __restrict out) {
  for (int x = 0; x < Count; ++x) out[x] = blurred(corner + x, pitch);
}

/// The input has a margin, so its side is longer by taps - 1.
struct Images {
  int side;
  const float* in;
  float* out;
};

template <int Run>
struct Plain : Images {
  KOKKOS_FUNCTION void operator()(int number) const {
    const int cell = number * Run;
    const Index pitch = side + taps - 1;
    blur_cells<Run>(in + cell / side * pitch + cell % side, pitch, out + cell);
  }
};

/// A CPU takes cells in runs, which its compiler can vectorise.
template <class Space>
void plain(const Space& space, Images images) {
  constexpr int run = runs_on_host<Space> ? tile : 1;
  Kokkos::parallel_for("stencil", range(space, Index{images.side} * images.side / run),
                       Plain<run>{images});
}

/// A team fetches its tile's inputs once, into scratch memory. A lane then takes a strip of rows,
/// and keeps their common cells in registers.
template <int Strip>
struct Tiled : Images {
  static constexpr Index wide = tile + taps - 1;
  using Patch = float[wide * wide];

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    auto& patch = *static_cast<Patch*>(team.team_shmem().get_shmem(sizeof(Patch)));
#if defined(__CUDA_ARCH__)
    __builtin_assume(__isShared(&patch));  // or each access would look up the address's space
#endif
    const Index left = team.league_rank() % (side / tile) * tile;
    const Index top = team.league_rank() / (side / tile) * tile;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{wide}), [&](int y) {
      const float* const row = in + (top + y) * (side + taps - 1) + left;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{wide}),
                           [&](int x) { patch[y * wide + x] = row[x]; });
    });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile / Strip), [&](int strip) {
      const int y = strip * Strip;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{tile}), [&](int x) {
        float sums[Strip];
        LOCKSTEP_UNROLL
        for (int row = 0; row < Strip; ++row) {
          sums[row] = blurred(&patch[(y + row) * wide + x], wide);
        }
        LOCKSTEP_UNROLL
        for (int row = 0; row < Strip; ++row) out[(top + y + row) * side + left + x] = sums[row];
      });
    });
  }
};

template <class Space>
void tiled(const Space& space, Images images) {
  constexpr bool on_host = runs_on_host<Space>;
  using Kernel = Tiled<on_host ? 1 : 8>;
  const int across = images.side / tile;
  Kokkos::TeamPolicy<Space> teams(space, across * across, on_host ? 1 : 8, on_host ? 1 : 32);
  teams.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Kernel::Patch)));
  Kokkos::parallel_for("stencil", teams, Kernel{images});
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const int side = side_for(setup.size, tile);
  const Index pitch = side + taps - 1;
  const Index n = Index{side} * side;
  const auto cells = tabulated<float>(pitch * pitch, [](Index i) { return random_share(1, i); });
  const auto expected = tabulated<double>(n, [&](Index cell) {
    double sum = 0;
    for (int dy = 0; dy < taps; ++dy) {
      const Index row = (cell / side + dy) * pitch + cell % side;
      for (int dx = 0; dx < taps; ++dx) sum += double{weight(dx, dy)} * cells[row + dx];
    }
    return sum;
  });
  const auto in = to_view(space, cells);
  const auto out = new_array<float>(space, n);
  const auto run = [&](const std::string& variant) {
    (variant == "plain" ? plain<Space> : tiled<Space>)(space, {side, in.data(), out.data()});
  };
  const auto check = [&] {
    const std::vector<float> got = to_vector(space, out);
    return worst_error(n, taps * taps * float_roundoff,
                       [&](Index i) { return std::abs(got[i] / expected[i] - 1); });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {size,
                        "cell",
                        {2 * taps * taps * size, 4 * size, 4 * size},
                        [&] { spoil(space, out); },
                        {},
                        run,
                        check});
}

}  // namespace blur

Classic stencil_classic() {
  return {.name = "stencil",
          .variants = {"plain", "tiled", "copy"},
          .cpu_size = 4'000'000,
          .gpu_size = 32'000'000,
          .bytes_each = 33,
          .run = on_device_space([](const auto&... both) { return blur::comparison(both...); }),
          .size_sweep = {4096, 4}};
}

}  // namespace lockstep::perf
