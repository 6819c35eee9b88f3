#include <doctest/doctest.h>

#include <string_view>

#include <lockstep/lockstep.hpp>

#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

/// Applying it twice, or with a row for a column, gives another result. It is exact on integers.
struct BiasedRamp {
  template <class Flow, class Real, class Int>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real c, Real bias, Int scale, Real residual) const {
    const Real x = c + bias;
    return residual +
           flow.branch(x > 0, [&](auto) { return x * Real(scale); }, [&](auto) { return x / 4; });
  }
};

template <class T, class Space>
using Strided = Kokkos::View<T**, Kokkos::LayoutStride, Space, Kokkos::MemoryUnmanaged>;

template <class Space, class T>
Strided<T, Space> view_at(T* buffer, const Placement& at) {
  return Strided<T, Space>(buffer + at.offset,
                           Kokkos::LayoutStride(at.rows, at.strides.row, at.cols, at.strides.col));
}

template <class T>
std::vector<T> small_integers(Random& random, Index count) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(between(random, -9, 9));
  return values;
}

int sweeps = 0;

/// Runs a problem of integers, checks it exactly, and returns whether the epilogue was fused.
template <class T, class Space, class Strategy>
bool check_epilogue(const Space& space, Strategy strategy, Random& random, Problem<T> problem,
                    const GemmOptions& options) {
  for (T& entry : problem.buffer) entry = std::round(2 * entry);
  problem.alpha = std::round(2 * problem.alpha);
  problem.beta = std::round(problem.beta);
  const Index m = problem.c.rows;
  const Index n = problem.c.cols;
  const auto bias = small_integers<T>(random, m);
  const auto scale = small_integers<int>(random, n);
  const auto residual = small_integers<T>(random, m * n);

  std::vector<T> expected = engines<T>().back().solve(problem);
  REQUIRE(Reference<T>(problem).fault(expected) == "");
  for (Index e = 0; e < m * n; ++e) {
    T& entry = expected[problem.c.at(e / n, e % n)];
    const T x = entry + bias[e / n];
    entry = residual[e] + (x > 0 ? x * static_cast<T>(scale[e % n]) : x / 4);
  }

  const auto buffer = to_view(space, problem.buffer);
  const auto residual_there = to_view(space, residual);
  const auto work = epilogue(
      strategy, BiasedRamp{}, per_row(to_view(space, bias)), per_column(to_view(space, scale)),
      view_at<Space>(residual_there.data(), {0, m, n, {std::max<Index>(n, 1), 1}}));
  sweeps = 0;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) {
        sweeps += std::string_view(label) == "Lockstep::gemm::epilogue" ? 1 : 0;
      });
  gemm(space, problem.trans_a.c_str(), problem.trans_b.c_str(), problem.alpha,
       view_at<Space>(buffer.data(), problem.a), view_at<Space>(buffer.data(), problem.b),
       problem.beta, view_at<Space>(buffer.data(), problem.c), work, options);
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);

  INFO(m, " x ", n, ", ", problem.trans_a, problem.trans_b);
  CHECK(std::ranges::equal(to_vector(space, buffer), expected, same_number<T>));
  return sweeps == 0;
}

TEST_SUITE("epilogue") {
  TEST_CASE("reaches each entry once, for any shape, layout, scalars and method") {
    on_test_space([](auto space) {
      Random random(29);
      for (int trial = 0; trial < 60; ++trial) {
        const Index limit = trial % 4 == 0 ? 3 : 150;
        const detail::Shape shape{between(random, 0, limit), between(random, 0, limit),
                                  between(random, 0, trial % 4 == 0 ? 9000 : 40)};
        GemmOptions options = trial % 5 == 0 ? strassen(1) : GemmOptions{};
        if (trial % 5 == 1) options.algorithm = Algorithm::portable;
        if (trial % 20 == 2) options.algorithm = Algorithm::residues;
        options.threads = 1 + trial % 3;
        check_epilogue(space, flattened, random,
                       varied_problem<double>(random, shape, Layouts::any), options);
      }
    });
  }

  TEST_CASE("needs no second pass over a large C, in either order in memory") {
    on_test_space([](auto space) {
      Random random(30);
      const Index n = detail::runs_on_host<decltype(space)> ? 301 : 2050;
      for (const bool by_rows : {false, true}) {
        const auto turned = [&](auto problem) {
          if (by_rows) problem.c.strides = {problem.c.cols, 1};
          return problem;
        };
        CHECK(check_epilogue(space, flattened, random,
                             turned(random_problem<double>(random, {n + 1, n - 9, 19})), {}));
        CHECK(check_epilogue(space, branching, random,
                             turned(random_problem<float>(random, {n + 2, n - 6, 19})), {}));
      }
    });
  }

  TEST_CASE("a wrong argument is named, and C stays as it was") {
    on_test_space([](auto space) {
      using Space = decltype(space);
      const auto memory = to_view(space, std::vector<double>(24, 1));
      const auto matrix = [&](Index offset, Index rows, Index cols) {
        return view_at<Space>(memory.data(), {offset, rows, cols, {1, rows}});
      };
      const auto error = [&](Index biases, Index scales, const auto& residual) {
        return error_of([&] {
          gemm("N", "N", 1.0, matrix(0, 3, 2), matrix(6, 2, 2), 0.0, matrix(10, 3, 2),
               epilogue(flattened, BiasedRamp{},
                        per_row(to_view(space, std::vector<double>(biases))),
                        per_column(to_view(space, std::vector<int>(scales))), residual));
        });
      };
      CHECK(error(2, 2, matrix(16, 3, 2)) == Has{"argument 1 has 2 entries; it must have 3"});
      CHECK(error(3, 3, matrix(16, 3, 2)) == Has{"one for each column of C"});
      CHECK(error(3, 2, matrix(16, 2, 3)) == Has{"argument 3 is 2 x 3; it must be 3 x 2"});
      CHECK(error(3, 2, matrix(15, 3, 2)) == Has{"argument 3 shares elements with C"});
      CHECK(to_vector(space, memory) == std::vector<double>(24, 1));
    });
  }
}

}  // namespace
}  // namespace lockstep::test
