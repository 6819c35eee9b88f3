#include <doctest/doctest.h>

#include <limits>
#include <vector>

#include <lockstep/flow/for_each.hpp>
#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/statements.hpp>
#include <lockstep/small/leading.hpp>

#include "small/calls.hpp"
#include "support/batch_views.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

template <class Real, int N>
struct ArraySlots {
  Real a[N][N], b[N][N], other[N][N], banded[2 * band_below + band_above + 1][N];
  Real vector[N], lower[N - 1], upper[N - 1], work[3 * N];
  Kokkos::Array<Like<Real, int>, N> ints;

  KOKKOS_FUNCTION auto& band() { return banded; }
  KOKKOS_FUNCTION auto first_column() { return leading(b, N, 1); }
  KOKKOS_FUNCTION void keep(const Real& value) { vector[0] = value; }
  KOKKOS_FUNCTION void keep_rank(const Like<Real, int>& rank) { ints[0] = rank; }
};

/// A user's kernel that copies a system to local arrays. It has only the systems of one parity take
/// part, so that the calls run under a mask.
template <class T, int N, class Space>
struct LocalSolvers {
  SmallCall call;
  int parity;
  LaneView<Strided<T***, Space>> numbers[slots];
  LaneView<Strided<int***, Space>> ints, status;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int system) const {
    using Real = Like<Int, T>;
    ArraySlots<Real, N> own{};
    const auto for_each_entry = [&](const auto& visit) {
      Real* const firsts[slots] = {
          own.a[0],   own.b[0],
          own.vector, call.solver == Solver::gbsv ? own.banded[0] : own.other[0],
          own.lower,  own.upper};
      for (int slot = 0; slot < slots; ++slot) {
        const int cols = static_cast<int>(numbers[slot].extent(2));
        for (int e = 0; e < static_cast<int>(numbers[slot].extent(1)) * cols; ++e) {
          visit(firsts[slot][e], numbers[slot](system, e / cols, e % cols));
        }
      }
    };
    for_each_entry([](Real& local, const auto& stored) { local = stored; });
    for (int i = 0; i < N; ++i) own.ints[i] = ints(system, i, 0);
    Like<Int, int> result = status(system, 0, 0);
    LOCKSTEP_IF (system % 2 == parity) {
      result = solve<Like<Int, int>>(own);
    }
    for_each_entry([](const Real& local, auto&& stored) { stored = local; });
    for (int i = 0; i < N; ++i) ints(system, i, 0) = own.ints[i];
    status(system, 0, 0) = result;
  }

  /// Not inlined, or the compiler would take minutes over one huge function.
  template <class Int, class Slots>
  [[gnu::noinline]] KOKKOS_FUNCTION Int solve(Slots& own) const {
    if (call.solver == Solver::polar) return polar_in_thread(own.a, own.b, own.other);
    if (call.solver < Solver::geqrf) return call_for_any_numbers<Int>(call, own);
    return call_for_real_numbers<Int>(call, own);
  }
};

template <class T, int N, class Strategy>
void check_local_arrays(Strategy strategy) {
  on_test_space([&]<class Space>(const Space& space) {
    Random random(N);
    std::vector<SmallCall> calls(std::begin(every_call), std::end(every_call));
    calls.push_back({Solver::polar});
    for (const SmallCall& call : calls) {
      const SmallTrial trial{call, {.single = sizeof(T) == 4}, {N, N, N}, 205};
      const auto solve = [&](const PlacedSystems& placed) {
        LocalSolvers<T, N, Space> kernel{call,
                                         0,
                                         {},
                                         view_in<int, Space>(placed.int_buffer, placed.ints),
                                         view_in<int, Space>(placed.int_buffer, placed.status)};
        for (int slot = 0; slot < slots; ++slot) {
          kernel.numbers[slot] = view_in<T, Space>(placed.buffer, placed.numbers[slot]);
        }
        for (const int parity : {0, 1}) {
          kernel.parity = parity;
          for_each<T>("small", Kokkos::RangePolicy<Space>(space, 0, trial.count), strategy, kernel);
        }
        space.fence();
      };
      CHECK(fault_of(random, trial, solve) == "");
    }
  });
}

TEST_SUITE("small_arrays") {
  TEST_CASE("order 2, as plain numbers") { check_local_arrays<double, 2>(branching); }
  TEST_CASE("order 3, across lanes") { check_local_arrays<double, 3>(skipping); }
  TEST_CASE("order 9, across lanes") { check_local_arrays<float, 9>(skipping); }

  TEST_CASE("static extents need no work, and part of an array can be used") {
    const double a[3][3] = {{0, 2, 0}, {3, 0, 0}, {0, 0, 4}};
    CHECK(determinant_in_thread(a) == -24);
    CHECK(determinant_in_thread(leading(a, 2, 2)) == -6);

    double inverse[2][2] = {{0, 2}, {4, 0}};
    CHECK(inverse_in_thread(inverse) == 0);
    CHECK(inverse[0][1] == 0.25);

    double values[3] = {};
    CHECK(svd_in_thread(a, values) == 0);
    CHECK(values[0] == 4);
    CHECK(values[2] == 2);

    double stress[3][3] = {{5, 0, 0}, {0, 5, 0}, {0, 0, -1}};
    CHECK(syev_in_thread(stress, values) == 0);
    CHECK(std::vector(values, values + 3) == std::vector{-1.0, 5.0, 5.0});

    double twins[2][2] = {{1, 1}, {1, 1}};
    double x[2] = {4, 4};
    CHECK(gels_in_thread(twins, x).rank == 1);
    CHECK(x[0] == doctest::Approx(2).epsilon(1e-14));
    CHECK(x[1] == doctest::Approx(2).epsilon(1e-14));
  }

  TEST_CASE("a result that is not finite has a status, although the pivots are usable") {
    double a[1][1] = {{1e-300}};
    double b[1] = {1e300};
    CHECK(gesv_in_thread(a, b) == 2);
    double band[2][2] = {{0, std::numeric_limits<double>::quiet_NaN()}, {1, 1}};
    double x[2] = {1, 1};
    CHECK(gbsv_in_thread(0, 1, band, x) == 3);
  }

  TEST_CASE("columns of very different sizes keep their digits and their order") {
    float one[1][1] = {{1}};
    float sides[1][2] = {{1e25F, 1e-25F}};
    CHECK(gels_in_thread(one, sides).status == 0);
    CHECK(sides[0][1] == 1e-25F);

    float graded[3][3] = {{1}, {0, 1e-30F}, {0, 0, 1e-25F}};
    float tau[3];
    int columns[3];
    CHECK(geqrf_in_thread(graded, tau, columns) == 0);
    CHECK(columns[1] == 3);
  }

  TEST_CASE("a determinant is right although partial products are out of range") {
    const double a[4][4] = {{0x1p900}, {0, 0x1p900}, {0, 0, 0x3p-900}, {0, 0, 0, 0x1p-901}};
    CHECK(determinant_in_thread(a) == 1.5);
  }
}

}  // namespace
}  // namespace lockstep::test
