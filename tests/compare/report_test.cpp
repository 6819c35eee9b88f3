#include <sstream>

#include <lockstep/compare/report.hpp>

#include "files/results_file.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

/// With `slips`, an arm assigns to a variable outside itself.
template <class View>
struct Caps {
  View counter;
  bool slips;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    Real excess = 0;
    const auto cap = [&](auto f) {
      if (slips) excess = x - 5;
      f.atomic_add(counter, 1, 0);
      return Real(5);
    };
    const Real capped = flow.branch(x > 5, cap, [&](auto) { return x; });
    return capped + excess;
  }
};

TEST_SUITE("own_kernels") {
  TEST_CASE("a report times and checks each strategy, and leaves the user's data alone") {
    on_test_space([](auto space) {
      const Folder folder;
      std::vector<double> values = whole_numbers<double>(300, 0, 9);
      values[7] = 1e30;  // which must not hide the errors of the others
      const auto x = to_view(space, values);
      const auto counter = to_view(space, std::vector{0.0});
      Report report;
      const auto compare = [&](const char* input, bool slips, const auto& view) {
        report.compare("caps \"<b>\"\n", input, space,
                       Caps<decltype(to_view(space, values))>{counter, slips}, inputs(view),
                       outputs(view));
      };
      compare("sound", false, x);
      CHECK(report.ok());
      compare("slipping", true, x);
      CHECK_FALSE(report.ok());
      CHECK(to_vector(space, x) == values);
      CHECK(to_vector(space, counter)[0] == 0);

      std::ostringstream table;
      table << std::hex << report;
      CHECK(table.str() == Has{"sound, size 300: winner "});
      CHECK(table.str() == Has{"WRONG"});

      CHECK(error_of([&] { compare("sound", false, x); }) == Has{"give the input another name"});
      CHECK(error_of([&] { compare("none", false, to_view(space, std::vector<double>())); }) ==
            Has{"the Views are empty"});
      CHECK(error_of([&] { report.save(folder / "no/r.json"); }) == Has{"cannot write"});

      report.save(folder / "r.json");
      const perf::Record record = perf::read_results(folder / "r.json");
      REQUIRE(record.contests.size() == 2);
      CHECK(record.machine.processors.at(0).info.name == device().info().name);
      const perf::Contest& sound = record.contests[0];
      CHECK(sound.workload == "caps \"<b>\"\n");
      CHECK(sound.cost.input_bytes == 2400);
      CHECK((sound.transfer_seconds > 0) == on_gpu());
      for (const char* variant : {"branching", "flattened", "skipping", "regrouped", "auto"}) {
        CHECK(sound.find(variant) != nullptr);
      }
      CHECK(record.contests[1].find("branching") != nullptr);
      CHECK(record.contests[1].find("flattened") == nullptr);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
