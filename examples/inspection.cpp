// Inspects a cooling rate with two regimes, on data where every fourth cell is hot.

#include <cstdio>
#include <exception>

#include <lockstep/lockstep.hpp>

struct Cooling {
  template <class Flow, class Real>
  [[nodiscard]] KOKKOS_FUNCTION Real operator()(Flow flow, Real temperature) const {
    const auto t = flow.symbol(temperature);
    return flow.branch(
        temperature < 1, [&](auto) { return lockstep::pow(t, 2.5); },
        [&](auto) { return lockstep::pow(t, -0.5); });
  }
};

void inspect() {
  constexpr int cells = 1024;
  const Kokkos::View<double*> t("temperature", cells);
  const Kokkos::View<double*> rate("rate", cells);
  Kokkos::parallel_for(cells, KOKKOS_LAMBDA(int i) { t(i) = i % 4 == 0 ? 3.0 : 0.5; });
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), t);

  const auto seen = lockstep::profile(Cooling{}, lockstep::inputs(host), lockstep::outputs(), {32});
  const auto& branch = seen.sites.at(0);
  std::printf("first arm: %.2f, live lanes: %.2f\n", branch.arms[0], branch.widths[0].live);

  const auto difference = lockstep::verify(Kokkos::DefaultExecutionSpace(), Cooling{},
                                           lockstep::inputs(t), lockstep::outputs(rate));
  std::puts(difference ? difference->message.c_str() : "all strategies agree");

  std::fputs(lockstep::reduced_equation(Cooling{}, lockstep::inputs(t)).text.c_str(), stdout);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    inspect();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
