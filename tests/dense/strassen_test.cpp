#include <doctest/doctest.h>

#include "support/problems.hpp"

namespace lockstep::test {
namespace {

/// Every fusion that an engine can be asked for.
std::vector<detail::Fusion> every_fusion(int max_input_terms) {
  std::vector<detail::Fusion> all;
  for (const int targets : {1, 2, 4}) {
    for (int inputs = 1; inputs <= max_input_terms; inputs *= 2) all.push_back({inputs, targets});
    all.push_back({1, targets, true});
  }
  return all;
}

/// How far into the workspace the tasks write.
Index workspace_reach(detail::Shape shape, int depth, detail::Fusion fusion) {
  const auto [m, n, k] = shape;
  std::vector<float> memory(4 * (m * k + k * n + m * n) + 4096);
  float* const a = memory.data() + m * n;
  float* const b = a + m * k;
  float* const workspace = b + k * n;
  Index reach = 0;
  const auto note = [&](const float* block, Index entries) {
    if (block >= workspace) reach = std::max<Index>(reach, block + entries - workspace);
  };
  const auto visit = [&]<class Task>(const Task& task) {
    if constexpr (std::is_same_v<Task, detail::QuadrantSums<float>>) {
      for (int o = 0; o < task.count; ++o) note(task.outputs[o].data, task.rows * task.cols);
    } else if constexpr (std::is_same_v<Task, detail::Update<float>>) {
      note(task.c.blocks[0].data, task.c.strides.offset(task.rows - 1, task.cols - 1) + 1);
    } else {
      for (int t = 0; t < task.c.count; ++t) {
        note(task.c.blocks[t].data, task.c.strides.offset(task.shape.m - 1, task.shape.n - 1) + 1);
      }
    }
  };
  detail::Strassen<float>(shape, depth, fusion)
      .for_each_task({shape, detail::Sum<float>::of(a, {1, m}), detail::Sum<float>::of(b, {n, 1}),
                      detail::Targets<float>::of(memory.data(), {1, m})},
                     workspace, visit);
  return reach;
}

TEST_SUITE("strassen") {
  TEST_CASE_TEMPLATE("is exact on integers, for any shape, layout and depth", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(5);
    for (int trial = 0; trial < 36; ++trial) {
      const int depth = 1 + trial % 3;
      const detail::Shape shape{between(random, 1, 70), between(random, 1, 70),
                                between(random, 1, 70)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      round_to_integers(problem);
      const Reference<T> reference(problem);
      for (const auto& engine : engines<T>()) {
        CAPTURE(engine.name);
        CAPTURE(depth);
        CHECK(reference.fault(engine.solve(problem, strassen(depth))) == "");
      }
    }
  }

  TEST_CASE("is exact on integers at the depths that form sums and results twice") {
    Random random(6);
    for (const int depth : {4, 5}) {
      auto problem = varied_problem<double>(random, {67, 39, 71}, Layouts::any);
      round_to_integers(problem);
      problem.alpha = 2;
      const Reference<double> reference(problem);
      for (const auto& engine : engines<double>()) {
        CAPTURE(engine.name);
        CHECK(reference.fault(engine.solve(problem, strassen(depth))) == "");
      }
    }
  }

  TEST_CASE_TEMPLATE("keeps its normwise bound when whole tiles have several targets", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(7);
    auto problem = random_problem<T>(random, {521, 270, 67}, Layouts::aligned, 'N', 'C');
    problem.beta = -1;
    const Reference<T> reference(problem);
    for (const auto& engine : engines<T>()) {
      CAPTURE(engine.name);
      const auto standard = engine.solve(problem);
      for (const int depth : {1, 2}) {
        const auto result = engine.solve(problem, strassen(depth));
        CHECK(reference.fault(result, depth) == "");
        CHECK_FALSE(same_bits(result, standard));
      }
    }
  }

  TEST_CASE_TEMPLATE("is exact on integers under every fusion", T, double, std::complex<float>) {
    Random random(21);
    for (int trial = 0; trial < 6; ++trial) {
      const int depth = 1 + trial % 3;
      const detail::Shape shape{between(random, 8, 50), between(random, 8, 50),
                                between(random, 8, 50)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      round_to_integers(problem);
      if (problem.alpha == T(0)) problem.alpha = 2;
      const Reference<T> reference(problem);
      const auto engine = engines<T>().front();
      for (const auto fusion : every_fusion(engine.engine->traits().max_input_terms)) {
        INFO("depth ", depth, ", ", fusion.inputs, " terms, ", fusion.targets, " targets");
        CHECK(reference.fault(engine.solve_by(problem, {depth, fusion}, 2)) == "");
      }
    }
  }

  TEST_CASE("is exact when sub-products of many tiles follow each other closely") {
    Random random(22);
    for (const detail::Shape shape : {detail::Shape{1040, 520, 40}, {24, 16, 6000}}) {
      auto problem = random_problem<double>(random, shape, Layouts::aligned);
      round_to_integers(problem);
      const auto engine = engines<double>().front();
      const auto standard = engine.solve(problem);
      const auto at_once = engine.solve_by(problem, {2, {.sums_at_once = true}}, 2);
      CHECK(std::ranges::equal(at_once, standard, same_number<double>));
    }
  }

  TEST_CASE("stays within its workspace, which is at most a third of the matrices") {
    Random random(23);
    for (int trial = 0; trial < 12; ++trial) {
      const int depth = 1 + trial % 3;
      const auto [m, n, k] = detail::Shape{between(random, 16, 300), between(random, 16, 300),
                                           between(random, 16, 300)};
      for (const auto fusion : every_fusion(detail::max_terms)) {
        const Index entries = detail::Strassen<float>({m, n, k}, depth, fusion).workspace_entries();
        const Index padding = Index{3} * 64 * depth;
        CHECK(workspace_reach({m, n, k}, depth, fusion) <= entries);
        if (!fusion.sums_at_once) CHECK(entries <= (m * k + k * n + m * n) / 3 + padding);
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
