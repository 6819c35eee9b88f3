// Faults that other libraries have had, on every engine and by both algorithms.

#include <doctest/doctest.h>

#include <cfenv>

#include "support/problems.hpp"

namespace lockstep::test {
namespace {

/// Asks check(place in the buffer, entry) of all of C, on every engine and by both algorithms.
template <class T, class Check>
void check_entries(const Problem<T>& problem, const Check& check) {
  for (const auto& engine : engines<T>()) {
    for (const GemmOptions& options : {GemmOptions{}, strassen(1)}) {
      CAPTURE(engine.name);
      CAPTURE(options.strassen_depth);
      const auto result = engine.solve(problem, options);
      bool all = true;
      for (Index j = 0; j < problem.c.cols; ++j) {
        for (Index i = 0; i < problem.c.rows; ++i) {
          all = all && check(problem.c.at(i, j), result[problem.c.at(i, j)]);
        }
      }
      CHECK(all);
    }
  }
}

template <class T>
bool is_finite(T x) {
  return std::isfinite(std::real(x)) && std::isfinite(std::imag(x));
}

/// Arithmetic on a variable that the next call leaves unset is then an invalid operation.
template <class T>
[[gnu::noinline]] void poison_stack() {
  volatile T stack[32768];
  for (volatile T& entry : stack) entry = std::numeric_limits<T>::signaling_NaN();
}

TEST_SUITE("edge_cases") {
  TEST_CASE_TEMPLATE("beta = 0 ignores NaN in C", T, LOCKSTEP_TEST_SCALARS) {
    Random random(8);
    for (auto problem :
         {random_problem<T>(random, {133, 131, 9}),
          random_problem<T>(random, {2, 2, 1000}, Layouts::dense, 'T'),
          random_problem<T>(random, {5, 5, 1}), random_problem<T>(random, {5, 5, 0})}) {
      fill(problem, problem.c, not_a_number<T>);
      check_entries(problem, [](Index, T entry) { return is_finite(entry); });
    }
  }

  TEST_CASE_TEMPLATE("k = 0 scales C, whatever alpha is", T, LOCKSTEP_TEST_SCALARS) {
    Random random(9);
    auto problem = random_problem<T>(random, {7, 5, 0}, Layouts::any);
    fill(problem, problem.c, [] { return T(1); });
    problem.alpha = not_a_number<T>();
    problem.beta = 2;
    check_entries(problem, [](Index, T entry) { return entry == T(2); });
  }

  TEST_CASE_TEMPLATE("alpha = 0 ignores NaN in A", T, LOCKSTEP_TEST_SCALARS) {
    Random random(10);
    auto problem = random_problem<T>(random, {9, 8, 7});
    fill(problem, problem.a, not_a_number<T>);
    problem.alpha = 0;
    for (const T beta : {T(0), T(1), T(-2)}) {
      problem.beta = beta;
      check_entries(problem, [&](Index at, T entry) { return entry == beta * problem.buffer[at]; });
    }
  }

  TEST_CASE_TEMPLATE("C conjugates", T, std::complex<float>, std::complex<double>) {
    Random random(11);
    for (const Index n : {1, 4}) {
      auto problem = random_problem<T>(random, {n, n, n}, Layouts::dense, 'C');
      fill(problem, problem.a, [] { return T(0, 1); });
      fill(problem, problem.b, [] { return T(0, 1); });
      check_entries(problem, [&](Index, T entry) { return entry == T(static_cast<RealOf<T>>(n)); });
    }
  }

  TEST_CASE("c on real data is T") {
    Random random(12);
    auto problem = random_problem<double>(random, {6, 7, 8}, Layouts::dense, 'T', 'T');
    for (const auto& engine : engines<double>()) {
      problem.trans_a = problem.trans_b = "T";
      const auto transposed = engine.solve(problem);
      problem.trans_a = problem.trans_b = "c";
      CHECK(same_bits(engine.solve(problem), transposed));
    }
  }

  TEST_CASE_TEMPLATE("disjoint blocks of one matrix, as in LU", T, LOCKSTEP_TEST_SCALARS) {
    constexpr Index n = 50;
    constexpr Index panel = 12;
    constexpr Index rest = n - panel;
    Random random(13);
    for (const detail::Strides strides : {detail::Strides{1, n}, {n, 1}}) {
      Problem<T> problem{std::vector<T>(n * n),
                         {strides.offset(panel, 0), rest, panel, strides},
                         {strides.offset(0, panel), panel, rest, strides},
                         {strides.offset(panel, panel), rest, rest, strides}};
      std::ranges::generate(problem.buffer, [&] { return random_scalar<T>(random); });
      problem.alpha = -1;
      problem.beta = 1;
      const Reference<T> reference(problem);
      for (const auto& engine : engines<T>()) {
        CAPTURE(engine.name);
        CHECK(reference.fault(engine.solve(problem)) == "");
        CHECK(reference.fault(engine.solve(problem, strassen(1)), 1) == "");
      }
    }
  }

  TEST_CASE_TEMPLATE("one Inf or NaN in A reaches only its own row", T, LOCKSTEP_TEST_SCALARS) {
    Random random(14);
    constexpr Index row = 17;
    for (const T special : {T(std::numeric_limits<RealOf<T>>::infinity()), not_a_number<T>()}) {
      auto problem = random_problem<T>(random, {140, 70, 33});
      problem(problem.a, row, 32) = special;
      for (const auto& engine : engines<T>()) {
        CAPTURE(engine.name);
        const auto result = engine.solve(problem);
        Index misplaced = 0;
        for (Index at = 0; at < problem.c.rows * problem.c.cols; ++at) {
          misplaced += is_finite(result[at]) == (at % problem.c.rows == row) ? 1 : 0;
        }
        CHECK(misplaced == 0);
      }
    }
  }

  TEST_CASE_TEMPLATE("an Inf that makes no NaN raises no invalid operation", T, float, double) {
    Random random(17);
    for (int trial = 0; trial < 150; ++trial) {
      const detail::Shape shape{between(random, 1, 35), between(random, 1, 10),
                                between(random, 1, trial % 3 * 20 + 1)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      const Placement& infinite = trial % 2 == 0 ? problem.a : problem.b;
      problem(infinite, infinite.rows - 1, 0) = std::numeric_limits<T>::infinity();
      for (const auto& engine : engines<T>()) {
        if (engine.name == "portable") continue;  // it pads its tiles with zeros
        CAPTURE(engine.name);
        poison_stack<T>();
        std::feclearexcept(FE_INVALID);
        CHECK(engine.solve(problem, {.threads = 1}).size() == problem.buffer.size());
        CHECK(std::fetestexcept(FE_INVALID) == 0);
      }
    }
  }

  TEST_CASE("an operand may repeat its entries with a stride of zero") {
    Random random(15);
    auto problem = random_problem<double>(random, {40, 30, 20});
    problem.a.strides.col = 0;
    problem.b.strides.row = 0;
    const Reference<double> reference(problem);
    for (const auto& engine : engines<double>()) {
      CAPTURE(engine.name);
      CHECK(reference.fault(engine.solve(problem)) == "");
      CHECK(reference.fault(engine.solve(problem, strassen(2)), 2) == "");
    }
  }

  TEST_CASE("a column of a million entries times one number") {
    Random random(16);
    const auto problem = random_problem<double>(random, {1'000'000, 1, 1});
    check_entries(problem, [&](Index i, double entry) {
      return entry == problem.buffer[problem.a.at(i, 0)] * problem.buffer[problem.b.offset];
    });
  }
}

}  // namespace
}  // namespace lockstep::test
