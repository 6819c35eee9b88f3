#include <doctest/doctest.h>

#include <lockstep/dense/lu_batched.hpp>

#include "support/batch_views.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

/// Factors and solves systems of one shape as a batch, either one after another in memory or
/// interleaved. Returns their infos.
template <class T>
std::vector<int> solve_as_batch(std::vector<System<T>>& systems, char op, bool is_interleaved) {
  using Real = RealOf<T>;
  const System<T> shape = systems[0];
  const Index count = std::ssize(systems);
  const Index size = std::ssize(shape.buffer);
  const Index to_next = is_interleaved ? 1 : size;
  const Index spread = is_interleaved ? count : 1;
  std::vector<T> all(count * size);
  for (Index e = 0; e < count * size; ++e) {
    all[e / size * to_next + e % size * spread] = systems[e / size].buffer[e % size];
  }

  std::vector<int> infos;
  on_test_space([&]<class Space>(const Space& usual) {
    const Space space = new_instance(usual);
    const auto* const reals = reinterpret_cast<const Real*>(all.data());
    constexpr std::size_t parts = std::is_floating_point_v<T> ? 1 : 2;
    const auto copy = to_view(space, std::vector<Real>(reals, reals + all.size() * parts));
    const auto view = [&](const Placement& at) {
      return view_in<T, Space>(copy.data(),
                               {at.offset * spread,
                                count,
                                at.rows,
                                at.cols,
                                {to_next, at.strides.row * spread, at.strides.col * spread}});
    };
    const Index n = shape.a.rows;
    const auto flat = to_view(space, std::vector<int>(count * n));
    const Kokkos::View<int**, Kokkos::LayoutRight, Space> pivots(flat.data(), count, n);
    const auto info = to_view(space, std::vector<int>(count, -1));
    getrf_batched(space, view(shape.a), pivots, info);
    getrs_batched(space, &op, view(shape.a), pivots, view(shape.b));

    infos = to_vector(space, info);
    std::ranges::copy(to_vector(space, copy), reinterpret_cast<Real*>(all.data()));
    for (Index e = 0; e < count * size; ++e) {
      systems[e / size].buffer[e % size] = all[e / size * to_next + e % size * spread];
    }
    const std::vector<int> rows = to_vector(space, flat);
    for (Index s = 0; s < count; ++s) {
      std::copy_n(reinterpret_cast<const char*>(rows.data() + s * n), n * sizeof(int),
                  reinterpret_cast<char*>(systems[s].buffer.data()));
    }
  });
  return infos;
}

template <class Space>
void check_batch_refusals() {
  const Kokkos::View<double***, Space> a("a", 5, 3, 3);
  const Kokkos::View<double**, Space> b("b", 5, 3);
  const Kokkos::View<int**, Space> pivots("pivots", 5, 3);
  const Kokkos::View<int*, Space> info("info", 5);
  using Batch = Kokkos::View<double***, Space>;
  CHECK(error_of([&] { getrf_batched(Batch("a", 5, 3, 2), pivots, info); }) ==
        Has{"A is 3 x 2; it must be square"});
  CHECK(error_of([&] { getrf_batched(Batch("a", 4, 3, 3), pivots, info); }) ==
        Has{"pivots is a batch of 5; it must be a batch of 4"});
  CHECK(error_of([&] { getrf_batched(a, pivots, Kokkos::subview(pivots, Kokkos::ALL, 0)); }) ==
        Has{"info shares elements with pivots"});
  CHECK(error_of([&] { getrs_batched("X", a, pivots, b); }) == Has{R"(trans is "X")"});
  CHECK(error_of([&] { getrs_batched("N", a, pivots, Batch("b", 5, 2, 1)); }) ==
        Has{"the second extent of B is 2; it must be 3"});
  CHECK(error_of([&] { getrs_batched("N", a, pivots, b); }) == "(no error)");  // on pivots of 0
}

TEST_SUITE("lu_batched") {
  TEST_CASE_TEMPLATE("each system gets its own pivots and solution", T, LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (const Index n : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33}) {
      INFO(n);
      std::vector<System<T>> before;
      before.reserve(37);
      while (before.size() < 37) before.emplace_back(random, n, n, 1 + n % 3);
      auto after = before;
      const char op = "NTC"[between(random, 0, 2)];
      CHECK(solve_as_batch(after, op, n % 2 == 0) == std::vector<int>(37));
      for (std::size_t s = 0; s < before.size(); ++s) {
        const System<T>& old = before[s];
        CHECK(fault_of_factors(old.exact(old.a), after[s].exact(old.a), after[s].pivots()) == "");
        CHECK(fault_of_solution(old.exact(old.a).under(op), after[s].exact(old.b), old.exact(old.b),
                                8) == "");
        CHECK(after[s].has_changed_only(old, {old.a, old.b, old.for_pivots}));
      }
    }
  }

  TEST_CASE("NaN, a singular matrix and a tiny one affect only themselves") {
    Random random(2);
    for (const Index n : {2, 8, 10, 34}) {
      std::vector systems(5, System<double>(random, n, n, 1));
      const Placement a = systems[0].a;
      systems[0].set(a, [](Index, Index) { return not_a_number<double>(); });
      for (Index i = 0; i < n; ++i) systems[1](a, i, 1) = 0;
      systems[2].set(a, [&](Index i, Index j) { return i + j == n - 1 ? 1e-306 : 0; });
      systems[3].set(a, [&](Index i, Index j) { return i + j == n - 1 ? 1e-310 : 0; });
      const auto before = systems;
      CHECK(solve_as_batch(systems, 'N', true) == std::vector{1, 2, 0, 0, 0});
      CHECK(
          std::ranges::all_of(systems[0].pivots(), [&](int row) { return row >= 1 && row <= n; }));
      for (int s = 1; s < 5; ++s) {
        CHECK(fault_of_factors(before[s].exact(a), systems[s].exact(a), systems[s].pivots()) == "");
      }
    }
  }

  TEST_CASE("a wrong argument is named") {
    on_test_space([]<class Space>(const Space& /*space*/) { check_batch_refusals<Space>(); });
  }
}

}  // namespace
}  // namespace lockstep::test
