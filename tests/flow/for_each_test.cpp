// for_each, for_lanes and their Views, against plain loops on the host.

#include <cmath>
#include <numeric>

#include <lockstep/flow/for_each.hpp>
#include <lockstep/flow/for_lanes.hpp>

#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

constexpr std::tuple loop_strategies{branching, skipping, wide};

template <class Data, class Layout, class Space>
using Shaped = Kokkos::View<Data, Layout, Space, Kokkos::MemoryUnmanaged>;

template <class Space, class Layout>
struct Differences {
  using Field = Shaped<double******, Layout, Space>;
  LaneView<Field> u, out;

  template <class First, class Last>
  KOKKOS_FUNCTION void operator()(First a, int b, int c, int d, int e, Last f) const {
    auto x = u(a, b, c, d, e, f);  // a copy, so that this writes nothing
    x *= 2;
    LOCKSTEP_IF (f > 0 && a > 0) {
      auto&& result = out(a, b, c, d, e, f);
      result = x - u(a - 1, b, c, d, e, f - 1);
      LOCKSTEP_IF (result < 0) result *= a + 10 * f;
    }
  }
};

template <class Layout, Kokkos::Iterate Order, class Space, class Strategy>
void check_rank_six(const Space& space, Strategy strategy, int first, int last) {
  const Layout layout(first, 2, 1, 3, 2, last);
  std::vector<double> u = whole_numbers<double>(Index{12} * first * last, -9, 9);
  std::vector<double> expected(u.size(), 99);
  using Field = typename Differences<Space, Layout>::Field;
  const std::array memory{to_view(space, u), to_view(space, expected)};
  for_each(
      "upwind",
      Kokkos::MDRangePolicy<Space, Kokkos::Rank<6, Order, Order>>(
          space, {0, 0, 0, 1, 0, 0}, {first, 2, 1, 3, 2, last}, {2, 1, 1, 1, 1, 2}),
      strategy,
      Differences<Space, Layout>{Field(memory[0].data(), layout), Field(memory[1].data(), layout)});

  const Shaped<double******, Layout, Kokkos::HostSpace> from(u.data(), layout);
  const Shaped<double******, Layout, Kokkos::HostSpace> to(expected.data(), layout);
  for (int n = 0; n < 8 * first * last; ++n) {
    const auto [a, b, d, e, f] =
        std::array{n / 8 % first, n % 2, 1 + n / 2 % 2, n / 4 % 2, n / 8 / first};
    if (a == 0 || f == 0) continue;
    const double difference = 2 * from(a, b, 0, d, e, f) - from(a - 1, b, 0, d, e, f - 1);
    to(a, b, 0, d, e, f) = difference < 0 ? difference * (a + 10 * f) : difference;
  }
  CHECK(to_vector(space, memory[1]) == expected);
  CHECK(to_vector(space, memory[0]) == u);
}

template <class View>
struct Offsets {
  LaneView<View> u;

  template <class First, class Last>
  KOKKOS_FUNCTION void operator()(First a, int b, Last c) const {
    u(a, b, c) += 100 * a + 10 * b + c;
  }
};

/// The View is part of a larger one, so that only its layout's own dimension is contiguous.
template <class Layout, Kokkos::Iterate Order, class Space>
void check_subview(const Space& space) {
  constexpr int side = 13;
  const auto memory = to_view(space, std::vector<double>(Index{side} * side * side));
  const Shaped<double***, Layout, Space> whole(memory.data(), side, side, side);
  const auto range = std::pair{1, side - 1};
  const auto part = [&] {
    if constexpr (std::is_same_v<Layout, Kokkos::LayoutLeft>) {
      return Kokkos::subview(whole, range, Kokkos::ALL, Kokkos::ALL);
    } else {
      return Kokkos::subview(whole, Kokkos::ALL, Kokkos::ALL, range);
    }
  }();
  for_each("part",
           Kokkos::MDRangePolicy<Space, Kokkos::Rank<3, Order, Order>>(
               space, {0, 0, 0}, {part.extent_int(0), side, part.extent_int(2)}),
           skipping, Offsets<std::remove_const_t<decltype(part)>>{part});
  const auto got = to_vector(space, memory);
  for (int n = 0; n < side * side * side; ++n) {
    const auto [near, b, far] = std::array{n % side - 1, n / side % side, n / side / side};
    const int sum =
        std::is_same_v<Layout, Kokkos::LayoutLeft> ? 100 * near + far : 100 * far + near;
    CHECK(got[n] == (near >= 0 && near < side - 2 ? sum + 10 * b : 0));
  }
}

template <class Real>
struct Particle {
  Real mass;
  Kokkos::Array<Real, 2> place;
  Like<Real, int> cell;
};

