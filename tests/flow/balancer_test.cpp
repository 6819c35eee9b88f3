// Whether a call sorts depends on timing, except for a label's first calls. The order is tested on
// those, and the results on many.

#include <cmath>

#include <lockstep/flow/balancer.hpp>

#include "gpu/runtime.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

constexpr int calls_of_a_search = 20;

/// Adds to each cell a number that tells its indices apart. A front of dear cells moves with
/// `time`.
struct Marks {
  struct Tag {};
  int* cells;
  int time;

  KOKKOS_FUNCTION double operator()(Tag /*tag*/, int k, int j, int i) const {
    cells[((k + 2) * 20 + j) * 40 + i] += 1 + k * k + 2 * j + 3 * i;
    return i == time ? 1e30 : j == time ? NAN : i - 5.0;
  }
};

template <class Space, Kokkos::Iterate Direction>
void check_boxes(const Space& space) {
  using Box = Kokkos::MDRangePolicy<Space, Kokkos::Rank<3, Direction, Direction>,
                                    Kokkos::IndexType<int>, Marks::Tag>;
  std::vector<int> expected(std::size_t{16} * 20 * 40);
  const auto cells = to_view(space, expected);
  const Balancer balancer;
  for (int time = 0; time < calls_of_a_search; ++time) {
    const int planes = time == 9       ? -2
                       : time % 4 == 3 ? 14 - time / 2
                                       : time / 2;  // it grows and shrinks
    const int columns = 37 - time % 3;
    balancer.parallel_for("marks", Box(space, {-2, 1, 2}, {planes, 19, columns}),
                          Marks{cells.data(), time});
    for (int k = -2; k < planes; ++k) {
      for (int j = 1; j < 19; ++j) {
        for (int i = 2; i < columns; ++i) Marks{expected.data(), time}(Marks::Tag{}, k, j, i);
      }
    }
    CHECK(to_vector(space, cells) == expected);
  }
}

template <class T>
struct Given {
  const T* values;

  KOKKOS_FUNCTION T operator()(int i) const { return values[i]; }
};

/// Lists the elements as they begin.
struct Arrivals {
  const int* costs;
  int* count;
  int* order;

  KOKKOS_FUNCTION int operator()(int i) const {
    order[Kokkos::atomic_fetch_add(count, 1)] = i;
    return costs[i];
  }
};

/// The order of the last of the calls that run(arrivals, policy) makes.
template <class Space, class Run>
std::vector<int> order_on(const Space& space, const std::vector<int>& costs, int calls,
                          const Run& run) {
  const auto given = to_view(space, costs);
  const auto order = to_view(space, costs);
  for (int call = 0; call < calls; ++call) {
    const auto count = to_view(space, std::vector<int>(1));
    run(Arrivals{given.data(), count.data(), order.data()},
        Kokkos::RangePolicy<Space>(space, 0, costs.size()));
    CHECK(to_vector(space, count)[0] == std::ssize(costs));
  }
  return to_vector(space, order);
}

/// Of the elements that begin one after the other, the share whose values are equal.
template <class T>
double share_alike(const std::vector<int>& order, const std::vector<T>& values) {
  double alike = 0;
  for (std::size_t n = 1; n < order.size(); ++n) {
    alike += values[order[n]] == values[order[n - 1]] ? 1 : 0;
  }
  return alike / static_cast<double>(order.size());
}

/// A single thread of the host, or a GPU, whose warps take their tickets together.
template <class Body>
void in_step(const Body& body) {
  if (on_gpu()) return on_test_space(body);
  if (Kokkos::DefaultHostExecutionSpace().concurrency() == 1) return on_test_space(body);
#if defined(KOKKOS_ENABLE_SERIAL)
  body(Kokkos::Serial());
#endif
}

struct SumOfSamples {
  Index* sum;

