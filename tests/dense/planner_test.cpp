// The planner, on an engine whose costs are known exactly.

#include <doctest/doctest.h>

#include <lockstep/dense/detail/level3/recent_plans.hpp>

#include "support/engines.hpp"

namespace lockstep::test {
namespace {

/// Its path "eager" starts at once, and "steady" is twice as fast after a millisecond.
class PaperEngine final : public detail::Engine<double> {
 public:
  explicit PaperEngine(double seconds_per_byte)
      : paths_{{"eager", {.products = 2e-10}},
               {"steady", {.calls = 1e-3, .products = 1e-10}},
               {"update", {.far_bytes = seconds_per_byte}}} {}

  [[nodiscard]] detail::EngineTraits traits() const override { return {"paper", 1, paths_, true}; }

  void list_routes(const detail::Queue& queue, const detail::Product<double>& product,
                   const detail::Offer& offer) const override {
    ++times_asked;
    const auto [m, n, k] = product.shape;
    const double share = static_cast<double>(m * n * k) * detail::usual_threads() / queue.threads;
    for (const int path : {0, 1}) offer({.path = path, .demand = {.calls = 1, .products = share}});
  }

  [[nodiscard]] detail::Route route_of(const detail::Queue& /*queue*/,
                                       const detail::Update<double>& update) const override {
    return {.path = 2, .demand = {.far_bytes = update.bytes()}};
  }

  void multiply(const detail::Queue& /*queue*/, const detail::Product<double>& /*product*/,
                const detail::Route& /*route*/, std::byte* /*scratch*/) const override {
    FAIL("planning must not compute");
  }
  void update(const detail::Queue& /*queue*/,
              const detail::Update<double>& /*update*/) const override {
    FAIL("planning must not compute");
  }

  mutable int times_asked = 0;

 private:
  detail::Path paths_[3];  // NOLINT(modernize-use-default-member-init): it takes an argument
};

detail::Product<double> paper_product(detail::Shape shape) {
  static double nowhere = 0;
  return {shape, detail::Sum<double>::of(&nowhere, {1, shape.m}),
          detail::Sum<double>::of(&nowhere, {1, shape.k}),
          detail::Targets<double>::of(&nowhere, {1, shape.m})};
}

detail::Plan paper_plan(detail::Shape shape, const GemmOptions& options,
                        double seconds_per_byte = 1e-11, int threads = detail::usual_threads()) {
  const PaperEngine engine(seconds_per_byte);
  const detail::Backend<double> backend{&engine};
  return detail::Planner<double>(backend, {.kind = detail::Queue::Kind::host, .threads = threads})
      .plan(paper_product(shape), options);
}

constexpr GemmOptions normwise{.accuracy = Accuracy::normwise};
constexpr detail::Shape large_cube{4096, 4096, 4096};

TEST_SUITE("planner") {
  TEST_CASE("takes the route with the least predicted time") {
    // The two paths meet at 10^7 multiply-adds.
    CHECK(paper_plan({1000, 1000, 9}, {}).route.path == 0);
    CHECK(paper_plan({1000, 1000, 11}, {}).route.path == 1);
    CHECK(paper_plan({1000, 1000, 11}, {}).seconds == doctest::Approx(2.1e-3));
    CHECK(paper_plan({1000, 1000, 1}, {}).route.path == 2);
  }

  TEST_CASE("uses Strassen only when named, or when normwise accuracy is enough and it pays") {
    CHECK(paper_plan(large_cube, {}).depth == 0);
    CHECK(paper_plan(large_cube, {.algorithm = Algorithm::tiled, .accuracy = Accuracy::normwise})
              .depth == 0);
    CHECK(paper_plan(large_cube, normwise).depth == 3);  // a fourth level has 2401 starts
    CHECK(paper_plan(large_cube, normwise, 1e-8).depth == 0);
    CHECK(paper_plan(large_cube, strassen(0), 1e-8).depth == 1);
    CHECK(paper_plan({64, 64, 64}, normwise).depth == 0);
  }

  TEST_CASE("keeps to a named depth, as far as the shape can be halved") {
    CHECK(paper_plan(large_cube, strassen(1)).depth == 1);
    CHECK(paper_plan({10, 15, 20}, strassen(0)).depth == 1);
    CHECK(paper_plan({1000, 1005, 2000}, strassen(3)).depth == 3);
    CHECK(paper_plan({9, 14, 18}, strassen(6)).depth == 3);
    CHECK(paper_plan({1, 6, 2}, strassen(2)).depth == 0);
  }

  TEST_CASE("chooses the same depth for any number of threads") {
    for (const int threads : {1, 4096}) {
      CHECK(paper_plan(large_cube, normwise, 1e-10, threads).depth ==
            paper_plan(large_cube, normwise, 1e-10).depth);
    }
  }

  TEST_CASE("forms sums at once only within a third of the matrices") {
    CHECK(paper_plan(large_cube, strassen(2)).fusion.sums_at_once);
    CHECK_FALSE(paper_plan(large_cube, strassen(1)).fusion.sums_at_once);
    CHECK_FALSE(paper_plan({1024, 1024, 65536}, strassen(2)).fusion.sums_at_once);
  }

  TEST_CASE("weighs a call again only if it differs from the recent ones") {
    const PaperEngine engine(1e-11);
    const detail::Backend<double> backend{&engine};
    detail::RecentPlans<double> recent;
    detail::Queue queue{.kind = detail::Queue::Kind::host, .threads = 1};
    auto product = paper_product({100, 100, 100});
    GemmOptions options;
    const auto is_weighed = [&](const detail::Backend<double>& on) {
      const double expected = detail::Planner<double>(on, queue).plan(product, options).seconds;
      engine.times_asked = 0;
      CHECK(recent.plan(on, queue, product, options).seconds == expected);
      return engine.times_asked > 0;
    };

    const std::function<void()> changes[] = {[] {},
                                             [&] { ++product.shape.m; },
                                             [&] { ++product.shape.n; },
                                             [&] { ++product.shape.k; },
                                             [&] { ++product.a.strides.row; },
                                             [&] { ++product.b.strides.col; },
                                             [&] { ++product.c.strides.col; },
                                             [&] { product.c.blocks[0].beta = 2; },
                                             [&] { product.finish.state = &engine; },
                                             [&] { ++queue.threads; },
                                             [&] { options.accuracy = Accuracy::normwise; },
                                             [&] { options.algorithm = Algorithm::strassen; },
                                             [&] { options.strassen_depth = 2; }};
    for (const auto& change : changes) {
      CAPTURE(&change - changes);
      change();
      CHECK(is_weighed(backend));
      CHECK_FALSE(is_weighed(backend));
    }
    CHECK(is_weighed(detail::Backend<double>{&engine}));
    options.strassen_depth = 0;
    CHECK_FALSE(is_weighed(backend));
  }
}

}  // namespace
}  // namespace lockstep::test
