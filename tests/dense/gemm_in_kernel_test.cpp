#include <doctest/doctest.h>

#include <lockstep/dense/gemm_in_kernel.hpp>

#include "support/batch_views.hpp"
#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

/// A user's kernel, with a thread or a team for each product.
template <char TransA, char TransB, class A, class B, class C>
struct UserProducts {
  using Team = typename Kokkos::TeamPolicy<typename C::execution_space>::member_type;

  typename C::value_type alpha;
  A a;
  B b;
  typename C::value_type beta;
  C c;

  template <class View>
  KOKKOS_FUNCTION static auto matrix(const View& stack, Index i) {
    return Kokkos::subview(stack, i, Kokkos::ALL(), Kokkos::ALL());
  }
  KOKKOS_FUNCTION void operator()(Index i) const {
    gemm_in_thread<TransA, TransB>(alpha, matrix(a, i), matrix(b, i), beta, matrix(c, i));
  }
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int i = team.league_rank();
    gemm_in_team<TransA, TransB>(team, alpha, matrix(a, i), matrix(b, i), beta, matrix(c, i));
  }
};

/// `A`, `B` and `C` are the data types of the Views.
template <char TransA, char TransB, class A, class B, class C, class Space>
void check_in_kernel(const Space& space, const BatchedProblem& p) {
  using T = typename Strided<C, Space>::value_type;
  for (const bool by_teams : {false, true}) {
    const auto run = [&](void* buffer) {
      const UserProducts<TransA, TransB, Strided<A, Space>, Strided<B, Space>, Strided<C, Space>>
          kernel{weight_as<T>(p.alpha), view_in<T, Space>(buffer, p.a),
                 view_in<T, Space>(buffer, p.b), weight_as<T>(p.beta),
                 view_in<T, Space>(buffer, p.c)};
      if (by_teams) {
        const auto teams = static_cast<int>(p.c.count);
        Kokkos::parallel_for(Kokkos::TeamPolicy<Space>(space, teams, on_gpu() ? 8 : 1, 4), kernel);
      } else {
        Kokkos::parallel_for(detail::range(space, p.c.count), kernel);
      }
      space.fence();
    };
    CAPTURE(by_teams);
    CHECK(p.fault(p.solve(run)) == "");
  }
}

TEST_SUITE("gemm_in_kernel") {
  TEST_CASE("random shapes, strides and weights") {
    on_test_space([](auto space) {
      using Z = Kokkos::complex<float>;
      Random random(35);
      for (int trial = 0; trial < 60; ++trial) {
        const auto problem = [&](perf::ScalarType type, const char* ops) {
          const auto extent = [&] { return between(random, 0, 13); };
          return random_batch(random, type, {5, extent(), extent(), extent()}, StackLayouts::any,
                              ops);
        };
        check_in_kernel<'N', 'T', const double***, double***, double***>(space, problem({}, "NT"));
        check_in_kernel<'C', 'N', Z***, Z***, Z***>(
            space, problem({.single = true, .complex = true}, "CN"));
      }
    });
  }

  TEST_CASE("static extents: a transposed A of 3 x 2 has k = 3") {
    on_test_space([](auto space) {
      Random random(36);
      for (int trial = 0; trial < 20; ++trial) {
        check_in_kernel<'T', 'N', double* [3][2], double* [3][5], double* [2][5]>(
            space, random_batch(random, {}, {7, 2, 5, 3}, StackLayouts::any, "TN"));
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
