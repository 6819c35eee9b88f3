// Any one allocation may fail on one rank, and no rank may be left waiting.

#include <cstdlib>
#include <new>

#include "mpi/interposer.hpp"
#include "mpi/ranks.hpp"

namespace lockstep::test {
namespace {

/// Of this thread's allocations. A famine lasts from the first failure to the end of the call.
struct Failures {
  long countdown = -1;
  bool is_famine = false;
  bool has_struck = false;

  bool strikes() {
    const bool fails = countdown-- == 0 || (has_struck && is_famine);
    has_struck = has_struck || fails;
    return fails;
  }
};
thread_local Failures failures;

using Matrices = std::vector<distributed::Spread<double>>;
using Routine = void(const distributed::GridContext<double>&, const Matrices&,
                     std::span<int> pivots);

void multiply(const distributed::GridContext<double>& context, const Matrices& own,
              std::span<int> /*pivots*/) {
  distributed::gemm(context, "T", "N", 1.0, read_only(own[0]), read_only(own[1]), 0.0, own[2]);
}

void solve(const distributed::GridContext<double>& context, const Matrices& own,
           std::span<int> pivots) {
  distributed::gesv(context, own[0], {pivots.data(), std::ssize(pivots), 1, {1, 0}}, own[1]);
}

/// Returns the buffer after the call, and how many ranks got an Error.
std::pair<std::vector<double>, int> attempt(Routine* routine, const Problem<double>& problem,
                                            const distributed::GridContext<double>& context,
                                            Failures& plan) {
  std::vector<double> buffer = problem.buffer;
  Holdings<double> holdings(context.grid, buffer);
  for (const Placement& matrix : {problem.a, problem.b, problem.c})
    holdings.add(matrix, {9, 9, 3, 3});
  std::array<int, 9> pivots{};
  std::array<int, 2> counts{};
  holdings.run([&](const Matrices& own) {
    failures = plan;
    try {
      routine(context, own, pivots);
    } catch (const Error&) {
      counts[0] = 1;
    }
    counts[1] = std::exchange(failures, {}).has_struck ? 1 : 0;
  });
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), 2, MPI_INT, MPI_SUM, world());
  plan.has_struck = counts[1] > 0;
  return {buffer, counts[0]};
}

TEST_SUITE("mpi") {
  TEST_CASE("an allocation that fails on one rank is an Error on all, and the next call works") {
    if (rank_count() == 1 || rank_count() > 4) return;
    if (plays_gpu_aware_mpi()) return;  // whose stand-in allocates too
    Random random(1);
    const auto problem = random_problem<double>(random, {9, 9, 9});
    const mpi::Grid grid(world());
    const auto context = context_on<double>(grid, {}, true);
    for (Routine* const routine : {multiply, solve}) {
      Failures none;
      const std::vector<double> right = attempt(routine, problem, context, none).first;
      int errors = 0;
      for (int victim = 0;; victim += 1 + victim / 100) {
        const bool is_chosen = own_rank() == victim / 2 % rank_count();
        Failures plan{is_chosen ? victim : -1, victim % 2 == 1};
        const auto [buffer, failed_ranks] = attempt(routine, problem, context, plan);
        CAPTURE(victim);
        CHECK((failed_ranks == rank_count() || (failed_ranks == 0 && same_bits(buffer, right))));
        errors += failed_ranks > 0 ? 1 : 0;
        if (!plan.has_struck) break;
      }
      CHECK(errors > 20);
    }
  }
}

}  // namespace
}  // namespace lockstep::test

void* operator new(std::size_t bytes) {
  void* const memory = lockstep::test::failures.strikes() ? nullptr : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
