#include <doctest/doctest.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

#include <lockstep/dense/gemm_batched.hpp>

#include "support/batch_views.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using detail::batched::Extents;

constexpr StackLayouts every_stack_layout[] = {StackLayouts::right, StackLayouts::left,
                                               StackLayouts::any};

template <class T, class Space>
void call_gemm_batched(const Space& space, const BatchedProblem& p, void* buffer) {
  gemm_batched(space, p.trans_a.c_str(), p.trans_b.c_str(), weight_as<T>(p.alpha),
               view_in<const T, Space>(buffer, p.a), view_in<const T, Space>(buffer, p.b),
               weight_as<T>(p.beta), view_in<T, Space>(buffer, p.c));
  space.fence();
}

template <class T>
auto call_for(const BatchedProblem& p, void* buffer) {
  using Scalar = detail::EngineScalarOf<T>;
  auto* const data = static_cast<Scalar*>(buffer);
  const auto weight = detail::scalar_for<HostSpan<T>>;
  return detail::batched::Call<Scalar>{
      p.trans_a.c_str(),
      p.trans_b.c_str(),
      weight(weight_as<T>(p.alpha)),
      {data + p.a.offset, p.a.count, p.a.rows, p.a.cols, p.a.steps},
      {data + p.b.offset, p.b.count, p.b.rows, p.b.cols, p.b.steps},
      weight(weight_as<T>(p.beta)),
      {data + p.c.offset, p.c.count, p.c.rows, p.c.cols, p.c.steps},
      BatchSizes().on<Kokkos::DefaultExecutionSpace>()};
}

/// The public call, and then the ways that it passes over.
template <class T, class Space>
void check_every_way(const Space& space, const BatchedProblem& p) {
  using namespace detail::batched;
  const auto check_way = [&](const std::string& way, const std::function<void(void*)>& run) {
    CAPTURE(way);
    CHECK(p.fault(p.solve(run)) == "");
  };
  check_way("public", [&](void* buffer) { call_gemm_batched<T>(space, p, buffer); });
  if (p.c.count * p.c.rows * p.c.cols == 0) return;

  check_way("portable", [&](void* buffer) {
    launch_portable(space, batch_of(call_for<T>(p, buffer)), {});
    space.fence();
  });
  const auto tuned = detail::backends<detail::EngineScalarOf<T>>(detail::queue_of(space));
  for (std::size_t other = 1; other < tuned.size(); ++other) {
    check_way(tuned[other].batch.name, [&](void* buffer) {
      launch_tuned(space, tuned[other].batch, batch_of(call_for<T>(p, buffer)).oriented());
      space.fence();
    });
  }
  if (p.c.count > 3) return;
  check_way("one by one", [&](void* buffer) {
    launch_one_by_one(space, call_for<T>(p, buffer));
    space.fence();
  });
}

void check_batch(Random& random, perf::ScalarType type, Extents extents, StackLayouts layouts,
                 const std::string& ops = "") {
  const BatchedProblem problem = random_batch(random, type, extents, layouts, ops);
  INFO("bytes of a scalar: ", type.bytes(), ", layouts: ", static_cast<int>(layouts));
  on_test_space([&](auto space) {
    type.visit([&](auto zero) { check_every_way<decltype(zero)>(space, problem); });
  });
}

std::vector<std::string> batch_events;

