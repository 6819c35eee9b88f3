#include "simulation/euler_flux.hpp"

#include "simulation/ported.hpp"

namespace lockstep::perf {
namespace euler {

constexpr int ghosts = 2;

/// A wind makes part of the flow supersonic, either way.
Cell<double> cell_at(bool is_shuffled, Index place, int side) {
  const auto [row, column] = std::div(static_cast<int>(place), side);
  const auto field = [&, y = double(row) / side, x = double(column) / side](int variable) {
    return field_at(is_shuffled, variable, place, x, y, 0);
  };
  return {1.3 + field(1), 2.5 * field(2), 2.5 * field(3), 1.3 + field(4)};
}

double distance(const Flux<double>& got, const Flux<double>& right) {
  return std::abs(got.mass - right.mass) + std::abs(got.along - right.along) +
         std::abs(got.across - right.across) + std::abs(got.energy - right.energy);
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const int inner = std::max(1, static_cast<int>(std::sqrt(setup.size)));
  const int side = inner + 2 * ghosts;
  const Index places = Index{side} * side;
  const auto cells = tabulated<Cell<double>>(
      places, [&](Index place) { return cell_at(setup.input == "shuffled", place, side); });
  const auto cell_memory = to_view(space, cells);
  const auto flux_memory = new_array<Flux<double>>(space, 2 * places);

  using Cells = Kokkos::View<const Cell<double>**, Kokkos::LayoutRight, Space>;
  using Fluxes = Kokkos::View<Flux<double>**, Kokkos::LayoutRight, Space>;
  const Cells q(cell_memory.data(), side, side);
  const Fluxes x(flux_memory.data(), side, side);
  const Fluxes y(flux_memory.data() + places, side, side);
  const auto policy = rows_of<2>(space, {ghosts, ghosts}, {ghosts + inner, ghosts + inner});

  const std::string label = label_of("euler-flux", setup);
  const auto run = [&](const std::string& variant) {
    if (variant == "plain") {
      Kokkos::parallel_for("plain", policy, Kernel<Original, Cells, Fluxes>{q, x, y});
    }
    with_strategy(variant, [&](auto strategy) {
      for_each(label, policy, strategy, Kernel<Port, LaneView<Cells>, LaneView<Fluxes>>{q, x, y});
    });
  };
  const auto check = [&] {
    const auto got = to_vector(space, flux_memory);
    return worst_error(Index{inner} * inner, 1e-13, [&](Index n) {
      const Index at = (n / inner + ghosts) * side + n % inner + ghosts;
      const auto above = [&](Index rows) { return turned(cells[at + rows * side]); };
      return distance(got[at],
                      face_flux<Original>(cells[at - 2], cells[at - 1], cells[at], cells[at + 1])) +
             distance(got[places + at],
                      face_flux<Original>(above(-2), above(-1), above(0), above(1)));
    });
  };
  let_auto_choose(setup, label, run);
  const double size = double(inner) * inner;
  return naming_choice(label, run_benchmark(space, setup,
                                            {size,
                                             "cell",
                                             {0, 32 * size, 64 * size},
                                             [&] { spoil(space, flux_memory); },
                                             {},
                                             run,
                                             check}));
}

}  // namespace euler

Classic euler_flux_classic() {
  return {.name = "euler-flux",
          .variants = ported_variants,
          .inputs = {"physical", "shuffled"},
          .cpu_size = 100'000,
          .gpu_size = 4'000'000,
          .bytes_each = 200,
          .run = on_device_space([](const auto&... both) { return euler::comparison(both...); })};
}

}  // namespace lockstep::perf
