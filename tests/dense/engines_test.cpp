// Every engine, on random problems, against the reference.

#include <doctest/doctest.h>

#include "support/problems.hpp"

namespace lockstep::test {
namespace {

template <class T>
void check_on_every_engine(const Problem<T>& problem, const GemmOptions& options = {}) {
  const Reference<T> reference(problem);
  for (const auto& engine : engines<T>()) {
    CAPTURE(engine.name);
    CHECK(reference.fault(engine.solve(problem, options)) == "");
  }
}

/// The triangle must be right, and the rest of the buffer must keep its bits.
template <class T>
void check_triangle(const Problem<T>& whole, bool is_lower, const GemmOptions& options = {}) {
  std::vector<Index> outside;
  for (Index j = 0; j < whole.c.cols; ++j) {
    for (Index i = 0; i < j; ++i) {
      outside.push_back(is_lower ? whole.c.at(i, j) : whole.c.at(j, i));
    }
  }
  const Reference<T> reference(whole);
  for (const auto& engine : engines<T>()) {
    CAPTURE(engine.name);
    const std::vector<T> product = engine.solve(whole);
    std::vector<T> result = engine.solve_triangle(whole, is_lower, options);
    Index changed = 0;
    for (const Index at : outside) {
      changed += same_bits<T>({result[at]}, {whole.buffer[at]}) ? 0 : 1;
      result[at] = product[at];
    }
    CHECK(changed == 0);
    CHECK(reference.fault(result, options.strassen_depth) == "");
  }
}

TEST_SUITE("engines") {
  TEST_CASE_TEMPLATE("small shapes, with any layout, operation and scalars", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (int trial = 0; trial < 120; ++trial) {
      const Index limit = trial % 2 == 0 ? 4 : 70;
      const detail::Shape shape{between(random, 0, limit), between(random, 0, limit),
                                between(random, 0, limit)};
      check_on_every_engine(varied_problem<T>(random, shape, Layouts::any));
    }
  }

  TEST_CASE_TEMPLATE("whole tiles beside edge tiles, through the whole pipeline", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(2);
    for (int trial = 0; trial < 16; ++trial) {
      const detail::Shape shape{between(random, 128, 140), between(random, 128, 140),
                                trial % 4 == 0 ? 96 : between(random, 60, 110)};
      const Layouts layouts = trial < 12 ? Layouts::aligned : Layouts::any;
      check_on_every_engine(varied_problem<T>(random, shape, layouts), {.threads = 1 + trial % 5});
    }
  }

  TEST_CASE_TEMPLATE("each extent in turn spans several cache blocks", T, LOCKSTEP_TEST_SCALARS) {
    Random random(3);
    for (const detail::Shape shape : {detail::Shape{4301, 9, 50},
                                      {9, 4301, 50},
                                      {37, 41, 1700},
                                      {1100, 200, 3},
                                      {20000, 2, 1},
                                      {1, 1, 9000}}) {
      for (const Layouts layouts : {Layouts::dense, Layouts::any}) {
        check_on_every_engine(varied_problem<T>(random, shape, layouts), {.threads = 3});
      }
    }
  }

  TEST_CASE_TEMPLATE("a triangle of C as the target", T, LOCKSTEP_TEST_SCALARS) {
    Random random(5);
    for (Index trial = 0; trial < 24; ++trial) {
      const Index n = trial < 8 ? trial : between(random, 8, 230);
      const auto problem = varied_problem<T>(random, {n, n, between(random, 0, 20)}, Layouts::any);
      check_triangle(problem, true);
      check_triangle(problem, false);
    }
  }

  TEST_CASE("a triangle that is only scaled, or gets an outer product") {
    Random random(7);
    for (const double beta : {0.0, 1.0, -0.5}) {
      for (const Index k : {0, 1, 9}) {
        auto problem = random_problem<double>(random, {131, 131, k}, Layouts::any);
        problem.beta = beta;
        Workspace workspace;
        check_triangle(problem, false, {.workspace = &workspace});
        problem.alpha = 0;
        fill(problem, problem.a, not_a_number<double>);
        check_triangle(problem, true);
      }
    }
  }

  TEST_CASE("a triangle of many tiles") {
    Random random(6);
    for (const bool is_lower : {true, false}) {
      check_triangle(varied_problem<double>(random, {613, 613, 7}, Layouts::any), is_lower);
    }
  }

  TEST_CASE("a repeated call gives the same bits, on any number of threads") {
    Random random(4);
    const auto problem = varied_problem<double>(random, {301, 150, 420}, Layouts::aligned);
    for (const auto& engine : engines<double>()) {
      CAPTURE(engine.name);
      for (GemmOptions options : {GemmOptions{}, strassen(2)}) {
        options.threads = 1;
        const auto first = engine.solve(problem, options);
        options.threads = 7;
        CHECK(same_bits(first, engine.solve(problem, options)));
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
