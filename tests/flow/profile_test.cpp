#include <sstream>

#include <lockstep/flow/profile.hpp>

#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

using View = Kokkos::View<int*, Kokkos::HostSpace>;

constexpr int branch_line = __LINE__ + 13;
constexpr int loop_line = __LINE__ + 9;

/// An element with n > 0 goes round n times, or 10 at most.
struct Rounds {
  View counter;

  template <class Flow, class Int>
  KOKKOS_FUNCTION Int operator()(Flow flow, Int n) const {
    const auto turn = [&](auto f) {
      return f.loop(10, n, [](auto, Int& left) { return (left -= 1) == 0; }).state;
    };
    flow.atomic_add(counter, 1, 0);
    return flow.branch(n > 0, turn, [](auto) { return 0; });
  }
};

/// `count` copies of a pattern.
Profile profile_of(const std::vector<int>& pattern, int count,
                   const std::vector<int>& widths = {8, 32, 64}) {
  const View n("n", pattern.size() * count);
  for (std::size_t i = 0; i < n.size(); ++i) n(i) = pattern[i % pattern.size()];
  const Rounds kernel{View("counter", 1)};
  Profile result = profile(kernel, inputs(n), outputs(n), widths);
  CHECK(kernel.counter(0) == 0);
  CHECK(n(0) == pattern[0]);
  return result;
}

TEST_SUITE("profile") {
  TEST_CASE("runs of 16 diverge at widths 32 and 64, but not at 8") {
    std::vector<int> pattern(32, 0);
    std::fill_n(pattern.begin(), 16, 3);
    const Profile seen = profile_of(pattern, 4);
    REQUIRE(seen.sites.size() == 2);

    const Profile::Site& branch = seen.sites[0];
    CHECK(branch.file == Has{"profile_test.cpp"});
    CHECK(branch.line == branch_line);
    CHECK(branch.visits == 128);
    CHECK(branch.arms == std::vector{0.5, 0.5});
    CHECK(branch.widths[0].divergent == 0);
    CHECK(branch.widths[0].live == 1);
    CHECK(branch.widths[1].divergent == 1);
    CHECK(branch.widths[2].live == 0.5);
    CHECK(branch.advice == Has{"Neighbours disagree"});

    const Profile::Site& loop = seen.sites[1];
    CHECK(loop.line == loop_line);
    CHECK(loop.iterations == 3);
    CHECK(loop.widths[1].divergent == 0);
    CHECK(loop.widths[1].live == 0.5);
    CHECK(loop.advice == Has{"lost before this site"});
  }

  TEST_CASE("a loop waits for its slowest element, and counts those that do not converge") {
    const Profile seen = profile_of({1, 1, 2, 50}, 5, {4});
    const Profile::Site& loop = seen.sites.at(1);
    CHECK(loop.unconverged == 5);
    CHECK(loop.widths.at(0).live == (1 + 1 + 2 + 10) / 40.0);

    std::ostringstream text;
    text << seen;
    CHECK(text.str() == Has{": loop, 20 visits, 3.5 iterations each\n"});
    CHECK(text.str() ==
          Has{"      4       100%         35%            2.9\n  It did not converge on 5 of 20"});
    CHECK(text.str() == Has{"Neighbours mostly agree"});
  }

  TEST_CASE("a plain loop runs once, and its counts give the live lanes along its fastest index") {
    using Right = Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>;
    const Kokkos::MDRangePolicy<Kokkos::DefaultHostExecutionSpace, Right> box({1, 0}, {4, 8});
    std::vector<int> visits(32);
    const auto by_column = [&](int j, int i) { return ++visits[8 * j + i] * (i == 5 ? 9 : 1); };
    const Profile::Site uneven = profile(box, by_column, {8, 4}).sites.at(0);
    CHECK(std::ranges::count(visits, 1) == 24);
    CHECK(uneven.file == Has{"profile_test.cpp"});
    CHECK(uneven.iterations == 2);
    CHECK(uneven.widths[0].possible_gain() == doctest::Approx(4.5));
    CHECK(uneven.widths[1].live == doctest::Approx(0.4));
    CHECK(uneven.widths[1].divergent == 0.5);
    CHECK(uneven.advice == Has{"Try a Balancer"});
    CHECK(profile(box, [](int j, int) { return j; }, {8}).sites.at(0).advice == Has{"leave it"});
    CHECK(profile(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 0), [](int) {
            return 1;
          }).sites.empty());
  }

  TEST_CASE("a width must be positive") {
    CHECK(error_of([] { profile_of({1}, 1, {8, 0}); }) == Has{"a width is 0"});
    CHECK(error_of([] { profile_of({1}, 1, {}); }) == Has{"widths is empty"});
  }
}

}  // namespace
}  // namespace lockstep::test
