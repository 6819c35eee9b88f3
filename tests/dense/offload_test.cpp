// The tile scheduler. Without a GPU, its device is the CPU's engine behind a HostLink.

#include <doctest/doctest.h>

#include "dense/level3/blocks.hpp"
#include "support/errors.hpp"
#include "support/rig.hpp"

namespace lockstep::test {
namespace {

/// The bits of `switches` are the strategies.
GemmOptions switched(GemmOptions options, Index switches) {
  for (bool Offload::* strategy : {&Offload::reuse, &Offload::prefetch, &Offload::streams,
                                   &Offload::staging, &Offload::cpu_share}) {
    options.offload.*strategy = switches % 2 == 1;
    switches /= 2;
  }
  return options;
}

template <class T>
std::vector<T> through_the_driver(const Problem<T>& problem, const GemmOptions& options,
                                  std::string& engine) {
  const Queue queue{.kind = Queue::Kind::host, .threads = 4};
  std::vector<T> buffer = problem.buffer;
  engine = detail::run_gemm(detail::tuned_context<T>(queue, detail::heap, options),
                            problem.call_at(buffer.data()))
               .info.engine;
  return buffer;
}

TEST_SUITE("offload") {
  TEST_CASE_TEMPLATE("any layout, shape and set of strategies gives the product", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    Rig<T> rig;
    for (Index switches = 0; switches < 32; ++switches) {
      const auto extent = [&] { return between(random, 1, between(random, 0, 5) == 0 ? 3 : 90); };
      const auto problem = varied_problem<T>(random, {extent(), extent(), extent()}, Layouts::any);
      const std::size_t cap = between(random, 64, 200) * kibibyte;
      INFO("switches ", switches, ", cap ", cap);
      rig.log.largest_on_device = 0;
      rig.threads = static_cast<int>(between(random, 1, 6));
      CHECK(Reference(problem).fault(
                rig.solve(problem, switched(capped(cap, Algorithm::automatic), switches))) == "");
      CHECK(rig.log.largest_on_device <= cap);
    }
  }

  TEST_CASE("measuring the link keeps to the cap too") {
    LinkLog log;
    offload::DeviceState state(std::make_unique<WatchedLink>(log));
    CHECK(state.seconds_per_byte(100 * kibibyte) > 0);
    CHECK(log.largest_on_device == 100 * kibibyte);
  }

  TEST_CASE("tiles of several buffers, and lines longer than one, arrive whole") {
    Random random(2);
    Rig<float> rig;
    for (const detail::Shape shape : {detail::Shape{900'001, 1, 2}, {1001, 903, 3}}) {
      auto problem = varied_problem<float>(random, shape, Layouts::any);
      CHECK(Reference(problem).fault(rig.solve(problem, capped(0))) == "");
    }
  }

  TEST_CASE("a named method gives the same bits under every strategy and on any threads") {
    Random random(3);
    Rig<double> rig;
    const auto problem = varied_problem<double>(random, {100, 90, 110}, Layouts::dense);
    for (const Algorithm algorithm : {Algorithm::tiled, Algorithm::strassen}) {
      const GemmOptions options = capped(256 * kibibyte, algorithm);
      const std::vector<double> first = rig.solve(problem, options);
      CHECK(Reference(problem).fault(first, algorithm == Algorithm::strassen ? 1 : 0) == "");
      for (Index switches = 0; switches < 32; switches += 3) {
        rig.threads = static_cast<int>(1 + switches % 7);
        CHECK(same_bits(rig.solve(problem, switched(options, switches)), first));
      }
    }
  }

  TEST_CASE("tiles are reused as far as the cap allows, and a call keeps no memory on the device") {
    Random random(4);
    const auto problem = random_problem<double>(random, {256, 256, 256});
    constexpr std::size_t matrix_bytes = sizeof(double) * 256 * 256;
    Rig<double> rig;
    const auto matrices_loaded = [&](const GemmOptions& options) {
      rig.log.copied[1] = rig.log.copied[2] = 0;
      rig.solve(problem, options);
      CHECK(rig.log.copied[2] == matrix_bytes);
      return static_cast<double>(rig.log.copied[1]) / matrix_bytes;
    };
    GemmOptions options = capped(matrix_bytes / 2);
    CHECK(matrices_loaded(options) <= 8);
    CHECK(rig.device_plan().tile == detail::Shape{32, 32, 32});
    rig.state.free_buffers();
    CHECK(rig.log.held == 0);
    options.offload.reuse = false;
    CHECK(matrices_loaded(options) == 16);
    CHECK(matrices_loaded(capped(8 * matrix_bytes * 2)) == 2);
  }

  TEST_CASE("without prefetching a load waits for the step before, and without streams for all") {
    Random random(5);
    const auto problem = random_problem<double>(random, {64, 64, 64});
    Rig<double> rig;
    const auto early_loads = [&](bool Offload::* strategy) {
      GemmOptions options = capped(256 * kibibyte);
      options.offload.*strategy = false;
      rig.log.copied[0] = 0;
      rig.solve(problem, options);
      const offload::Schedule& table = rig.device_plan().schedule;
      Index early = 0;
      for (Index s = 1; s < std::ssize(table.steps); ++s) {
        for (Index l = table.steps[s - 1].needs.loads; l < table.steps[s].needs.loads; ++l) {
          early += table.loads[l].needs.steps == 0 ? 1 : 0;
        }
      }
      return early;
    };
    CHECK(early_loads(&Offload::cpu_share) > 0);
    CHECK(rig.log.copied[0] == 0);
    CHECK(early_loads(&Offload::prefetch) == 0);
    CHECK(early_loads(&Offload::streams) == 0);
    CHECK(rig.log.copied[0] == 3 * sizeof(double) * 64 * 64);
  }

  TEST_CASE("the CPU's share follows the measured rates, so that both sides finish together") {
    Random random(6);
    Rig<double> rig;
    rig.threads = 7;
    for (const detail::Shape shape : {detail::Shape{100, 700, 60}, {700, 100, 60}}) {
      const auto problem = varied_problem<double>(random, shape, Layouts::dense);
      const Reference reference(problem);
      const auto share_at = [&](double cpu_slowness) {
        rig.state.correction('d') = {.cpu = cpu_slowness};
        CHECK(reference.fault(rig.solve(
                  problem, switched(capped(512 * kibibyte, Algorithm::automatic), 0b10111))) == "");
        Index entries = 0;
        for (const detail::Patch& patch : rig.device_plan().cpu_share) {
          entries += patch.rows * patch.cols;
        }
        CHECK(rig.device_plan().share_seconds * cpu_slowness <=
              1.5 * rig.device_plan().device_seconds);
        return static_cast<double>(entries) / 70'000;
      };
      CHECK(share_at(1e6) == 0);
      const double of_slow = share_at(100);
      CHECK(of_slow > 0);
      CHECK(share_at(10) > of_slow);
    }
  }

  TEST_CASE("a failed allocation, copy or launch gives an error, and the next call works") {
    Random random(7);
    auto problem = random_problem<double>(random, {40, 40, 40});
    problem.beta = 2;
    const Reference reference(problem);
    const GemmOptions options = capped(128 * kibibyte);
    Rig<double> rig;
    rig.threads = 3;
    int victim = 0;
    for (;; ++victim) {
      rig.state.free_buffers();
      REQUIRE(rig.log.held == 0);
      std::vector<double> buffer = problem.buffer;
      rig.log.saboteur.aim_at(victim);
      try {
        rig.multiply(problem, buffer, options);
        REQUIRE(!rig.log.saboteur.has_struck());
        break;
      } catch (const offload::Interruption& interruption) {
        CHECK(interruption.what() == Has{"sabotaged"});
        // What it leaves undone can be computed elsewhere.
        const auto product = detail::product_of(problem.call_at(buffer.data()), {});
        for (const detail::Patch& patch : interruption.undone) {
          detail::run_product(rig.host, detail::part_of(product, patch));
        }
        CHECK(interruption.spoilt.empty());
        CHECK(reference.fault(buffer) == "");
      } catch (const Error& error) {
        CHECK(error.what() == Has{"sabotaged allocation"});
        CHECK(same_bits(buffer, problem.buffer));
      }
      CHECK(reference.fault(rig.solve(problem, options)) == "");
    }
    CHECK(victim > 30);
  }

  TEST_CASE("gemm keeps a small product on the CPU, and says why it cannot obey `always`") {
    Random random(8);
    const auto problem = varied_problem<double>(random, {50, 60, 70}, Layouts::any);
    std::string engine;
    const auto error_with = [&](const GemmOptions& options) {
      return error_of([&] {
        CHECK(Reference(problem).fault(through_the_driver(problem, options, engine)) == "");
      });
    };
    CHECK(error_with({.offload = {Offload::if_faster}}) == "(no error)");
    CHECK(engine.starts_with("cpu-"));
    CHECK(error_with(capped(1000)) ==
          Has{"offload.memory is 1000 bytes; it must be at least 65536"});
    CHECK(error_with(capped(0, Algorithm::portable)) == Has{"cannot be offloaded"});
    const auto on = [](const GpuList& devices) {
      return GemmOptions{.offload = {.when = Offload::if_faster, .devices = devices}};
    };
    CHECK(error_with(on({0, -1})) == Has{"names GPU -1"});
    CHECK(error_with(on(GpuList(std::vector(33, 0)))) == Has{"at most 32"});
    const std::string obstacle = detail::gpu::obstacle();
    CHECK(error_with(capped(0)) == Has{obstacle.empty() ? "(no error)" : obstacle});
    CHECK(engine.starts_with("cpu-") == !obstacle.empty());
  }

  TEST_CASE("gemm sends a large product to the GPU, from pinned memory too") {
    if (!on_gpu()) return;
    Random random(9);
    auto problem = varied_problem<float>(random, {3000, 2900, 3100}, Layouts::aligned);
    round_to_integers(problem);
    std::string engine;
    const std::vector<float> on_cpu = through_the_driver(problem, {}, engine);
    const auto is_same = [&](const std::vector<float>& other) {
      return std::ranges::equal(other, on_cpu, same_number<float>);
    };
    CHECK(is_same(through_the_driver(problem, {.offload = {Offload::if_faster}}, engine)));
    CHECK(!engine.starts_with("cpu-"));
    const auto on = [&](const GpuList& devices) {
      return through_the_driver(
          problem, {.offload = {.when = Offload::if_faster, .devices = devices}}, engine);
    };
    CHECK(is_same(on({0, 0, 0})));
    CHECK(error_of([&] { on({0, 99}); }) == Has{"names GPU 99, but the last one is"});

    std::vector<float> buffer = problem.buffer;
    const auto pinned = detail::gpu::pin(std::as_writable_bytes(std::span(buffer)));
    Rig<float> rig;
    rig.engine = detail::best_backend<float>(device().processor().queue());
    rig.multiply(problem, buffer, capped(200 << 20, Algorithm::residues));
    CHECK(!rig.device_plan().stages);
    CHECK(is_same(buffer));
  }
}

}  // namespace
}  // namespace lockstep::test
