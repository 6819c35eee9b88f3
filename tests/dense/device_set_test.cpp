// The tile scheduler on several devices.

#include <doctest/doctest.h>

#include <numeric>

#include "dense/level3/blocks.hpp"
#include "dense/offload/division.hpp"
#include "support/errors.hpp"
#include "support/rig.hpp"

namespace lockstep::test {
namespace {

TEST_SUITE("offload") {
  TEST_CASE("a division covers each entry once, in proportion to the speeds") {
    Random random(1);
    for (int turn = 0; turn < 40; ++turn) {
      const Index rows = between(random, 1, 300);
      const Index cols = between(random, 1, 300);
      std::vector<double> speeds(between(random, 1, 9));
      for (double& speed : speeds) speed = static_cast<double>(between(random, 1, 5));
      const std::vector<detail::Patch> patches = offload::divide(rows, cols, speeds);
      std::vector<int> covers(rows * cols);
      for (std::size_t d = 0; d < speeds.size(); ++d) {
        const auto [row, col, height, width] = patches[d];
        for (Index e = 0; e < height * width; ++e) {
          ++covers.at(row + e % height + (col + e / height) * rows);
        }
        const double fair = static_cast<double>(rows * cols) * speeds[d] /
                            std::reduce(speeds.begin(), speeds.end());
        CHECK(std::abs(static_cast<double>(height * width) - fair) <=
              static_cast<double>(rows + cols));
      }
      CHECK(std::ranges::count(covers, 1) == rows * cols);
    }
  }

  TEST_CASE_TEMPLATE("any number of devices gives the product, on any number of threads", T, double,
                     std::complex<float>) {
    Random random(2);
    Rig<T> rig;
    for (int devices = 2; devices <= 7; ++devices) {
      rig.add_device();
      for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::strassen}) {
        const auto extent = [&] { return between(random, 1, between(random, 0, 3) == 0 ? 2 : 90); };
        const auto problem =
            varied_problem<T>(random, {extent(), extent(), extent()}, Layouts::any);
        rig.threads = static_cast<int>(between(random, 1, 12));
        std::vector<T> buffer = problem.buffer;
        const GemmInfo info = rig.multiply(problem, buffer, capped(128 * kibibyte, algorithm));
        CHECK(Reference(problem).fault(buffer, info.strassen_depth) == "");
        CHECK(rig.log.largest_on_device <= 128 * kibibyte);
      }
    }
  }

  TEST_CASE("a device that has proved three times as slow gets a third as much") {
    Random random(3);
    const auto problem = random_problem<double>(random, {100, 400, 50});
    Rig<double> rig;
    rig.add_device().correction('d') = {.device = {3, 3}};
    CHECK(Reference(problem).fault(rig.solve(problem, capped(0, Algorithm::automatic))) == "");
    CHECK(rig.shares[0].patch.cols == 300);
    CHECK(rig.shares[1].patch.cols == 100);

    std::vector<double> buffer = problem.buffer;
    CHECK(rig.multiply(problem, buffer, capped(0, Algorithm::strassen)).strassen_depth > 0);
    CHECK(rig.shares[0].patch.cols == 200);  // a named method must not follow the clock
  }

  TEST_CASE("a failure on one device stops all, and says what is left to do") {
    Random random(4);
    auto problem = random_problem<double>(random, {40, 60, 30});
    problem.beta = 2;
    const Reference reference(problem);
    const GemmOptions options = capped(64 * kibibyte);
    Rig<double> rig;
    rig.add_device();
    rig.add_device();
    rig.solve(problem, options);
    for (int victim = 3; victim < 60; victim += 3) {  // after each device has allocated
      std::vector<double> buffer = problem.buffer;
      rig.log.saboteur.aim_at(victim);
      const auto product = detail::product_of(problem.call_at(buffer.data()), {});
      try {
        rig.multiply(problem, buffer, options);
        FAIL("nothing was sabotaged");
      } catch (const offload::Interruption& interruption) {
        for (const detail::Patch& patch : interruption.undone) {
          detail::run_product(rig.host, detail::part_of(product, patch));
        }
      }
      CHECK(reference.fault(buffer) == "");
    }
    CHECK(reference.fault(rig.solve(problem, options)) == "");
  }
}

}  // namespace
}  // namespace lockstep::test
