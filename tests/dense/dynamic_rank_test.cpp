#include <doctest/doctest.h>

#include <Kokkos_DynRankView.hpp>

#include <lockstep/core/reproducible_sum.hpp>
#include <lockstep/dense/gemm_batched.hpp>
#include <lockstep/dense/gemm_in_kernel.hpp>
#include <lockstep/dense/lu.hpp>
#include <lockstep/dense/lu_batched.hpp>
#include <lockstep/flow/for_each.hpp>
#include <lockstep/flow/transform.hpp>
#include <lockstep/fused/epilogue.hpp>
#include <lockstep/small/lu.hpp>
#include <lockstep/sparse/spmv.hpp>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

template <class Dynamic>
struct SolveInKernel {
  Dynamic a;
  Dynamic x;
  Dynamic y;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    gemv_in_thread(1, a, x, 0, y);
    gesv_in_thread(a, x);
  }
};

struct Subtract {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x, Real y) const {
    return x - y;
  }
};

template <class Dynamic>
struct SumOfSquares {
  ConstLaneView<Dynamic> x;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int i, Real& sum) const {
    sum += x(i) * x(i);
  }
};

template <class Space>
void check_dynamic_ranks(const Space& space) {
  using Dynamic = Kokkos::DynRankView<double, Kokkos::LayoutRight, Space>;
  using Numbers = std::vector<double>;
  std::vector<perf::Array<double, Space>> owners;
  const auto make = [&](const Numbers& values, auto... extents) {
    return Dynamic(owners.emplace_back(to_view(space, values)).data(), extents...);
  };
  const auto values_of = [&](const Dynamic& view) {
    return to_vector(space, Kokkos::View<double*, Space>(view.data(), view.size()));
  };
  const Numbers matrix{0, 2, 4, 2};  // it takes (1, 3) to (6, 10)

  const Dynamic square = make({0, 0, 0, 0}, 2, 2);
  gemm(space, "N", "T", 1, make(matrix, 2, 2), make(matrix, 2, 2), 0, square);
  CHECK(values_of(square) == Numbers{4, 4, 4, 20});

  const Dynamic b = make({6, 10}, 2);
  gesv(space, make(matrix, 2, 2), b, Kokkos::DynRankView<int, Space>("pivots", 2));
  CHECK(values_of(b) == Numbers{1, 3});
  CHECK(reproducible_sum(space, b) == 4);

  const Dynamic products = make({0, 0, 0, 0}, 2, 2, 1);
  gemm_batched(space, "N", "N", 1, make(matrix, 2, 2), make({1, 3, 1, 0}, 2, 2, 1), 0, products);
  CHECK(values_of(products) == Numbers{6, 10, 0, 4});

  const Dynamic sides = make({6, 10}, 1, 2);
  const Kokkos::DynRankView<int, Space> pivots("pivots", 1, 2);
  const Kokkos::DynRankView<int, Space> info("info", 1);
  gesv_batched(space, make(matrix, 1, 2, 2), sides, pivots, info);
  CHECK(values_of(sides) == Numbers{1, 3});

  const SolveInKernel<Dynamic> kernel{make(matrix, 2, 2), make({6, 10}, 2), make({0, 0}, 2)};
  Kokkos::parallel_for(detail::range(space, 1), kernel);
  CHECK(values_of(kernel.x) == Numbers{1, 3});
  CHECK(values_of(kernel.y) == Numbers{20, 44});

  using Ints = Kokkos::DynRankView<int, Space>;
  const CsrMatrix sparse(space, 2, Ints(to_view(space, std::vector{0, 1, 3})),
                         Ints(to_view(space, std::vector{1, 0, 1})), make({2, 4, 2}, 3));
  spmv(space, 1, sparse, kernel.x, 0, kernel.y);
  CHECK(values_of(kernel.y) == Numbers{6, 10});

  gemm(space, "N", "N", 1, make(matrix, 2, 2), make({1, 0, 0, 1}, 2, 2), 0, square,
       epilogue(branching, Subtract{}, per_row(b)));
  CHECK(values_of(square) == Numbers{-1, 1, 1, -1});

  const auto subtract = [&](const Dynamic& x, const Dynamic& y) {
    transform("subtract", space, flattened, Subtract{}, inputs(x, y), outputs(x));
    return values_of(x);
  };
  CHECK(subtract(make({5, 7}, 2), b) == Numbers{4, 4});
  CHECK(subtract(make(matrix, 2, 2), square) == Numbers{1, 1, 3, 3});
  CHECK(subtract(make(matrix, 2, 2, 1), products) == Numbers{-6, -8, 4, -2});
  CHECK(error_of([&] { subtract(square, b); }) == Has{"has rank 1; it must have rank 2"});

  const Dynamic sum = make({0});
  for_each("squares", detail::range(space, 2), skipping, SumOfSquares<Dynamic>{b}, sum);
  CHECK(values_of(sum) == Numbers{10});

  CHECK(error_of([&] { getrf_batched(space, Dynamic("flat", 2, 2), pivots, info); }) ==
        Has{R"(the DynRankView "flat" has rank 2; it must have rank 3)"});
  CHECK(error_of([&] { gemm(space, "N", "N", 1, products, square, 0, square); }) ==
        Has{"has rank 3; it must have rank 1 or 2"});
}

TEST_SUITE("dynamic_rank") {
  TEST_CASE("a DynRankView stands for a View of its rank") {
    on_test_space([](auto space) { check_dynamic_ranks(space); });
  }
}

}  // namespace
}  // namespace lockstep::test