struct Tagged {
  char tag;
  float weight;
};

template <class Space>
struct Deposit {
  LaneView<perf::Array<Particle<double>, Space>> particles;
  LaneView<perf::Array<Tagged, Space>, false, float Tagged::*> weights;
  ConstLaneView<perf::Array<short, Space>> table;
  LaneView<perf::Array<double, Space>> grid;
  int outputs;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    Particle<Like<Int, double>> p = particles(i);
    LOCKSTEP_IF (p.cell >= 0 && table(p.cell) > 0) {
      for (int n = 0; n < outputs; ++n) atomic_add(grid(p.cell + n), p.mass);
      atomic_max(grid(9), particles(i).place[1]);
      p.place[0] += table(p.cell);
      p.cell = i;
      particles(i) = p;
    } else {
      weights(2 * i + 1) += 0.5;
    }
  }
};

struct Totals {
  template <class Int, class Real, class Count>
  KOKKOS_FUNCTION void operator()(int j, Int i, Real& sum, Real& least, Count& odd) const {
    const Real x = 1.0 / (i + 0.3 * j + 40);
    sum += x * x + x;
    least = min(least, x);
    LOCKSTEP_IF (i % 2 != 0) ++odd;
  }
};

template <class Space, class Strategy>
struct Smooth {
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;
  LaneView<Shaped<float**, Kokkos::LayoutRight, Space>> u;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank();
    const int n = u.extent_int(1);
    const auto sizes = lanes(static_cast<float*>(team.team_shmem().get_shmem(n * sizeof(float))));
    for_lanes(team, 0, n, Strategy{}, [&](auto i) { sizes[i] = abs(u(row, i)); });
    team.team_barrier();
    for_lanes<float>(team, 1, n, Strategy{}, [&](auto i) {
      LOCKSTEP_IF (sizes[i] > 3) u(row, i) = sizes[i - 1] + sizes[n - i];
    });
  }
};

enum Extent { ghost_cells = 2 };  // stored as unsigned, and promoted to int
enum class Zone : std::int8_t { solid = -3, smooth = 0, shock = 1 };

template <class Space>
struct MarkShocks {
  LaneView<perf::Array<Zone, Space>> zones;
  LaneView<perf::Array<double, Space>> u;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    Like<Int, Zone> zone = zones(i);
    LOCKSTEP_IF (zone != Zone::solid) zone = select(u(i) > 0, Zone::shock, Zone::smooth);
    LOCKSTEP_IF (zones(i) == Zone::solid) u(i) = Like<Int, int>(i) - ghost_cells;
    zones(i) = zone;
  }
};

template <class Space>
struct Conversions {
  LaneView<perf::Array<double, Space>> u;
  LaneView<perf::Array<std::int8_t, Space>> small;
  LaneView<perf::Array<bool, Space>> flag;
  LaneView<Kokkos::Array<double, 3>*> triples;
  unsigned ghosts;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    using Real = Like<Int, double>;
    using Triple = Kokkos::Array<Real, 3>;
    flag(i) = u(i);
    const auto wrapped = small(i) = 50 * i;
    auto& triple = triples[i];
    triple = Triple{{abs(u(i)), Real(wrapped), u(lockstep::max(i - 1, Int(0)))}};
    LOCKSTEP_IF (i > 0 && flag(i))
      triple = Triple{{at(triple, i % 3), Real(small(i)++), u(i - ghosts)}};
  }
};

KOKKOS_FUNCTION void count_bins(const int* bins, std::size_t size, int* counts) {
  for_lanes(0, size, [&](auto i) { ++lanes(counts)[lanes(bins)[i]]; });
}

template <int N>
struct Sized {
  template <class Real>
  struct Moments {
    Real of[N];
  };
};

/// Its later rows of lanes are only partly live.
template <class Space, class Struct, int N>
struct Reverse {
  LaneView<Kokkos::View<Struct*, typename Space::memory_space>> from, to;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    auto reversed = from(i - 1);
    const auto given = reversed;
    for (int n = 0; n < N; ++n) reversed.of[n] = given.of[N - 1 - n];
    LOCKSTEP_IF (i < 70 || i % 3 == 0) to(i) = reversed;
  }
};

template <class T, int N, class Strategy>
void check_whole_structs(Strategy chosen) {
  using Struct = typename Sized<N>::template Moments<T>;
  constexpr int count = 131;
  std::vector<Struct> given(count);
  for (int n = 0; n < count * N; ++n) given[n / N].of[n % N] = static_cast<T>(n);
  with_each(std::tuple{chosen}, [&]<class Space>(Space space, auto strategy) {
    const auto to = to_view(space, std::vector<Struct>(count));
    for_each<T>("reverse", Kokkos::RangePolicy<Space>(space, 1, count), strategy,
                Reverse<Space, Struct, N>{to_view(space, given), to});
    const auto got = to_vector(space, to);
    for (int i = 0; i < count; ++i) {
      const bool is_written = i > 0 && (i < 70 || i % 3 == 0);
      for (int n = 0; n < N; ++n) CHECK(got[i].of[n] == (is_written ? i * N - 1 - n : 0));
    }
  });
}

