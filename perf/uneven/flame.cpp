#include "uneven/flame.hpp"

#include "uneven/ways.hpp"

namespace lockstep::perf {
namespace flame {

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const int side = std::max(1, static_cast<int>(std::lround(std::cbrt(setup.size))));
  const Index cells = Index{side} * side * side;
  const auto before = new_array<double>(space, unknowns * cells);
  const auto after = new_array<double>(space, unknowns * cells);

  // Every run is another time step.
  Front front{before.data(), side, 0, setup.input == "even"};
  const auto move_front = [&] {
    ++front.time;
    Kokkos::parallel_for("front", range(space, cells), front);
  };
  const auto check = [&] {
    const std::vector<double> start = to_vector(space, before);
    const std::vector<double> got = to_vector(space, after);
    std::vector<double> expected(got.size());
    run_on_host(cells, Chemistry{start.data(), expected.data(), cells});
    return worst_error(unknowns * cells, 1e-8,
                       [&](Index n) { return std::abs(got[n] - expected[n]); });
  };
  const auto size = static_cast<double>(cells);
  return run_uneven_benchmark(space, setup, Chemistry{before.data(), after.data(), cells},
                              {size,
                               "cell",
                               {0, 32 * size, 32 * size},
                               [&] { spoil(space, after); },
                               move_front,
                               {},
                               check});
}

}  // namespace flame

Classic flame_classic() {
  return with_uneven_variants(
      {.name = "flame",
       .variants = {},
       .inputs = {"even", "physical"},
       .cpu_size = 216'000,
       .gpu_size = 4'096'000,
       .bytes_each = 200,
       .run = on_device_space([](const auto&... both) { return flame::comparison(both...); })});
}

}  // namespace lockstep::perf
