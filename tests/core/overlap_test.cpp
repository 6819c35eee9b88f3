#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include <lockstep/core/detail/overlap.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t arena_bytes = 1024;

/// How often each byte of the arena is covered.
std::array<int, arena_bytes> coverage(const char* arena, const Footprint& f) {
  std::array<int, arena_bytes> counts{};
  for (Index i = 0; i < f.rows; ++i) {
    for (Index j = 0; j < f.cols; ++j) {
      const Index first = (static_cast<const char*>(f.data) - arena) +
                          (i * f.row_stride + j * f.col_stride) * f.element_bytes;
      for (Index byte = 0; byte < f.element_bytes; ++byte) ++counts.at(first + byte);
    }
  }
  return counts;
}

TEST_SUITE("overlap") {
  TEST_CASE("agrees with marking every byte") {
    const std::array<char, arena_bytes> arena{};
    std::mt19937 random(1);
    const auto below = [&](Index limit) { return static_cast<Index>(random() % limit); };
    const auto any_footprint = [&] {
      return Footprint{
          &arena[2 * below(60)], 2 + 2 * below(2), below(6), below(20), below(6), below(20)};
    };
    int wrong = 0;
    int overlapping = 0;
    constexpr int trials = 20000;
    for (int trial = 0; trial < trials; ++trial) {
      const Footprint a = any_footprint();
      const Footprint b = any_footprint();
      const auto in_a = coverage(arena.data(), a);
      const auto in_b = coverage(arena.data(), b);
      const bool shared = !std::ranges::equal(in_a, in_b, [](int x, int y) { return x * y == 0; });
      overlapping += shared ? 1 : 0;
      wrong += overlap(a, b) != shared ? 1 : 0;
      wrong += overlaps_itself(a) != (std::ranges::max(in_a) > 1) ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(overlapping > trials / 10);
    CHECK(overlapping < trials * 9 / 10);
  }
}

}  // namespace
}  // namespace lockstep::detail
