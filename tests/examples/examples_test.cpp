#include <cmath>
#include <string>

#include "support/programs.hpp"

namespace lockstep::test {
namespace {

double number_after(const std::string& label, const Outcome& outcome) {
  return std::stod(outcome.out.substr(outcome.out.find(label) + label.size()));
}

TEST_SUITE("examples") {
  TEST_CASE("the tutorial's port matches its original, with one power in place of two") {
    const Outcome outcome = run(Folder(), "lockstep_porting");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"all strategies agree"});
    CHECK(outcome.out == Has{" 1 pow,"});
    CHECK(outcome.out == Has{"the port matches the original"});
    CHECK(outcome.out == Has{"the transform matches it"});
  }

  TEST_CASE("the random walks take as long as theory says, in both ways") {
    const Outcome outcome = run(Folder(), "lockstep_uneven");
    CHECK(outcome.status == 0);
    CHECK(std::abs(number_after("mean steps: ", outcome) - 64) < 2);  // the square of the distance
    CHECK(outcome.out == Has{"the balanced loop agrees"});
  }

  TEST_CASE("a user's own kernel gets a table, and results that the tool can explain") {
    const Folder folder;
    const Outcome outcome = run(folder, "lockstep_own_kernel");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"drag on cpu, spray, size 1000: winner "});
    CHECK(run(folder, "lockstep report drag.json").out == Has{"Every result passed"});
  }

  TEST_CASE("the Euler solver finds Sod's shock, and the same one under every strategy") {
    const Folder folder;
    const auto shocked_density = [&](const std::string& flags) {
      const Outcome outcome = run(folder, "lockstep_euler sod " + flags);
      REQUIRE(outcome.status == 0);
      return number_after("behind the shock: ", outcome);
    };
#if !defined(LOCKSTEP_SANITIZED)  // unoptimised, it takes a minute
    CHECK(std::abs(shocked_density("--cells 64 --strategy flattened") / 0.26557 - 1) < 0.02);
#endif
    const double coarse = shocked_density("--cells 17 --strategy branching");
    for (const std::string strategy : {"flattened", "skipping", "regrouped", "auto"}) {
      CHECK(shocked_density("--cells 17 --strategy " + strategy) == coarse);
    }
  }

  TEST_CASE("the Euler solver writes a picture of a blast wave, and refuses bad requests") {
    const Folder folder;
    const auto euler = [&](const std::string& words) {
      return run(folder, "lockstep_euler " + words, "KOKKOS_DISABLE_WARNINGS=1");
    };
    CHECK(euler("blast --cells 20").status == 0);
    const std::string picture = folder.read("blast.png");
    CHECK(picture.starts_with("\x89PNG"));
    CHECK(picture.substr(12, 12) == std::string("IHDR\0\0\0\24\0\0\0\24", 12));  // 20 x 20
    check_refusal(euler("sod --strategy fast"), 2, "unknown strategy fast");
    check_refusal(euler("sod --cells 9x"), 2, "--cells is 9x");
    check_refusal(euler("sod --cells 8 --output no/a.png"), 1, "cannot write no/a.png");
  }
}

}  // namespace
}  // namespace lockstep::test
