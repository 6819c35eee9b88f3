#pragma once

// The chemistry of one microsecond of a premixed flame in air, with the reactor of the example.

#include <string>

#include "chemistry/reactor.hpp"
#include "ode/benchmark.hpp"
#include "ode/mechanisms.hpp"

namespace lockstep::perf::ode {

template <int Species>
struct Gas : chemistry::Reactor<Species> {
  static constexpr int unknowns = 1 + Species;
};

template <int Species, class Space>
Comparison compare_flame(const Space& space, const Setup& setup, const std::string& file,
                         const std::string& mixture) {
  const chemistry::Mechanism mechanism = canteras_mechanism(file, Species);
  const chemistry::TablesIn<typename Space::memory_space> tables(mechanism);
  const chemistry::TablesIn<Kokkos::HostSpace> host_tables(mechanism);
  const Gas<Species> on_host{{host_tables.tables()}};

  Front front{mechanism.state(300, mixture), mechanism.state(1200, mixture), 1e-6};
  ours_on_host(on_host, 1)(std::vector<Index>{0}, front.burnt, 1e-8);
  return compare(space, setup, Gas<Species>{{tables.tables()}}, on_host, front);
}

}  // namespace lockstep::perf::ode
