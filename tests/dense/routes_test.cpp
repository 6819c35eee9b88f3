// Every route that an engine offers, and not only the one that the planner would take.

#include <doctest/doctest.h>

#include <set>

#include "support/problems.hpp"

namespace lockstep::test {
namespace {

/// Each extent is tiny, small or long, and the product of a size that is quick to check.
detail::Shape lopsided_shape(Random& random) {
  while (true) {
    const auto extent = [&] {
      constexpr Index limits[] = {2, 20, 150, 3000};
      return between(random, 1, limits[between(random, 0, 3)]);
    };
    const detail::Shape shape{extent(), extent(), extent()};
    if (shape.m * shape.n * shape.k <= 400000 && shape.m * shape.n <= 30000) return shape;
  }
}

/// Returns the paths that it has run, and "+" if one of them split the inner dimension.
template <class T>
std::set<std::string> check_every_route(const Problem<T>& problem, int threads) {
  const Reference<T> reference(problem);
  std::set<std::string> paths;
  for (const auto& engine : engines<T>()) {
    const bool on_cpu = engine.queue.kind == detail::Queue::Kind::host;
    std::vector<T> first;
    for (const detail::Plan& plan : engine.routes(problem, threads)) {
      INFO(engine.name, " ", engine.path_of(plan), ", ", plan.route.splits, " parts, ",
           plan.route.threads, " threads");
      const std::vector<T> result = engine.solve_by(problem, plan, threads);
      if (first.empty() || !on_cpu) {
        CHECK(reference.fault(first = result) == "");
      } else {
        CHECK(same_bits(result, first));
      }
      paths.insert(engine.path_of(plan));
      if (plan.route.splits > 1) paths.insert("+");
    }
  }
  return paths;
}

TEST_SUITE("routes") {
  TEST_CASE_TEMPLATE("random shapes, layouts and scalars reach every path, and all are right", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(24);
    std::set<std::string> paths;
    for (int trial = 0; trial < 45; ++trial) {
      const auto layouts = static_cast<Layouts>(trial % 3);
      paths.merge(check_every_route(varied_problem<T>(random, lopsided_shape(random), layouts),
                                    1 + trial % 4));
    }
    for (const detail::Shape shape : {detail::Shape{3, 4, 40001}, {700, 1, 600}, {141, 133, 150}}) {
      for (const char* ops : {"NN", "CN", "NC"}) {
        paths.merge(
            check_every_route(random_problem<T>(random, shape, Layouts::dense, ops[0], ops[1]), 3));
      }
    }
    paths.merge(check_every_route(random_problem<T>(random, {50, 60, 1}), 2));

    CHECK(paths.contains("+"));
    const auto engine = engines<T>().front();
    for (const detail::Path& path : engine.engine->traits().paths) {
      CAPTURE(std::string(path.name));
      CHECK(paths.contains(path.name));
    }
  }

  TEST_CASE_TEMPLATE("a NaN in A reaches only its own row, on every route", T, float,
                     std::complex<double>) {
    Random random(25);
    for (const detail::Shape shape : {detail::Shape{37, 21, 70}, {5, 3, 9000}, {301, 1, 300}}) {
      auto problem = random_problem<T>(random, shape, Layouts::aligned);
      const Index row = shape.m - 1;
      problem(problem.a, row, shape.k - 1) = not_a_number<T>();
      const auto engine = engines<T>().front();
      for (const detail::Plan& plan : engine.routes(problem, 2)) {
        CAPTURE(engine.path_of(plan));
        const std::vector<T> result = engine.solve_by(problem, plan, 2);
        Index misplaced = 0;
        for (Index e = 0; e < shape.m * shape.n; ++e) {
          const bool is_nan = std::isnan(std::real(result[problem.c.at(e % shape.m, e / shape.m)]));
          misplaced += is_nan == (e % shape.m == row) ? 0 : 1;
        }
        CHECK(misplaced == 0);
      }
    }
  }

  TEST_CASE("a split inner dimension gives the same bits each time, on any number of threads") {
    Random random(26);
    for (const char* ops : {"TN", "NT"}) {
      const auto problem =
          random_problem<float>(random, {9, 7, 100000}, Layouts::dense, ops[0], ops[1]);
      const auto engine = engines<float>().front();
      const auto first = engine.solve(problem, {.threads = 1});
      for (const int threads : {1, 2, 5}) {
        CHECK(same_bits(first, engine.solve(problem, {.threads = threads})));
      }
    }
  }

  TEST_CASE("any method, on random shapes and layouts, keeps its bound") {
    Random random(27);
    for (int trial = 0; trial < 60; ++trial) {
      const auto problem = varied_problem<double>(random, lopsided_shape(random), Layouts::any);
      const int depth = trial % 3;
      GemmOptions options = depth > 0 ? strassen(depth) : GemmOptions{};
      options.threads = 1 + trial % 4;
      const int possible = detail::Planner<double>::deepest_for(
          {problem.c.rows, problem.c.cols,
           problem.trans_a == "N" ? problem.a.cols : problem.a.rows});
      CHECK(Reference<double>(problem).fault(engines<double>().front().solve(problem, options),
                                             std::min(depth, possible)) == "");
    }
  }
}

}  // namespace
}  // namespace lockstep::test
