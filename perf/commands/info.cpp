#include <iostream>

#include "commands/commands.hpp"
#include "commands/stations.hpp"
#include "report/table.hpp"

namespace lockstep::perf {

int run_info() {
  const Machine machine(true);
  const std::vector<Station> stations = stations_of(machine, "all", {});
  print_machine(std::cout, facts_of(machine, stations));

  // An empty product computes nothing, but says which engine took it.
  for (const Station& station : stations) {
    std::cout << station.device->info().kind() << " engines:";
    for (const bool single : {true, false}) {
      const DeviceProduct empty{{.single = single}, 0, 0, 0, nullptr, nullptr, nullptr};
      std::cout << ' ' << station.device->multiply(empty, {}).engine
                << (single ? " for single precision," : " for double\n");
    }
    print_profile_status(std::cout, *station.device);
  }
  return 0;
}

}  // namespace lockstep::perf
