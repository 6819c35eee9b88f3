#include <cstdint>

#include <lockstep/flow/math.hpp>

#include "support/flow.hpp"

namespace lockstep::test {
namespace {

struct GuardedDivision {
  template <class Flow, class Int>
  KOKKOS_FUNCTION Kokkos::Array<Int, 2> operator()(Flow flow, Int a, Int b) const {
    using Pair = Kokkos::Array<Int, 2>;
    return flow.branch(
        b == 0 || (b == -1 && a < -1'000'000), [](auto) { return Pair{{0, 0}}; },
        [&](auto) { return Pair{{a / b, a % b}}; });
  }
};

struct IntegerOperations {
  template <class Flow, class Int>
  KOKKOS_FUNCTION Kokkos::Array<Int, 6> operator()(Flow flow, Int a, Int b) const {
    return {{a * b - (a + 3), (a & b) ^ (~a | 5), a >> (b & 3) << 2, lockstep::abs(a),
             lockstep::min(a, b), flow.select(a < b, 7, 2) / 2}};
  }
};

template <class Real>
struct Mixed {
  Like<Real, int> whole;
  Like<Real, bool> is_odd;
  struct {
    Real scaled;
  } inner;
};

struct Converts {
  template <class Flow, class Small, class Real>
  KOKKOS_FUNCTION Mixed<Real> operator()(Flow flow, Small n, Real x) const {
    const Like<Real, int> whole(x);
    return flow.branch(
        n > 0 && x < 50, [&](auto) { return Mixed<Real>{whole, whole % 2 == 1, {n * x}}; },
        [&](auto) { return Mixed<Real>{-n, false, {x}}; });
  }
};

/// A float and a bool decide, in a kernel that also has doubles.
struct MixedPrecision {
  template <class Flow, class Flag, class Float, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Flag flag, Float narrow, Real x) const {
    const auto scale = [](auto y, auto factor) { return y * (factor - 1); };
    const Real tiny = flow.branch(
        narrow > 0, [&](auto f) { return f.call(scale, narrow, 1 + 0x1p-40); },
        [&](auto f) { return f.call(scale, narrow, 1.0); });
    Like<Real, int> count = 0;
    const auto halved = flow.loop(2, 1.0, [](auto, Real& y) { return (y /= 2) < 0; });
    ++count <<= 2;
    return x * flow.select(narrow > 0, 0.1, 0.3) + tiny +
           flow.select(flag, count * 0.25, halved.state);
  }
};

TEST_SUITE("integers") {
  TEST_CASE_TEMPLATE("a division that a lane does not take cannot crash", Int, int, std::int64_t) {
    const Columns<Int, 2> pairs{
        {{7, 7, std::numeric_limits<Int>::min(), -7, 9}, {1, 0, -1, 2, -1}}};
    for_each_strategy<2>(GuardedDivision{}, pairs, [](const Columns<Int, 2>& results) {
      CHECK(results == Columns<Int, 2>{{{7, 0, 0, -3, -9}, {0, 0, 0, -1, 0}}});
    });
  }

  TEST_CASE("the operations are those of plain C++") {
    const Columns<int, 2> in{whole_numbers<int>(500, -999, 999, 1),
                             whole_numbers<int>(500, -9, 9, 2)};
    Columns<int, 6> expected;
    for (std::size_t i = 0; i < in[0].size(); ++i) {
      const int a = in[0][i];
      const int b = in[1][i];
      const std::array row{a * b - (a + 3), (a & b) ^ (~a | 5), a >> (b & 3) << 2,
                           std::abs(a),     std::min(a, b),     a < b ? 3 : 1};
      for (std::size_t o = 0; o < row.size(); ++o) expected[o].push_back(row[o]);
    }
    for_each_strategy<6>(IntegerOperations{}, in,
                         [&](const auto& found) { CHECK(found == expected); });
  }

  TEST_CASE("constants keep their precision, whatever is compared") {
    with_each(in_order, []<class Space>(Space space, auto strategy) {
      const Kokkos::View<bool*, typename Space::memory_space> flags("flags", 2);
      Kokkos::deep_copy(Kokkos::subview(flags, 0), true);
      const auto x = to_view(space, std::vector{1.0, 1.0});
      transform("mixed", space, strategy, MixedPrecision{},
                inputs(flags, to_view(space, std::vector{1.0F, -1.0F}), x), outputs(x));
      CHECK(to_vector(space, x) == std::vector{0.1 + 0x1p-40 + 1, 0.3 + 0.25});
    });
  }

  TEST_CASE_TEMPLATE("Views of several types meet in a struct", Real, float, double) {
    with_each(main_strategies, [](auto space, auto strategy) {
      const auto whole = to_view(space, std::vector<int>(4));
      const auto is_odd = to_view(space, std::vector<std::uint8_t>(4));
      const auto scaled = to_view(space, std::vector<Real>(4));
      transform("mixed", space, strategy, Converts{},
                inputs(to_view(space, std::vector<std::int8_t>{2, -3, 4, 100}),
                       to_view(space, std::vector<Real>{3.5, 1.5, 60, 2.25})),
                outputs(whole, is_odd, scaled));
      CHECK(to_vector(space, whole) == std::vector{3, 3, -4, 2});
      CHECK(to_vector(space, is_odd) == std::vector<std::uint8_t>{1, 0, 0, 0});
      CHECK(to_vector(space, scaled) == std::vector<Real>{7, 1.5, 60, 225});
    });
  }
}

}  // namespace
}  // namespace lockstep::test
