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
