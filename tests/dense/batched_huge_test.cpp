// Offsets past 2^31.

#include <doctest/doctest.h>

#include <memory>

#include <lockstep/dense/gemm_batched.hpp>

#include "support/batch_views.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

template <class Space>
std::shared_ptr<void> vast_floats(Index entries) {
  if (!on_gpu()) return guarded_memory(entries * sizeof(float));
  const auto view = std::make_shared<Kokkos::View<float*, Space>>("vast", entries);
  return {view, view->data()};
}

/// A and B get small whole numbers, so C has one right value. Returns how many entries differ.
template <class Space>
Index count_wrong_entries(const Space& space, PlacedStack a_at, PlacedStack b_at,
                          PlacedStack c_at) {
  const auto memory = vast_floats<Space>(c_at.at(c_at.count - 1, c_at.rows - 1, c_at.cols - 1) + 1);
  const auto a = view_in<float, Space>(memory.get(), a_at);
  const auto b = view_in<float, Space>(memory.get(), b_at);
  const auto c = view_in<float, Space>(memory.get(), c_at);
  const auto each_matrix = detail::range(space, c_at.count);
  Kokkos::parallel_for(
      each_matrix, KOKKOS_LAMBDA(Index matrix) {
        for (Index i = 0; i < 2; ++i) {
          for (Index j = 0; j < 2; ++j) {
            a(matrix, i, j) = static_cast<float>(matrix % 101 + 2 * i + j);
            b(matrix, i, j) = static_cast<float>(matrix % 103 + 3 * i - j);
          }
        }
      });
  gemm_batched(space, "N", "N", 1, a, b, 0, c);
  Index wrong = 0;
  Kokkos::parallel_reduce(
      each_matrix,
      KOKKOS_LAMBDA(Index matrix, Index & sum) {
        for (Index i = 0; i < 2; ++i) {
          for (Index j = 0; j < 2; ++j) {
            const Index left = matrix % 101 + 2 * i;
            const Index right = matrix % 103 - j;
            sum += c(matrix, i, j) != static_cast<float>(left * right + (left + 1) * (right + 3));
          }
        }
      },
      wrong);
  return wrong;
}

TEST_SUITE("batched_huge") {
  TEST_CASE("a stride past 2^31, along each axis of every operand") {
    static constexpr Index far = (Index{1} << 31) + 16;
    on_test_space([](auto space) {
      using detail::batched::Steps;
      for (const Steps steps : {Steps{far, 1, 2}, Steps{1, far, 2}, Steps{2, 1, far}}) {
        const auto stack = [&](Index offset) { return PlacedStack{offset, 2, 2, 2, steps}; };
        CHECK(count_wrong_entries(space, stack(0), stack(4), stack(8)) == 0);
      }
    });
  }

  TEST_CASE("operands of more than 2^31 elements") {
    static constexpr Index count = (Index{1} << 29) + 3;
    if (!on_gpu() || device().available_memory() < 13.0 * sizeof(float) * count) return;
    on_test_space([](auto space) {
      using detail::batched::Steps;
      for (const Steps steps : {Steps{4, 2, 1}, Steps{1, count, 2 * count}}) {
        const auto stack = [&](Index which) {
          return PlacedStack{which * 4 * count, count, 2, 2, steps};
        };
        CHECK(count_wrong_entries(space, stack(0), stack(1), stack(2)) == 0);
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
