// The solvers as users call them, on the tuned engines and on the portable ones.

#include <doctest/doctest.h>

#include <lockstep/dense/gemm.hpp>
#include <lockstep/dense/lu.hpp>
#include <lockstep/dense/trsm.hpp>

#include "support/errors.hpp"
#include "support/system_views.hpp"
#include "support/tool_events.hpp"

namespace lockstep::test {
namespace {

template <class Entry, class T>
void check_solvers(const GemmOptions& options) {
  Random random(1);
  const System<T> before(random, 280, 280, 3, Layouts::any);
  const auto fault_in = [&](const System<T>& after, const Placement& x, char op) {
    return fault_of_solution(before.exact(before.a).under(op), after.exact(x),
                             before.exact(before.b), 40);
  };
  const auto by_gesv = [&](const auto& space, const auto& a, const auto& b, const auto& /*x*/,
                           const auto& pivots) { gesv(space, a, b, pivots, options); };
  CHECK(fault_in(through_views<Entry>(before, by_gesv), before.b, 'N') == "");

  const auto by_parts = [&](const auto& space, const auto& a, const auto& b, const auto& /*x*/,
                            const auto& pivots) {
    getrf(space, a, pivots, options);
    for (int j = 0; j < 3; ++j) {
      getrs(space, "C", a, pivots, Kokkos::subview(b, Kokkos::ALL, j), options);
    }
  };
  CHECK(fault_in(through_views<Entry>(before, by_parts), before.b, 'C') == "");

  if constexpr (sizeof(RealOf<T>) == 8) {
    const auto mixed = [&](const auto& space, const auto& a, const auto& b, const auto& x,
                           const auto& /*pivots*/) {
      CHECK(!gesv_mixed(space, a, b, x, options).fell_back);
    };
    CHECK(fault_in(through_views<Entry>(before, mixed), before.x, 'N') == "");
  }
}

template <class Space>
void check_small_example(const Space& space) {
  using Matrix = Kokkos::View<double**, Kokkos::LayoutRight, Space>;
  const auto entries = to_view(space, std::vector<double>{0, 2, 4, 1});
  const auto b = to_view(space, std::vector<double>{4, 6});
  const Matrix a(entries.data(), 2, 2);
  const Kokkos::View<int*, Space> pivots("pivots", 2);

  for (const ToolEvent& event : events_during([&] { gesv(a, b, pivots); })) {
    if (event.kind != ToolEvent::Kind::fence && event.kind != ToolEvent::Kind::region_end) {
      CHECK(event.label.starts_with("Lockstep::"));
    }
  }
  CHECK(to_vector(space, b) == std::vector<double>{1, 2});
  CHECK(to_vector(space, pivots) == std::vector{2, 2});
  trsm("Left", "Upper", "No transpose", "Non-unit", 2, a, b);
  CHECK(to_vector(space, b) == std::vector<double>{0, 2});

  Kokkos::deep_copy(a, 1);
  CHECK(error_of<SingularMatrix>([&] { getrf(a, pivots); }) ==
        "lockstep::getrf: A is singular: the pivot is zero in column 2");
}

TEST_SUITE("lu_views") {
  TEST_CASE("a small example, on the default instance") {
    on_test_space([](auto space) { check_small_example(space); });
  }

  TEST_CASE("each solver takes strided Views of each type, on its own instance") {
    for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::portable}) {
      check_solvers<float, float>({.algorithm = algorithm});
      check_solvers<double, double>({.algorithm = algorithm});
      check_solvers<Kokkos::complex<float>, std::complex<float>>({.algorithm = algorithm});
      check_solvers<std::complex<double>, std::complex<double>>({.algorithm = algorithm});
    }
  }

  TEST_CASE("host Views are offloaded if there is a GPU, and otherwise refused or kept") {
    using Matrix = Kokkos::View<double**, Kokkos::HostSpace>;
    const Matrix a("a", 40, 40);
    const Matrix c("c", 40, 40);
    Kokkos::deep_copy(a, 2);
    const std::string engine =
        gemm("N", "T", 1, a, a, 0, c, {.offload = {Offload::if_faster}}).engine;
    CHECK(engine.starts_with("cpu-"));
    CHECK(c(39, 0) == 160);
    if (!on_gpu()) return;
    CHECK(gemm("N", "T", 1, a, a, 1, c, {.offload = {Offload::always}}).engine != engine);
    CHECK(c(39, 0) == 320);
  }
}

}  // namespace
}  // namespace lockstep::test
