#include <cfenv>

#include <doctest/doctest.h>

#include <lockstep/small/batched.hpp>

#include "small/cases.hpp"
#include "support/batch_views.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

constexpr SmallCall batched_calls[] = {
    {Solver::lu, 'N'},       {Solver::lu, 'C'},  {Solver::gesv}, {Solver::cholesky, 'L'},
    {Solver::cholesky, 'U'}, {Solver::gtsv},     {Solver::gels}, {Solver::syev, 'L'},
    {Solver::syev, 'U'},     {Solver::syev, 'N'}};

template <class T, class Space>
void solve_batch(const Space& space, const SmallTrial& trial, const PlacedSystems& placed) {
  const auto matrices = [&](Slot slot) {
    return view_in<T, Space>(placed.buffer, placed.numbers[slot]);
  };
  const auto vectors = [&](Slot slot) {
    return Kokkos::subview(matrices(slot), Kokkos::ALL, Kokkos::ALL, 0);
  };
  const auto ints = [&](PlacedStack stack, Index rows) {
    stack.rows = rows;
    return Kokkos::subview(view_in<int, Space>(placed.int_buffer, stack), Kokkos::ALL, Kokkos::ALL,
                           0);
  };
  const auto [solver, letter] = trial.call;
  const auto a = matrices(of_a);
  const auto b = matrices(of_b);
  const auto pivots = ints(placed.ints, trial.shape.rows);
  const auto info = Kokkos::subview(ints(placed.status, 1), Kokkos::ALL, 0);
  const BatchSizes sizes =
      trial.sizes_differ ? ints(placed.sizes, solver == Solver::gels ? 2 : 1) : BatchSizes();
  if (solver == Solver::lu) {
    getrf_batched(space, a, pivots, info, sizes);
    getrs_batched(space, &trial.call.letter, a, pivots, b, sizes);
  } else if (solver == Solver::gesv) {
    gesv_batched(space, a, b, pivots, info, sizes);
  } else if (solver == Solver::cholesky) {
    potrf_batched(space, &trial.call.letter, a, info, sizes);
    potrs_batched(space, &trial.call.letter, a, b, sizes);
  } else if (solver == Solver::gtsv) {
    gtsv_batched(space, vectors(of_lower), vectors(of_vector), vectors(of_upper), b, info, sizes);
  } else if constexpr (std::is_floating_point_v<T>) {
    const auto ranks = Kokkos::subview(ints(placed.ints, 1), Kokkos::ALL, 0);
    if (solver == Solver::gels) gels_batched(space, a, b, ranks, info, sizes);
    if (solver == Solver::syev) {
      syev_batched(space, letter == 'N' ? "N" : "V", letter == 'U' ? "U" : "L", a,
                   vectors(of_vector), info, sizes);
    }
  }
  space.fence();
}

void check_batch(Random& random, const SmallTrial& trial) {
  if (trial.type.complex && !trial.call.takes_complex()) return;
  on_test_space([&](auto usual) {
    const auto space = new_instance(usual);
    CHECK(fault_of(random, trial, [&](const PlacedSystems& placed) {
            trial.type.visit([&]<class T>(T) { solve_batch<T>(space, trial, placed); });
          }) == "");
  });
}

/// Each call meets each order, in types and layouts that take turns.
void check_orders(std::initializer_list<Index> orders, Index count, bool sizes_differ,
                  int rounds = 1) {
  Random random(*orders.begin());
  for (const Index n : orders) {
    for (Index turn = n; const SmallCall& call : batched_calls) {
      for (int round = 0; round < rounds; ++round, ++turn) {
        const Index m = call.takes_rectangles() ? between(random, n / 2, n + n / 2) : n;
        const auto type = every_scalar_type[turn % (call.takes_complex() ? 4 : 2)];
        const auto layouts = static_cast<StackLayouts>(between(random, 0, 2));
        check_batch(random, {call,
                             type,
                             {m, n, between(random, 0, 1) == 0 ? 1 : between(random, 0, 7)},
                             count,
                             layouts,
                             sizes_differ});
      }
    }
  }
}

