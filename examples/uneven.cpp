// Random walks until they are 8 steps from home. Some end at once, and some take hundreds of steps.

#include <cstdio>
#include <exception>

#include <lockstep/lockstep.hpp>

struct Walker {
  std::int64_t number;
  int place, steps;
};

struct Walks {
  Kokkos::View<int*> steps;

  [[nodiscard]] KOKKOS_FUNCTION static Walker start(std::int64_t i) { return {i, 0, 0}; }

  KOKKOS_FUNCTION static bool step(Walker& walker) {
    const double coin = lockstep::random_pair<double>(1, walker.number, walker.steps++)[0];
    walker.place += coin < 0.5 ? -1 : 1;
    return walker.place == -8 || walker.place == 8;
  }

  KOKKOS_FUNCTION void finish(std::int64_t i, const Walker& walker) const {
    steps(i) = walker.steps;
  }
};

double mean_of(const Kokkos::View<int*>& steps) {
  double sum = 0;
  Kokkos::parallel_reduce(
      steps.size(), KOKKOS_LAMBDA(int i, double& own) { own += steps(i); }, sum);
  return sum / static_cast<double>(steps.size());
}

void walk() {
  constexpr int count = 10'000;
  const Walks walks{Kokkos::View<int*>("steps", count)};

  // A lane whose walk has ended starts the next one.
  lockstep::run_until_done("walks", Kokkos::DefaultExecutionSpace(), count, walks);
  const double mean = mean_of(walks.steps);
  std::printf("mean steps: %.2f\n", mean);

  // Or keep your loop, and return its count. Each call sorts by the counts of the one before.
  const lockstep::Balancer balancer;
  for (int call = 0; call < 3; ++call) {
    balancer.parallel_for(
        "walks", Kokkos::RangePolicy<>(0, count), KOKKOS_LAMBDA(int i) {
          Walker walker = Walks::start(i);
          while (!Walks::step(walker)) {
          }
          return walks.steps(i) = walker.steps;
        });
  }
  std::puts(mean_of(walks.steps) == mean ? "the balanced loop agrees"
                                         : "THE BALANCED LOOP DIFFERS");
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    walk();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