TEST_SUITE("batched") {
  TEST_CASE("every size of square, in both of Kokkos's layouts") {
    Random random(31);
    for (Index n = 1; n <= 33; ++n) {
      const Index count = (on_gpu() ? 2000 : 100) / n + between(random, 0, 7);
      check_batch(random, {}, {count, n, n, n}, StackLayouts::right);
      check_batch(random, {}, {count, n, n, n}, StackLayouts::left);
    }
  }

  TEST_CASE("random shapes, strides, operations, weights and sharing") {
    Random random(32);
    for (const perf::ScalarType type : every_scalar_type) {
      for (int trial = 0; trial < (on_gpu() ? 150 : 60); ++trial) {
        const auto extent = [&] { return between(random, 1, between(random, 0, 3) > 0 ? 9 : 70); };
        Extents extents{1, extent(), extent(), extent()};
        const Index most = (on_gpu() ? 200'000 : 20'000) / (extents.m * extents.n * extents.k);
        extents.count = between(random, 1, std::clamp<Index>(most, 2, 300));
        check_batch(random, type, extents, every_stack_layout[trial % 3]);
      }
    }
  }

  TEST_CASE("sides from 9 to 32, which a GPU gives to its tensor cores") {
    Random random(36);
    for (int trial = 0; trial < (on_gpu() ? 150 : 10); ++trial) {
      const auto side = [&] { return between(random, 9, 16 + trial % 3 * 8); };
      check_batch(random, {}, {between(random, 1, 9), side(), side(), side()}, StackLayouts::right);
    }
  }

  TEST_CASE("sides past 32, which run on the kernels of large products") {
    Random random(38);
    for (int trial = 0; trial < (on_gpu() ? 80 : 12); ++trial) {
      const auto side = [&] { return between(random, 8, trial % 6 == 0 ? 190 : 75); };
      check_batch(random, every_scalar_type[trial % 4],
                  {between(random, 1, 4), side(), side(), side()},
                  trial % 3 == 2 ? StackLayouts::any : StackLayouts::right);
    }
    check_batch(random, {}, {3, 140, 130, 150}, StackLayouts::right);
    if (on_gpu()) check_batch(random, {.single = true}, {65'537, 8, 8, 33}, StackLayouts::right);
  }

  TEST_CASE("large interleaved products, which a GPU copies to its workspace") {
    Random random(40);
    for (int trial = 0; trial < (on_gpu() ? 24 : 2); ++trial) {
      const auto side = [&] { return between(random, 82, 101); };
      check_batch(random, every_scalar_type[trial % 4],
                  {trial == 4 ? 35 : between(random, 2, 4), side(), side(), side()},
                  trial % 3 == 2 ? StackLayouts::any : StackLayouts::left);
    }
  }

  TEST_CASE("products of different sizes") {
    on_test_space([]<class Space>(const Space& space) {
      Random random(39);
      for (const Index most : {4, 21}) {
        constexpr Index count = 29;
        const Index entries = count * most * most;
        std::vector<double> all(3 * entries);
        for (double& entry : all) entry = static_cast<double>(between(random, -9, 9));
        std::vector<int> sizes(3 * count);
        for (int& size : sizes) size = static_cast<int>(between(random, 0, most));
        const auto numbers = to_view(space, all);
        const auto ints = to_view(space, sizes);
        const auto stack = [&](Index which) {
          return Kokkos::View<double***, Kokkos::LayoutRight, Space>(
              numbers.data() + which * entries, count, most, most);
        };
        gemm_batched(space, "T", "N", 2, stack(0), stack(1), -1, stack(2),
                     Kokkos::View<int**, Kokkos::LayoutRight, Space>(ints.data(), count, 3));
        for (Index e = 0; e < entries; ++e) {
          const Index s = e / (most * most);
          const Index i = e / most % most;
          const Index j = e % most;
          if (i >= sizes[3 * s] || j >= sizes[3 * s + 1]) continue;
          double& c = all[2 * entries + e];
          c = -c;
          for (Index k = s * most; k < s * most + sizes[3 * s + 2]; ++k) {
            c += 2 * all[k * most + i] * all[entries + k * most + j];
          }
        }
        CHECK(to_vector(space, numbers) == all);
      }
    });
  }

  TEST_CASE("more interleaved matrices than a GPU holds at once") {
    Random random(37);
    for (const Index n : {3, 13, 30}) {
      const Index count = (on_gpu() ? 450'000 : 2000) / (n == 3 ? n : 3 * n) + n;
      check_batch(random, {}, {count, n, n - 1, n}, StackLayouts::left);
    }
  }

  TEST_CASE("empty extents, and a long inner dimension") {
    Random random(33);
    for (const perf::ScalarType type : every_scalar_type) {
      for (const StackLayouts layouts : every_stack_layout) {
        for (const Extents extents : {Extents{0, 3, 3, 3}, Extents{5, 0, 3, 3}, Extents{5, 3, 0, 3},
                                      Extents{37, 3, 6, 0}, Extents{3, 3, 5, 300}}) {
          check_batch(random, type, extents, layouts);
        }
      }
    }
  }

  TEST_CASE("a transposed A of 3 x 2 has k = 3, in a type that the library does not hold") {
    on_test_space([](auto space) {
      using Space = decltype(space);
      const auto a = to_view(space, std::vector{1, 2, 3, 4, 5, 6, 1, 0, 0, 1, 1, 1});
      const auto b = to_view(space, std::vector{1, 10, 100});
      const auto c = to_view(space, std::vector{1, 1, 1, 1});
      gemm_batched("Transpose", "n", 2,
                   Kokkos::View<int* [3][2], Kokkos::LayoutRight, Space>(a.data(), 2),
                   Kokkos::View<const int**, Space>(b.data(), 3, 1), -1,
                   Kokkos::View<int***, Kokkos::LayoutRight, Space>(c.data(), 2, 2, 1));
      CHECK(to_vector(space, c) == std::vector{1061, 1283, 201, 219});
    });
  }

  TEST_CASE("matrices that a CPU passes to gemm, and that a GPU cuts into blocks") {
    Random random(34);
    const Extents extents{2, 130, 129, 128};
    CHECK(detail::batched::is_large<Kokkos::DefaultHostExecutionSpace>(extents));
    check_batch(random, {}, extents, StackLayouts::right);
  }

  TEST_CASE("wrong arguments are named, and leave C as it was") {
    on_test_space([](auto space) {
      using Space = decltype(space);
      const std::vector<double> before(200, 1);
      const auto memory = to_view(space, before);
      const auto error = [&](const char* op, PlacedStack a, PlacedStack b, PlacedStack c) {
        const auto view = [&](PlacedStack stack) {
          return view_in<double, Space>(memory.data(), stack);
        };
        return error_of([&] { gemm_batched(space, op, "N", 1, view(a), view(b), 0, view(c)); });
      };
      // Three blocks of each of five 6 x 6 matrices.
      const auto block = [](Index i, Index j, Index rows, Index cols, Index count = 5) {
        return PlacedStack{6 * i + j, count, rows, cols, {36, 6, 1}};
      };
      const PlacedStack a = block(0, 0, 2, 3);
      const PlacedStack b = block(0, 3, 3, 2);
      const PlacedStack c = block(3, 1, 2, 2);
      CHECK(error("X", a, b, c) == Has{R"(lockstep::gemm_batched: trans_a is "X")"});
      CHECK(error("T", a, b, c) == Has{"op(A) is 3 x 2 and op(B) is 3 x 2"});
      CHECK(error("N", a, b, block(3, 1, 2, 3)) == Has{"C is 2 x 3; it must be 2 x 2"});
      CHECK(error("N", a, block(0, 3, 3, 2, 1), c) ==
            Has{"B is a batch of 1; it must be a batch of 5"});
      CHECK(error("N", a, b, block(7, 0, 2, 2)) == Has{"C shares elements with A"});
      CHECK(error("N", a, b, block(2, 2, 2, 2)) == Has{"C shares elements with B"});
      CHECK(error("N", a, b, {180, 5, 2, 2, {2, 2, 1}}) ==
            Has{"C's strides, 2, 2 and 1, make some"});
      CHECK(to_vector(space, memory) == before);
      CHECK(error("N", a, b, c) == "(no error)");
      CHECK(std::ranges::count(to_vector(space, memory), 3.0) == 20);
    });
  }

  TEST_CASE("eight threads on two instances get the bits that they would get in turn") {
    on_test_space([](auto space) {
      constexpr int threads = 8;
      const std::array instances{new_instance(space), new_instance(space)};
      const auto run = [&](int t) {
        Random random(t);
        const auto p = random_batch(random, {}, {50, 5 + t, 9, 7}, every_stack_layout[t % 3]);
        const auto result =
            p.solve([&](void* buffer) { call_gemm_batched<double>(instances[t % 2], p, buffer); });
        return std::vector(result.bytes().begin(), result.bytes().end());
      };
      std::array<std::vector<std::byte>, threads> results;
      {
        std::vector<std::jthread> callers(threads);
        for (int t = 0; t < threads; ++t) {
          callers[t] = std::jthread([&, t] { results[t] = run(t); });
        }
      }
      for (int t = 0; t < threads; ++t) CHECK(same_bits(results[t], run(t)));
    });
  }

  TEST_CASE("context see a labelled region, and no allocation") {
    namespace tools = Kokkos::Tools::Experimental;
    on_test_space([](auto space) {
      using Stack = Kokkos::View<double***, decltype(space)>;
      const Stack a("a", 9, 4, 4);
      const Stack c("c", 9, 4, 4);
      tools::set_push_region_callback([](const char* name) { batch_events.emplace_back(name); });
      tools::set_allocate_data_callback([](Kokkos_Profiling_SpaceHandle, const char* name,
                                           const void*,
                                           std::uint64_t) { batch_events.emplace_back(name); });
      gemm_batched(space, "N", "T", 1, a, a, 0, c);
      tools::set_push_region_callback(nullptr);
      tools::set_allocate_data_callback(nullptr);
      CHECK(batch_events == std::vector<std::string>{"Lockstep::gemm_batched"});
    });
  }
}

}  // namespace
}  // namespace lockstep::test