template <class Space>
void check_solver_refusals() {
  using Batch = Kokkos::View<double***, Space>;
  using Vectors = Kokkos::View<double**, Space>;
  using Ints = Kokkos::View<int*, Space>;
  const Batch a("a", 5, 3, 3);
  const Vectors b("b", 5, 3);
  const Ints info("info", 5);
  const Ints sizes("sizes", 5);
  CHECK(error_of([&] { potrf_batched("X", a, info); }) == Has{R"(potrf_batched: uplo is "X")"});
  CHECK(error_of([&] { potrf_batched("L", a, Ints("", 4)); }) == Has{"info is a batch of 4"});
  CHECK(error_of([&] { potrf_batched("L", a, info, Ints("", 0)); }) ==
        Has{"sizes is a batch of 0"});
  CHECK(error_of([&] { potrf_batched("L", a, info, info); }) ==
        Has{"info shares elements with sizes"});
  CHECK(error_of([&] { syev_batched("V", "L", a, Vectors("", 5, 2), info); }) ==
        Has{"the second extent of values is 2; it must be 3"});
  CHECK(error_of([&] { gels_batched(Batch("", 5, 3, 4), b, sizes, info); }) ==
        Has{"it must be 4, the greater of"});
  CHECK(error_of([&] { gtsv_batched(Vectors("", 5, 3), b, Vectors("", 5, 2), a, info); }) ==
        Has{"lower is 3; it must be 2, one less than"});
  CHECK(error_of([&] { gels_batched(typename Batch::const_type(a), b, sizes, info, {}, 2); }) ==
        Has{"tolerance is 2; it must be below 1"});
  Kokkos::deep_copy(sizes, 4);
  CHECK(error_of([&] { potrf_batched("L", a, info, sizes); }) ==
        Has{"a size of matrix 0 is 4; it must be from 0 to 3"});
  CHECK(to_vector(Space(), info) == std::vector<int>(5));
}

TEST_SUITE("batched_solvers") {
  TEST_CASE("orders for a thread") { check_orders({0, 1, 2, 3, 5, 8}, 133, false, 4); }
  TEST_CASE("orders for a warp") { check_orders({9, 16, 17, 32}, 19, false, 4); }
  TEST_CASE("orders for a block") { check_orders({33, 53, 67}, 9, false, 2); }
  TEST_CASE("orders for panels") { check_orders({101, 131}, 2, false, 2); }
  TEST_CASE("many interleaved systems of a large order") {
    Random random(8);
    check_batch(random, {{Solver::lu, 'C'}, {}, {83, 83, 1}, 67, StackLayouts::left});
    check_batch(random, {{Solver::cholesky, 'U'}, {}, {83, 83, 2}, 67, StackLayouts::left});
  }
  TEST_CASE("sizes that differ") {
    check_orders({1, 6, 23}, 37, true, 2);
    check_orders({70}, 9, true);
  }

  TEST_CASE("tall systems that outgrow the cache, of every kind") {
    Random random(7);
    check_batch(random, {{Solver::gels}, {}, {811, 41, 1}, 9});
    check_batch(random, {{Solver::gels}, {.single = true}, {1303, 39, 3}, 9});
  }

  TEST_CASE("a rank that no diagonal shows is found, and raises no floating-point flag") {
    constexpr int n = 170;
    const Kokkos::View<double***, Kokkos::HostSpace> a("a", 1, n, n);
    const Kokkos::View<double**, Kokkos::HostSpace> b("b", 1, n);
    const Kokkos::View<int*, Kokkos::HostSpace> rank("rank", 1);
    const Kokkos::View<int*, Kokkos::HostSpace> info("info", 1);
    for (int i = 0; i < n; ++i) {
      a(0, i, i) = b(0, i) = 1;
      if (i > 0) a(0, i - 1, i) = -1000;
    }
    std::feclearexcept(FE_ALL_EXCEPT);
    gels_batched(a, b, rank, info);
    CHECK(std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO) == 0);
    CHECK(rank(0) == n - 1);
    CHECK(info(0) == 0);
  }

  TEST_CASE("no order is refused") {
    Random random(5);
    check_batch(random, {{Solver::gesv}, {}, {515, 515, 1}, 1, StackLayouts::right});
    check_batch(random, {{Solver::cholesky, 'L'}, {.single = true}, {515, 515, 1}, 1});
    check_batch(random, {{Solver::lu, 'C'}, {}, {301, 301, 1}, 2, StackLayouts::left});
    check_batch(random, {{Solver::syev, 'N'}, {}, {260, 260, 1}, 1});
  }

  TEST_CASE("a wrong argument is named, and nothing is written") {
    on_test_space([]<class Space>(const Space& /*space*/) { check_solver_refusals<Space>(); });
  }
}

}  // namespace
}  // namespace lockstep::test