TEST_SUITE("for_each") {
  TEST_CASE("a box of rank 6 in either layout and order, with rows of any length") {
    on_test_space([](auto space) {
      using enum Kokkos::Iterate;
      for (const auto& [first, last] : {std::pair{3, 37}, std::pair{19, 2}, std::pair{2, 2100}}) {
        check_rank_six<Kokkos::LayoutRight, Right>(space, branching, first, last);
        check_rank_six<Kokkos::LayoutRight, Right>(space, skipping, first, last);
        check_rank_six<Kokkos::LayoutLeft, Left>(space, wide, first, last);
        check_rank_six<Kokkos::LayoutLeft, Right>(space, reproducible(skipping), first, last);
      }
    });
  }

  TEST_CASE("a subview, with the lanes along its contiguous dimension or across it") {
    on_test_space([](auto space) {
      using enum Kokkos::Iterate;
      check_subview<Kokkos::LayoutLeft, Left>(space);
      check_subview<Kokkos::LayoutLeft, Right>(space);
      check_subview<Kokkos::LayoutRight, Left>(space);
      check_subview<Kokkos::LayoutRight, Right>(space);
    });
  }

  TEST_CASE("whole structs of any length are loaded and stored with their members in order") {
    check_whole_structs<double, 2>(wider);
    check_whole_structs<double, 5>(wide);
    check_whole_structs<float, 3>(wider);
    check_whole_structs<float, 9>(wide);
  }

  TEST_CASE("arrays of structs, indices from the data, and atomic updates") {
    constexpr int count = 203;
    const std::vector<short> table{0, 3, -2, 7, 1};
    const auto cells = whole_numbers<int>(count, -1, 4);
    std::vector<Particle<double>> particles(count);
    for (int i = 0; i < count; ++i) {
      particles[i] = {i + 1.0, {{0.5, 1.0 * (i % 50)}}, cells[i] < 0 ? -1'000'000'000 : cells[i]};
    }

    with_each(loop_strategies, [&]<class Space>(Space space, auto strategy) {
      const auto tagged = to_view(space, std::vector<Tagged>(Index{2} * count, {'t', 1}));
      const auto moved = to_view(space, particles);
      const auto grid = to_view(space, std::vector<double>(10));
      for_each(
          "deposit", Kokkos::RangePolicy<Space>(space, 0, count), strategy,
          Deposit<Space>{moved, lanes(tagged, &Tagged::weight), to_view(space, table), grid, 2});
      const auto got = to_vector(space, moved);
      const auto weights = to_vector(space, tagged);
      std::vector<double> sums(10);
      for (int i = 0; i < count; ++i) {
        const bool lands = cells[i] >= 0 && table[cells[i]] > 0;
        CHECK(got[i].cell == (lands ? i : particles[i].cell));
        CHECK(got[i].place[0] == (lands ? 0.5 + table[cells[i]] : 0.5));
        CHECK(weights[Index{2} * i].weight + 10 * weights[2 * i + 1].weight == (lands ? 11 : 16));
        CHECK(weights[2 * i + 1].tag == 't');
        if (!lands) continue;
        for (const int cell : {cells[i], cells[i] + 1}) sums[cell] += i + 1;
        sums[9] = std::max(sums[9], particles[i].place[1]);
      }
      CHECK(to_vector(space, grid) == sums);
    });
  }

  TEST_CASE("entries and indices convert as in C++") {
    with_each(loop_strategies, []<class Space>(Space space, auto strategy) {
      constexpr int count = 37;
      std::vector<double> u = whole_numbers<double>(count, -2, 2);
      for (double& value : u) value *= 0.375;
      const auto numbers = perf::new_array<double>(space, Index{3} * count);
      auto* const triples = reinterpret_cast<Kokkos::Array<double, 3>*>(numbers.data());
      const auto small = perf::new_array<std::int8_t>(space, count);
      for_each("convert", Kokkos::RangePolicy<Space>(space, 0, count), strategy,
               Conversions<Space>{to_view(space, u), small,
                                  perf::Array<bool, Space>("flags", count), triples, 1});
      const auto got = to_vector(space, numbers);
      const auto counted = to_vector(space, small);
      for (int i = 0; i < count; ++i) {
        const auto wrapped = static_cast<std::int8_t>(50 * i);
        const std::array right{std::abs(u[i]), 1.0 * wrapped, u[std::max(i - 1, 0)]};
        const double* own = &got[Index{3} * i];
        const bool is_set = i > 0 && u[i] != 0;
        CHECK(std::array{own[0], own[1], own[2]} ==
              std::array{right[is_set ? i % 3 : 0], right[1], right[2]});
        CHECK(counted[i] == wrapped + (is_set ? 1 : 0));
      }
    });
  }

  TEST_CASE("enumerations, in Views and as constants") {
    using enum Zone;
    with_each(std::tuple{skipping, autotuned}, []<class Space>(Space space, auto strategy) {
      const auto zones = to_view(space, std::vector{solid, smooth, shock, solid, shock});
      const auto u = to_view(space, std::vector<double>{1, 2, -3, -4, 5});
      for_each("shocks", Kokkos::RangePolicy<Space>(space, 0, 5), strategy,
               MarkShocks<Space>{zones, u});
      CHECK(to_vector(space, zones) == std::vector{solid, shock, smooth, solid, shock});
      CHECK(to_vector(space, u) == std::vector<double>{-2, 2, -3, 1, 5});
    });
  }

  TEST_CASE("lanes that update one entry do so in turn") {
    const auto bins = whole_numbers<int>(101, 0, 2);
    std::vector<int> counts(3);
    count_bins(bins.data(), bins.size(), counts.data());
    for (int bin = 0; bin < 3; ++bin) CHECK(counts[bin] == std::ranges::count(bins, bin));
  }

  TEST_CASE("reductions, whose bits autotuned never changes") {
    on_test_space([]<class Space>(Space space) {
      const auto totals = [&](auto strategy, int rows, int end) {
        std::tuple<double, double, int> results{7, 7, 7};
        auto& [sum, least, odd] = results;
        for_each("totals",
                 Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>, Kokkos::IndexType<int>>(
                     space, {0, -30}, {rows, end}),
                 strategy, Totals{}, sum, Kokkos::Min<double, Kokkos::HostSpace>(least), odd);
        return results;
      };
      long double right = 0;
      for (int n = 0; n < 57 * 101; ++n) {
        const auto [j, i] = std::div(n, 101);
        const long double x = 1 / (i + 0.3L * j + 10);
        right += x * x + x;
      }
      const auto first = totals(autotuned, 57, 71);
      for (const auto& [sum, least, odd] : {first, totals(branching, 57, 71)}) {
        CHECK(std::abs(sum - right) < 1e-13 * right);
        CHECK(least == doctest::Approx(1 / 126.8).epsilon(1e-15));
        CHECK(odd == 57 * 50);
      }
      for (int call = 0; call < 30; ++call) CHECK(totals(autotuned, 57, 71) == first);
      CHECK_FALSE(chosen_strategy("totals").empty());
      CHECK(std::get<0>(totals(autotuned, 0, 71)) == 0);
    });
  }

  TEST_CASE("indices past an int need a 64-bit policy") {
    using Host = Kokkos::DefaultHostExecutionSpace;
    constexpr std::int64_t far = 5'000'000'000;
    const auto add = [](auto i, auto& total) { total += i; };
    std::int64_t sum = 0;
    for_each("far", Kokkos::RangePolicy<Host, Kokkos::IndexType<std::int64_t>>(far, far + 5),
             skipping, add, sum);
    CHECK(sum == 5 * far + 10);
    CHECK(error_of([&] {
            for_each("far", Kokkos::RangePolicy<Host>(far, far + 5), branching, add, sum);
          }) == Has{"do not fit an int"});
  }

  TEST_CASE("for_lanes in a team, on its scratch memory") {
    with_each(loop_strategies, []<class Space, class Strategy>(Space space, Strategy) {
      for (const int n : {1, 2, 17, 75}) {
        const auto values = whole_numbers<float>(Index{3} * n, -9, 9);
        std::vector<float> expected = values;
        for (int at = 0; at < 3 * n; ++at) {
          if (at % n == 0 || std::abs(values[at]) <= 3) continue;
          expected[at] = std::abs(values[at - 1]) + std::abs(values[at / n * n + n - at % n]);
        }
        const auto memory = to_view(space, values);
        Kokkos::TeamPolicy<Space> policy(space, 3, std::min<int>(space.concurrency(), 3));
        policy.set_scratch_size(0, Kokkos::PerTeam(4 * n + 8));
        using Rows = Shaped<float**, Kokkos::LayoutRight, Space>;
        Kokkos::parallel_for("smooth", policy, Smooth<Space, Strategy>{Rows(memory.data(), 3, n)});
        CHECK(to_vector(space, memory) == expected);
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
