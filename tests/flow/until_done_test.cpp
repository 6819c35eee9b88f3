// run_until_done, against plain loops and sums that are known in closed form.

#include <numeric>
#include <thread>

#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/random.hpp>
#include <lockstep/flow/run_until_done.hpp>
#include <lockstep/flow/statements.hpp>

#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

/// So many that a GPU refills, and tries both of its ways within a few calls.
Index many() { return on_gpu() ? 100'003 : 2'003; }
int calls_for_both_ways() { return on_gpu() ? 5 : 1; }

/// A state with no default constructor and no assignment, and with `Ballast` more numbers.
template <int Ballast>
struct Walks {
  double* results;

  struct Walker {
    const Index number;
    double x = 1;
    int steps = 0;
    int trail[Ballast] = {};

    KOKKOS_FUNCTION explicit Walker(Index i) : number(i) {}
  };

  KOKKOS_FUNCTION static Walker start(Index i) { return Walker(i); }
  KOKKOS_FUNCTION static bool step(Walker& walker) {
    const auto draws = random_pair<double>(7, walker.number, walker.steps);
    walker.x = std::fma(walker.x, draws[0], 0.3);
    walker.trail[walker.steps % Ballast] += walker.steps;
    ++walker.steps;
    return draws[1] < 0.125;
  }
  /// It adds, so that an element that ran twice would show.
  KOKKOS_FUNCTION void finish(Index i, const Walker& walker) const {
    results[i] += walker.x + walker.trail[i % Ballast];
  }
};

template <int Ballast>
struct WalksByKind : Walks<Ballast> {
  KOKKOS_FUNCTION static int kind(const typename Walks<Ballast>::Walker& walker) {
    return static_cast<int>(1000 * walker.x) - 500;
  }
};

template <class Real>
struct Sailor {
  Real x[2];
  Like<Real, int> number, steps;
  Like<Real, bool> has_turned;
};

/// Its step is written for lanes.
template <class T>
struct Voyages {
  T* results;

  KOKKOS_FUNCTION static Sailor<T> start(Index i) {
    return {{1, 2}, static_cast<int>(i), 0, i % 3 == 0};
  }
  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Sailor<Real>& sailor) const {
    const auto draws = random_pair<Real>(7, sailor.number, sailor.steps++);
    LOCKSTEP_IF (sailor.has_turned) {
      sailor.x[0] = lockstep::fma(sailor.x[0], draws[0], sailor.x[1]);
    } else {
      sailor.x[1] += draws[0];
      sailor.has_turned = sailor.x[1] > 4;
    }
    return draws[1] < 0.125F;
  }
  KOKKOS_FUNCTION void finish(Index i, const Sailor<T>& sailor) const {
    results[i] += sailor.has_turned ? sailor.x[0] : -sailor.x[1];
  }
};

template <class T>
struct Orbit {
  Kokkos::complex<T> z;  // which refuses lanes
};

/// Scalar code whose state happens to be a template.
struct Orbits {
  double* results;

  KOKKOS_FUNCTION static Orbit<double> start(Index i) { return {{1, static_cast<double>(i % 9)}}; }
  KOKKOS_FUNCTION static bool step(Orbit<double>& orbit) {
    return (orbit.z *= orbit.z + 1.0).real() < 0 || orbit.z.real() > 99;
  }
  KOKKOS_FUNCTION void finish(Index i, const Orbit<double>& orbit) const {
    results[i] = orbit.z.real();
  }
};
static_assert(detail::WrittenForLanes<Voyages<float>>);

template <class Work, class T = double>
void check_against_plain_loop(const std::vector<Index>& counts) {
  on_test_space([&](auto space) {
    for (const Index count : counts) {
      std::vector<T> expected(count + 1);
      for (Index i = 0; i < count; ++i) {
        const Work work{expected.data()};
        auto state = work.start(i);
        while (!work.step(state)) {
        }
        work.finish(i, state);
      }
      for (int call = 0; call < calls_for_both_ways(); ++call) {
        const auto results = to_view(space, std::vector<T>(count + 1));
        run_until_done("walks", space, count, Work{results.data()});
        CHECK(to_vector(space, results) == expected);
      }
    }
  });
}

template <class Real>
struct Countdown {
  Real left;
};

/// Element i takes lengths[i] steps, which it also counts.
struct Countdowns {
  const int* lengths;
  int* finished;
  Index* steps;

  [[nodiscard]] KOKKOS_FUNCTION Countdown<double> start(Index i) const {
    return {1.0 * lengths[i]};
  }
  KOKKOS_FUNCTION bool step(Countdown<double>& state) const {
    Kokkos::atomic_add(steps, Index{1});
    return --state.left == 0;
  }
  KOKKOS_FUNCTION void finish(Index i, const Countdown<double>& /*state*/) const {
    Kokkos::atomic_add(&finished[i], 1);
  }
};

