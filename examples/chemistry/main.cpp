// Ignition, and the chemistry of one time step of a flame, for a mechanism in Cantera's format:
//
//   lockstep_chemistry gri30.yaml CH4:1,O2:2,N2:7.52

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

#include "reactor.hpp"

namespace {

using Reactor = chemistry::Reactor<63>;
using States = Kokkos::View<double**>;
using Records = Kokkos::View<lockstep::OdeRecord*>;
using State = std::vector<double>;

/// Some cells of a simulation. Their records carry the step sizes from one call to the next.
class Cells {
 public:
  Cells(const Reactor& reactor, const std::vector<State>& states)
      : reactor_(reactor),
        y_("y", states.size(), states[0].size()),
        host_(Kokkos::create_mirror_view(y_)),
        records_("records", states.size()) {
    for (std::size_t cell = 0; cell < states.size(); ++cell) {
      for (std::size_t i = 0; i < states[0].size(); ++i) host_(cell, i) = states[cell][i];
    }
    Kokkos::deep_copy(y_, host_);
  }

  void advance(double interval) const {
    lockstep::integrate("chemistry", Kokkos::DefaultExecutionSpace(), reactor_, y_, 0, interval,
                        {.relative = 1e-8, .absolute = 1e-16}, records_);
    Kokkos::deep_copy(host_, y_);
  }

  [[nodiscard]] double unknown(std::size_t cell, std::size_t i) const { return host_(cell, i); }
  [[nodiscard]] double temperature(std::size_t cell) const { return unknown(cell, 0); }

 private:
  Reactor reactor_;
  States y_;
  decltype(Kokkos::create_mirror_view(States())) host_;
  Records records_;
};

/// The delay ends when the gas has warmed by 400 K. The intervals between the looks grow by a
/// hundredth each.
void ignite(const Reactor& reactor, State fresh) {
  std::vector<State> states;
  for (const double temperature : {1100, 1300, 1500, 1700}) {
    fresh[0] = temperature;
    states.push_back(fresh);
  }
  const Cells cells(reactor, states);
  std::vector<double> delays(states.size());
  std::vector<double> before(states.size());
  for (double time = 0; time < 1;) {
    const double interval = 1e-8 + time / 100;
    for (std::size_t c = 0; c < states.size(); ++c) before[c] = cells.temperature(c);
    cells.advance(interval);
    for (std::size_t c = 0; c < states.size(); ++c) {
      const double mark = states[c][0] + 400;
      if (delays[c] > 0 || cells.temperature(c) < mark) continue;
      delays[c] = time + interval * (mark - before[c]) / (cells.temperature(c) - before[c]);
    }
    time += interval;
  }
  for (std::size_t c = 0; c < states.size(); ++c) {
    std::printf("from %.0f K: ignites after %.9e s, ends at %.7f K\n", states[c][0], delays[c],
                cells.temperature(c));
  }
}

/// Transport has mixed fresh gas with burnt gas, and the chemistry now has 100 microseconds.
void burn_front(const Reactor& reactor, const State& fresh) {
  State hot = fresh;
  hot[0] = 1200;
  const Cells burnt(reactor, {hot});
  burnt.advance(1);

  std::vector<State> states;
  for (int tenths = 0; tenths <= 10; ++tenths) {
    State& mixed = states.emplace_back(fresh);
    for (std::size_t i = 0; i < fresh.size(); ++i) {
      mixed[i] += 0.1 * tenths * (burnt.unknown(0, i) - fresh[i]);
    }
  }
  const Cells front(reactor, states);
  front.advance(1e-4);
  for (std::size_t c = 0; c < states.size(); ++c) {
    std::printf("%3zu%% burnt: %.7f K becomes %.7f K\n", 10 * c, states[c][0],
                front.temperature(c));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    if (argc != 3) {
      throw std::runtime_error("usage: lockstep_chemistry MECHANISM.yaml CH4:1,O2:2,N2:7.52");
    }
    const chemistry::Mechanism mechanism = chemistry::read_mechanism(argv[1]);
    if (mechanism.species.size() >= Reactor::most_unknowns) {
      throw std::runtime_error("this example is compiled for at most 63 species");
    }
    const chemistry::TablesIn<States::memory_space> tables(mechanism);
    const State fresh = mechanism.state(300, argv[2]);
    ignite({tables.tables()}, fresh);
    burn_front({tables.tables()}, fresh);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