  KOKKOS_FUNCTION int operator()(Index i) const {
    if (i % (1 << 20) != 1'000) return 1;
    Kokkos::atomic_add(sum, i);
    return 1'000'000;
  }
};

TEST_SUITE("balancer") {
  TEST_CASE("each index runs once, while the box changes and a front moves") {
    on_test_space([]<class Space>(Space space) {
      check_boxes<Space, Kokkos::Iterate::Left>(space);
      check_boxes<Space, Kokkos::Iterate::Right>(space);
    });
  }

  TEST_CASE("the second call runs like costs together, and the dearest first") {
    std::vector<int> costs = whole_numbers<int>(20'011, 0, 4);
    for (int& cost : costs) cost = 1 << (3 * cost);
    in_step([&](auto space) {
      const Balancer balancer;
      std::vector<int> order =
          order_on(space, costs, 2, [&](const Arrivals& body, const auto& policy) {
            balancer.parallel_for("costs", policy, body);
            balancer.parallel_for("another loop", policy, Given<int>{body.order});
          });
      CHECK(share_alike(order, costs) > 0.9);
      if (!on_gpu())
        CHECK(std::ranges::is_sorted(order, std::greater(), [&](int i) { return costs[i]; }));
      std::ranges::sort(order);
      CHECK(std::ranges::adjacent_find(order) == order.end());
    });
  }

  TEST_CASE_TEMPLATE("the first call runs like keys together", Key, int, double) {
    std::vector<Key> keys = whole_numbers<Key>(20'011, -2, 3);
    if (std::is_same_v<Key, double>) {
      for (Key& key : keys) key = static_cast<Key>(std::pow(10, key));
    }
    in_step([&](auto space) {
      const auto given = to_view(space, keys);
      const auto order = order_on(
          space, std::vector<int>(keys.size()), 1, [&](const Arrivals& body, const auto& policy) {
            Balancer().parallel_for("keys", policy, Given<Key>{given.data()}, body);
          });
      CHECK(share_alike(order, keys) > 0.9);
    });
  }

  TEST_CASE("a body on the host may call its own Balancer, under any label") {
    const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> policy(0, 9);
    const Balancer balancer;
    std::vector<int> sums(9);
    for (int call = 0; call < 3; ++call) {
      balancer.parallel_for("outer", policy, [&](int j) {
        balancer.parallel_for(j % 2 == 0 ? "outer" : "inner", policy,
                              [&](int i) { return sums[j] += i; });
        return balancer.is_sorting("outer");
      });
    }
    CHECK(sums == std::vector<int>(9, 3 * 36));
  }

  TEST_CASE("one Balancer serves two streams at once, and ranges of no and one element") {
    const std::vector<int> costs = whole_numbers<int>(50'021, 1, 99);
    on_test_space([&]<class Space>(Space space) {
      const auto given = to_view(space, costs);
      const auto order = to_view(space, std::vector<int>(costs.size() * 2 * calls_of_a_search));
      const auto count = to_view(space, std::vector<int>(1));
      const Space streams[] = {new_instance(space), new_instance(space)};
      const Balancer balancer;
      std::vector<int> expected(costs.size());
      for (int call = 0; call < 2 * calls_of_a_search; ++call) {
        const int size = call % 10 < 2 ? 1 - call % 10 : static_cast<int>(costs.size());
        balancer.parallel_for("both", Kokkos::RangePolicy<Space>(streams[call % 2], 0, size),
                              Arrivals{given.data(), count.data(), order.data()});
        for (int i = 0; i < size; ++i) ++expected[i];
      }
      for (const Space& stream : streams) stream.fence();
      const std::vector<int> arrivals = to_vector(space, order);
      std::vector<int> found(costs.size());
      for (int n = to_vector(space, count)[0]; n-- > 0;) ++found[arrivals[n]];
      CHECK(found == expected);
    });
  }
}

TEST_SUITE("huge") {
  TEST_CASE("a Balancer sorts more than 2^31 elements on a GPU") {
    constexpr Index count = (Index{1} << 31) + 1'001;
    if (!on_gpu() ||
        detail::gpu::memory_of(device().processor().queue().device).free < 12 * count) {
      return;
    }
    Index expected = 0;
    for (Index i = 1'000; i < count; i += 1 << 20) expected += 3 * i;
    on_test_space([&](auto space) {
      const auto sum = to_view(space, std::vector<Index>(1));
      const Balancer balancer;
      for (int call = 0; call < 3; ++call) {
        balancer.parallel_for("huge", detail::range(space, count), SumOfSamples{sum.data()});
      }
      CHECK(to_vector(space, sum)[0] == expected);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