struct CountdownsByKind : Countdowns {
  KOKKOS_FUNCTION static bool kind(const Countdown<double>& state) { return state.left > 3; }
};

struct CountdownsInLanes : Countdowns {
  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Countdown<Real>& state) const {
    lockstep::atomic_add(*steps, Like<Real, Index>(1));
    return --state.left == 0;
  }
};

/// Each step but the last spawns a copy of what is left, so n steps become 2^(n - 1) elements. A
/// negative length never ends.
struct Splittings : Countdowns {
  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Countdown<Real>& state,
                                        const Spawner<Countdown<Real>>& spawn) const {
    const auto is_endless = state.left < 0;
    LOCKSTEP_IF (--state.left != 0) spawn(state);
    return state.left == 0 || is_endless;
  }
};

struct ScalarSplittings : Splittings {
  KOKKOS_FUNCTION bool step(Countdown<double>& state, Spawner<Countdown<double>>& spawn) const {
    return Splittings::step(state, spawn);
  }
};

struct SplittingsByKind : ScalarSplittings {
  KOKKOS_FUNCTION static int kind(const Countdown<double>& state) {
    return static_cast<int>(state.left);
  }
};

struct Tally {
  std::vector<int> finished;
  Index steps;
  std::string error;
  Index unfinished = 0;
  std::vector<Index> listed = {};
};

template <class Work, class Space>
Tally tally_on(const Space& space, const std::vector<int>& lengths,
               const UntilDoneOptions& options) {
  const auto given = to_view(space, lengths);
  const auto finished = to_view(space, std::vector<int>(lengths.size()));
  const auto steps = to_view(space, std::vector<Index>(1));
  Work work{};
  static_cast<Countdowns&>(work) = {given.data(), finished.data(), steps.data()};
  Tally tally{};
  try {
    run_until_done("count", space, std::ssize(lengths), work, options);
  } catch (const UnfinishedElements& error) {
    tally = {{}, 0, error.what(), error.count(), error.elements()};
  } catch (const Error& error) {
    tally.error = error.what();
  }
  tally.finished = to_vector(space, finished);
  tally.steps = to_vector(space, steps)[0];
  return tally;
}

template <class Work>
Tally tally_of(const std::vector<int>& lengths, const UntilDoneOptions& options = {}) {
  return perf::on_space(on_gpu(),
                        [&](auto space) { return tally_on<Work>(space, lengths, options); });
}

/// Sums the numbers of a few elements, the last among them.
struct Samples {
  Index count;
  Index* sum;

  KOKKOS_FUNCTION static Index start(Index i) { return i; }
  KOKKOS_FUNCTION static bool step(Index& state) { return ++state != 0; }
  KOKKOS_FUNCTION void finish(Index i, Index state) const {
    if (i % (1 << 20) == 0 || i >= count - 100) Kokkos::atomic_add(sum, state);
  }
};

