#include <doctest/doctest.h>

#include <numeric>
#include <utility>

#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

struct SumAndDifference {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow /*flow*/, Real a, Real b) const {
    return {{a + b, a - b}};
  }
};

std::vector<float> counting(Index size) {
  std::vector<float> values(size);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

/// `size` elements of a View, `stride` apart.
template <class View>
auto slice(const View& view, Index first, Index size, Index stride) {
  return Kokkos::View<float*, Kokkos::LayoutStride, typename View::memory_space,
                      Kokkos::MemoryUnmanaged>(view.data() + first,
                                               Kokkos::LayoutStride(size, stride));
}

template <class Space, class Strategy>
void check_slices(const Space& space, Strategy strategy, Index size, Index stride) {
  // Four slices, interleaved or one after the other. The first output is the first input.
  const Index gap = stride == 1 ? size + 1 : 1;
  std::vector<float> expected = counting(4 * size + 4);
  const auto memory = to_view(space, expected);
  const auto part = [&](Index number) { return slice(memory, number * gap, size, stride); };
  transform("slices", space, strategy, SumAndDifference{}, inputs(part(0), part(1)),
            outputs(part(0), part(2)));

  for (Index at = 0; at < size * stride; at += stride) {
    expected[at + 2 * gap] = expected[at] - expected[at + gap];
    expected[at] += expected[at + gap];
  }
  CHECK(to_vector(space, memory) == expected);
}

TEST_SUITE("transform") {
  TEST_CASE("any length and stride, in place, with nothing else written") {
    on_test_space([](auto space) {
      const auto instance = new_instance(space);
      for (const Index size : {0, 1, 3, 15, 16, 17, 2047, 2048, 2049, 10001}) {
        for (const Index stride : {1, 4}) {
          CAPTURE(size);
          check_slices(instance, branching, size, stride);
          check_slices(instance, flattened, size, stride);
          check_slices(instance, regrouped, size, stride);
          check_slices(instance, regrouped_globally, size, stride);
        }
      }
    });
  }

  TEST_CASE("a CPU's threads get equal shares, also of few elements") {
    for (const Index threads : {1, 2, 7, 16}) {
      for (const Index size : {1, 100, 4096, 30'000, 100'000, 1'000'001}) {
        const Index length = detail::stretch_length(size, threads);
        const Index turns = detail::ceil_div(detail::ceil_div(size, length), threads);
        CHECK(length <= detail::stretch);
        CHECK(turns * length <= size / threads + 32 * turns);
      }
    }
  }

  TEST_CASE("autotuned runs every call exactly once, and remembers its choice by label") {
    on_test_space([](auto space) {
      const auto sum = to_view(space, std::vector<float>(3000));
      const auto ones = to_view(space, std::vector<float>(3000, 1));
      const auto difference = to_view(space, std::vector<float>(3000));
      CHECK(chosen_strategy("count").empty());
      for (int call = 0; call < 300; ++call) {
        transform("count", space, autotuned, SumAndDifference{}, inputs(sum, ones),
                  outputs(sum, difference));
      }
      CHECK(to_vector(space, sum) == std::vector<float>(3000, 300));
      CHECK_FALSE(chosen_strategy("count").empty());
      CHECK(chosen_strategy("another").empty());
    });
  }

  TEST_CASE("a wrong View is named, and nothing is written") {
    on_test_space([](auto space) {
      const auto memory = to_view(space, counting(40));
      const auto at = [&](Index first, Index size = 8, Index stride = 1) {
        return slice(memory, first, size, stride);
      };
      const auto error = [&](auto b, auto sum, auto difference) {
        return error_of([&] {
          transform("eos", space, flattened, SumAndDifference{}, inputs(at(0), b),
                    outputs(sum, difference));
        });
      };
      CHECK(error(at(10, 7), at(20), at(30)) ==
            Has{R"("eos": input 2 has 7 elements; it must have 8)"});
      CHECK(error(at(10), at(20), at(30, 9)) == Has{"output 2 has 9 elements"});
      CHECK(error(at(10), at(11), at(30)) == Has{"output 1 partly overlaps input 2"});
      CHECK(error(at(10), at(20), at(20)) == Has{"output 2 shares elements with output 1"});
      CHECK(error(at(10), at(20, 8, 0), at(30)) == Has{"output 1 has stride 0"});
      CHECK(to_vector(space, memory) == counting(40));
    });
  }
}

}  // namespace
}  // namespace lockstep::test
