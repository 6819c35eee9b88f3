#include <cmath>

#include <lockstep/flow/random.hpp>

#include "flow/neutrons.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

constexpr std::uint64_t seed = 0x0123'4567'89AB'CDEF;

struct Draws {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow flow, Real draw) const {
    return flow.branch(
        draw > 1, [&](auto f) { return random_pair<Real>(f, seed, Like<Real, int>(draw)); },
        [&](auto f) { return random_pair<Real>(seed, Like<Real, int>(f.element()), 0); });
  }
};

TEST_SUITE("random") {
  TEST_CASE("the generator gives the published answers of Philox4x32-10") {
    using Words = std::array<std::uint32_t, 4>;
    const auto generate = [](Words counter, std::uint64_t key) {
      const auto x =
          detail::philox<std::uint32_t>({{counter[0], counter[1], counter[2], counter[3]}}, key);
      return Words{x[0], x[1], x[2], x[3]};
    };
    CHECK(generate({}, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(generate({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0'a4093822) ==
          Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
  }

  TEST_CASE("the numbers depend on seed, element and draw alone") {
    const Columns<double, 1> draws{whole_numbers<double>(4500, 1, 4)};
    Columns<double, 2> expected;
    for (const double draw : draws[0]) {
      const auto element = static_cast<Index>(expected[0].size());
      const perf::PlainRandom plain(seed, element, draw > 1 ? static_cast<int>(draw) : 0);
      expected[0].push_back(plain.first);
      expected[1].push_back(plain.second);
    }
    for_each_strategy<2>(
        Draws{}, draws, [&](const auto& found) { CHECK(found == expected); }, main_strategies);

    constexpr Index far = (Index{5} << 32) + 3;
    CHECK(Draws{}(keyed(branching, far), 2.0)[1] == perf::PlainRandom(seed, far, 2).second);
    CHECK(random_pair<double>(seed, far, 2)[0] == perf::PlainRandom(seed, far, 2).first);
    CHECK(keyed(flattened, far).element() == far);
  }

  TEST_CASE("floats are uniform, uncorrelated, and never 0 or 1") {
    constexpr int size = 100'000;
    for_each_strategy<2>(Draws{}, Columns<float, 1>{std::vector<float>(size)}, [&](const auto& r) {
      double mean = 0;
      double square = 0;
      double product = 0;
      for (int i = 0; i < size; ++i) {
        mean += r[0][i];
        square += r[1][i] * r[1][i];
        product += r[0][i] * r[1][i] * r[0][(i + 1) % size];
      }
      const double five_sigma = 5 * 0.3 / std::sqrt(size);
      CHECK(std::abs(mean / size - 0.5) < five_sigma);
      CHECK(std::abs(square / size - 1.0 / 3) < five_sigma);
      CHECK(std::abs(product / size - 0.125) < five_sigma);
    });
    CHECK(detail::unit_interval<float>(0U, 0U) == 0x1p-24F);
    CHECK(detail::unit_interval<float>(~0U, ~0U) == 1 - 0x1p-24F);
    CHECK(detail::unit_interval<double>(0U, 0U) == 0x1p-53);
    CHECK(detail::unit_interval<double>(~0U, ~0U) == 1 - 0x1p-53);
  }
}

}  // namespace
}  // namespace lockstep::test