TEST_SUITE("until_done") {
  TEST_CASE("every element runs once, with the bits and random numbers of the plain loop") {
    check_against_plain_loop<Walks<1>>({0, 1, 33, many()});
    check_against_plain_loop<WalksByKind<1>>({0, 1, many()});
    check_against_plain_loop<Orbits>({33});
    check_against_plain_loop<Voyages<double>>({1, 7, many()});
    check_against_plain_loop<Voyages<float>, float>({many()});
  }

  TEST_CASE("a state may have hundreds of bytes, also where no team has room to regroup it") {
    check_against_plain_loop<WalksByKind<75>>({many()});
    check_against_plain_loop<WalksByKind<200>>({many()});
  }

  TEST_CASE_TEMPLATE("one element may be a million times dearer than the rest", Work, Countdowns,
                     CountdownsByKind, CountdownsInLanes) {
    std::vector<int> lengths(many(), 1);
    lengths[77] = 1'100'000;
    for (int call = 0; call < calls_for_both_ways(); ++call) {
      const Tally tally = tally_of<Work>(lengths);
      CHECK(tally.finished == std::vector<int>(many(), 1));
      CHECK(tally.steps == many() - 1 + lengths[77]);
    }
  }

  TEST_CASE_TEMPLATE("a limit on steps ends runaway elements, and the call says which", Work,
                     Countdowns, CountdownsByKind, CountdownsInLanes) {
    std::vector<int> lengths = whole_numbers<int>(many(), 1, 20);
    CHECK(tally_of<Work>(lengths, {.most_steps = 20}).error == "");

    lengths[5] = 21;
    lengths[1900] = -1;
    const Tally two = tally_of<Work>(lengths, {.most_steps = 20});
    CHECK(two.error == Has{"(\"count\"): elements 5, 1900 were not done after most_steps = 20"});
    CHECK(two.listed == std::vector<Index>{5, 1900});
    CHECK(two.finished[5] + two.finished[1900] == 0);
    CHECK(std::ranges::count(two.finished, 1) == many() - 2);
    CHECK(two.steps == std::reduce(lengths.begin(), lengths.end(), 20));

    const Tally most = tally_of<Work>(lengths, {.most_steps = 1});
    CHECK(most.unfinished == many() - std::ranges::count(lengths, 1));
    CHECK(std::ssize(most.listed) == UnfinishedElements::most_listed);
    CHECK(std::ranges::none_of(most.listed, [&](Index i) { return lengths[i] == 1; }));
  }

  TEST_CASE_TEMPLATE("spawned elements run, up to the capacity and the limit on steps", Work,
                     Splittings, ScalarSplittings, SplittingsByKind) {
    std::vector<int> lengths = whole_numbers<int>(many(), 1, 5);
    std::vector<int> expected;
    Index largest = 0;  // an element of n steps has (n - 1) choose 2 grandchildren
    Index children = 0;
    for (const int n : lengths) {
      expected.push_back(1 << (n - 1));
      children += n - 1;
      largest += (n - 1) * (n - 2) / 2;
    }
    largest = std::max(largest, children);
    const Tally all = tally_of<Work>(lengths, {.most_steps = 5, .capacity = largest});
    CHECK(all.error == "");
    CHECK(all.finished == expected);

    const Tally full = tally_of<Work>(lengths, {.capacity = children - 1});
    CHECK(full.error == Has{"generation 0 spawned " + std::to_string(children) + " elements"});
    CHECK(full.finished == std::vector<int>(many(), 1));

    const Tally endless = tally_of<Work>({1, -1}, {.most_steps = 9, .capacity = 1});
    CHECK(endless.error == Has{"element 1 was not done"});
    CHECK(endless.finished == std::vector{1, 9});

    // Runs of children that have no step left, between runs of those that have one.
    for (Index i = 0; i < many(); ++i) lengths[i] = i / 300 % 2 == 0 ? 2 : 9;
    for (int call = 0; call < calls_for_both_ways(); ++call) {
      const Tally cut = tally_of<Work>(lengths, {.most_steps = 2, .capacity = 2 * many()});
      CHECK(cut.unfinished == 4 * std::ranges::count(lengths, 9));
      CHECK(std::ranges::count(cut.finished, 2) == std::ranges::count(lengths, 2));
    }
    CHECK(tally_of<Work>({9}, {.most_steps = 2, .capacity = 2}).listed == std::vector<Index>{0});
  }

  TEST_CASE("bad arguments are named before anything runs") {
    CHECK(tally_of<Countdowns>({1}, {.most_steps = 0}).error == Has{"most_steps is 0"});
    const Tally tally = tally_of<Splittings>({1});
    CHECK(tally.error == Has{"capacity is 0; as step takes a Spawner"});
    CHECK(tally.finished == std::vector{0});
    CHECK(tally_of<Splittings>({1}, {.capacity = UntilDoneOptions::unlimited}).error ==
          Has{"capacity is 9"});
    on_test_space([](auto space) {
      CHECK(error_of([&] { run_until_done("", space, -1, Samples{}); }) == Has{"count is -1"});
    });
  }

  TEST_CASE("two threads may call at once, each on a stream of its own") {
    const std::vector<int> lengths = whole_numbers<int>(many(), 1, 30);
    on_test_space([&]<class Space>(Space space) {
      const auto call = [&](int own, const Space& instance, const int* given, int* finished,
                            Index* steps) {
        for (int n = 0; n < 6; ++n) {
          run_until_done("both", instance, many(),
                         Countdowns{given, finished + own * many(), steps + own});
        }
        detail::wait_for(instance);
      };
      const auto given = to_view(space, lengths);
      const auto finished = to_view(space, std::vector<int>(2 * many()));
      const auto steps = to_view(space, std::vector<Index>(2));
      std::thread other(call, 1, new_instance(space), given.data(), finished.data(), steps.data());
      call(0, new_instance(space), given.data(), finished.data(), steps.data());
      other.join();
      CHECK(to_vector(space, finished) == std::vector<int>(2 * many(), 6));
      CHECK(to_vector(space, steps) ==
            std::vector<Index>(2, Index{6} * std::reduce(lengths.begin(), lengths.end())));
    });
  }
}

#if !defined(LOCKSTEP_SANITIZED)  // unoptimised, it takes minutes
TEST_SUITE("huge") {
  TEST_CASE("run_until_done takes more than 2^31 elements") {
    constexpr Index count = (Index{1} << 31) + 1'001;
    Index expected = 0;
    for (Index i = 0; i < count; i += 1 << 20) expected += i + 1;
    for (Index i = count - 100; i < count; ++i) expected += i + 1;
    on_test_space([&](auto space) {
      for (int call = 0; call < calls_for_both_ways(); ++call) {
        const auto sum = to_view(space, std::vector<Index>(1));
        run_until_done("huge", space, count, Samples{count, sum.data()});
        CHECK(to_vector(space, sum)[0] == expected);
      }
    });
  }
}
#endif

}  // namespace
}  // namespace lockstep::test
