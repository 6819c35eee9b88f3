#include <sstream>

#include <lockstep/compare/report.hpp>

#include "files/results_file.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

/// With `slips`, an arm assigns to a plain variable outside itself.
template <class View>
struct Caps {
  View counter;
  bool slips;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    double excess = 0;
    const auto cap = [&](auto f) {
      if (slips) excess = 7;
      f.atomic_add(counter, 1, 0);
      return Real(5);
    };
    const Real capped = flow.branch(x > 5, cap, [&](auto) { return x; });
    return capped + excess;
  }
};

struct Rises {
  template <class Flow, class Stencil>
  KOKKOS_FUNCTION auto operator()(Flow flow, Stencil u) const {
    using Int = Like<decltype(u(0, 0)), int>;
    const auto rise = [&](auto) { return Int(flow.element()); };
    const Int marked = flow.branch(u(1, 0) > u(0, -1), rise, [&](auto) { return Int(-1); });
    return Kokkos::Array<Int, 2>{{marked, marked}};
  }
};

/// Every fourth element has work, which shrinks by `drift` with each call.
struct Spikes {
  int* left;
  int drift;

  KOKKOS_FUNCTION int operator()(int i) const { return i % 4 == 0 ? left[i] -= drift : 0; }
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
            Has{"there are no elements"});
      CHECK(error_of([&] { report.save(folder / "no/r.json"); }) == Has{"cannot write"});

      report.save(folder / "r.json");
      const perf::Record record = perf::read_results(folder / "r.json");
      REQUIRE(record.comparisons.size() == 2);
      CHECK(record.machine.processors.at(0).info.name == device().info().name);
      const perf::Comparison& sound = record.comparisons[0];
      CHECK(sound.workload == "caps \"<b>\"\n");
      CHECK(sound.cost.input_bytes == 2400);
      CHECK((sound.transfer_seconds > 0) == on_gpu());
      for (const char* variant : {"branching", "flattened", "skipping", "regrouped", "auto"}) {
        CHECK(sound.find(variant) != nullptr);
      }
      CHECK(record.comparisons[1].find("branching") != nullptr);
      CHECK(record.comparisons[1].find("flattened") == nullptr);
    });
  }

  TEST_CASE("a report takes a plain loop, and says what its idle lanes allow") {
    on_test_space([]<class Space>(Space space) {
      const auto left = to_view(space, std::vector<int>(640, 1 << 30));
      const Kokkos::RangePolicy<Space> policy(space, 0, 640);
      Report report;
      report.compare("steady", "spikes", policy, Spikes{left.data(), 0});
      std::ostringstream table;
      table << report;
      CHECK(report.ok());
      CHECK(table.str() == Has{"\n  balanced "});
      CHECK(table.str() == Has{"25% of the lanes are live, so the loop could be 4.0 times"});
      report.compare("drifting", "spikes", policy, Spikes{left.data(), 1 << 10});
      CHECK_FALSE(report.ok());
    });
  }

  TEST_CASE("a report takes a stencil of rank 2, integer results and a reduction") {
    on_test_space([](auto space) {
      using Memory = typename decltype(space)::memory_space;
      const auto cells = to_view(space, whole_numbers<double>(Index{21} * 35, 0, 9));
      const auto marks = to_view(space, std::vector<int>(19 * 33 + 1, 7));
      Report report;
      report.compare("rises", "random", space, Rises{},
                     inputs(stencil(Kokkos::View<double**, Memory>(cells.data(), 21, 35))),
                     outputs(Kokkos::View<int**, Memory>(marks.data() + 1, 19, 33),
                             max_into(Kokkos::subview(marks, 0))));
      std::ostringstream table;
      table << report;
      CHECK(report.ok());
      CHECK(table.str() == Has{"random, size 627: winner "});
      CHECK(to_vector(space, marks) == std::vector<int>(marks.size(), 7));
    });
  }
}

}  // namespace
}  // namespace lockstep::test
