// Calls from inside a kernel, from the child of a fork, and during the capture of a graph.

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/calls.hpp"
#include "support/errors.hpp"
#include "support/graph.hpp"
#include "support/residues.hpp"

namespace lockstep::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

struct Expected {
  double sum;
  std::vector<double> results;

  Expected() {
    const Calls usual(Host(), 1);
    usual.make_queued(Host());
    sum = usual.make_waiting(Host());
    results = to_vector(Host(), usual.results());
  }

  [[nodiscard]] bool comes_from(const Calls<Host>& calls, const Host& space) const {
    calls.make_queued(space);
    const double found = calls.make_waiting(space);
    return agree(&found, {sum}) && agree(calls.results().data(), results);
  }
};

template <class Space>
void check_replays(const Space& space) {
  const Calls usual(space, 1);
  const Calls captured(space, 1);
  const Calls other(space, 7);
  const Space second = new_instance(space);
  const Graph graph(space, [&] { captured.make_queued(space); });
  const auto agrees = [&] {
    return agree(to_vector(space, captured.results()).data(), to_vector(space, usual.results()));
  };
  CHECK(agrees());  // nothing has run yet
  for (int replay = 0; replay < 3; ++replay) {
    // They would share workspace with the graph, if that had been handed on.
    other.make_queued(space);
    space.fence();
    graph.launch(second);
    other.make_queued(space);
    usual.make_queued(space);
    second.fence();
    CHECK(agrees());
  }
}

template <class Space>
void check_large_replay(const Space& space) {
  constexpr int n = 4100;
  using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft, Space>;
  const auto ones = to_view(space, std::vector<double>(Index{n} * n, 1));
  const auto sums = to_view(space, std::vector<double>(Index{n} * n, 0));
  const Matrix a(ones.data(), n, n);
  const Matrix c(sums.data(), n, n);
  const GemmOptions deep{.algorithm = Algorithm::strassen, .strassen_depth = 3};
  const Graph graph(space, [&] {
    Workspace short_lived;
    GemmOptions own = deep;
    own.workspace = &short_lived;
    for (const GemmOptions& options :
         {GemmOptions{}, deep, own, {.algorithm = Algorithm::portable}}) {
      gemm(space, "N", "N", 1.0, a, a, 1.0, c, options);
    }
  });
  graph.launch(space);
  gemm(space, "N", "N", 1.0, a, a, 1.0, c);
  gemm(space, "N", "N", 1.0, a, a, 1.0, c, deep);
  graph.launch(space);
  CHECK(std::ranges::count(to_vector(space, sums), 10.0 * n) == Index{n} * n);
}

/// Each replay decides anew, for the entries that it finds.
template <class Space>
void check_replay_by_residues(const Space& space) {
  constexpr Index n = 1000;
  using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft, Space>;
  std::vector<double> entries(n * n, 1);
  const auto factors = to_view(space, entries);
  const auto products = to_view(space, entries);
  const Matrix a(factors.data(), n, n);
  const Matrix c(products.data(), n, n);
  std::string engine;
  const Graph graph(space, [&] {
    engine = gemm(space, "N", "T", 1.0, a, a, 0.0, c, {.algorithm = Algorithm::residues}).engine;
  });
  CHECK(engine.ends_with("-residues") == has_residues());
  const auto replay = [&] {
    Kokkos::deep_copy(space, factors, to_view(space, entries));
    graph.launch(space);
    return to_vector(space, products);
  };
  CHECK(std::ranges::count(replay(), n) == n * n);

  for (Index e = 0; e < n * n; ++e) entries[e] = e / n <= e % n ? 1 : 0;
  entries[n - 1] = std::numeric_limits<double>::infinity();
  const std::vector<double> found = replay();
  Index wrong = 0;
  for (Index e = 0; e < n * n; ++e) {
    const auto [first, last] = std::minmax({e % n, e / n});
    wrong += found[e] != (last == n - 1 ? entries[n - 1] : static_cast<double>(first + 1));
  }
  CHECK(wrong == 0);
}

template <class Space>
void check_refusal_to_wait(const Space& space) {
  const Calls calls(space, 1);
  const Graph graph(space, [&] {
    CHECK(error_of([&] { calls.make_waiting(space); }) == Has{"must wait"});
    CHECK(error_of([&] { return reproducible_sum(space, calls.results()); }) == Has{"must wait"});
    calls.make_queued(space);
  });
  graph.launch(space);
  const Calls usual(space, 1);
  usual.make_queued(space);
  CHECK(agree(to_vector(space, calls.results()).data(), to_vector(space, usual.results())));
}

TEST_SUITE("contexts") {
  TEST_CASE("every call works inside a parallel_for") {
    const Expected expected;
    const std::vector all{Calls(Host(), 1), Calls(Host(), 1), Calls(Host(), 1)};
    std::vector<int> are_right(all.size());
    const Host space;
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(space, 0, all.size()),
                         [&](int i) { are_right[i] = expected.comes_from(all[i], space) ? 1 : 0; });
    CHECK(are_right == std::vector{1, 1, 1});
  }

  TEST_CASE("every call works in the child of a fork, and in the parent afterwards") {
    const Expected expected;
    const Calls calls(Host(), 1);
    const pid_t child = fork();
    if (child == 0) {
      alarm(300);  // which turns a hang into a failure
      std::_Exit(expected.comes_from(calls, Host()) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(expected.comes_from(calls, Host()));
  }
}

TEST_SUITE("graphs") {
  using Device = Kokkos::DefaultExecutionSpace;

  // Each of the first two captures calls that this process has never made.
  TEST_CASE("a graph keeps large workspaces, and does not rely on the caller's") {
    check_large_replay(new_instance(Device()));
  }

  TEST_CASE("a graph replays its calls, with other calls in between and beside it") {
    Graph::on_non_blocking_stream(check_replays<Device>);
    check_replays(new_instance(Device()));
  }

  TEST_CASE("a graph can hold a product by residues") {
    check_replay_by_residues(new_instance(Device()));
  }

  TEST_CASE("a call that must wait refuses a capture, and leaves it intact") {
    check_refusal_to_wait(new_instance(Device()));
  }
}

}  // namespace
}  // namespace lockstep::test
