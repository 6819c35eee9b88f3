#include <iostream>
#include <string>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "report/table.hpp"

namespace lockstep::perf {

int run_info() {
  const Machine machine(true);
  const std::vector<DeviceWithPeer> targets = devices_with_peers(machine, "all", {});
  print_machine(std::cout, facts_of(machine, targets));

  // An empty product computes nothing, but says which engine took it.
  for (const DeviceWithPeer& target : targets) {
    const Device& device = *target.device;
    const auto info_for = [&](bool single) {
      return device.multiply({{.single = single}, 0, 0, 0, nullptr, nullptr, nullptr}, {});
    };
    const char* const kind = device.info().kind();
    const GemmInfo in_double = info_for(false);
    std::cout << kind << " engines: " << info_for(true).engine << " for single precision, "
              << in_double.engine << " for double\n";
    if (*in_double.why_portable != 0) {
      std::cout << kind << " has no tuned engine: " << in_double.why_portable << '\n';
    } else if (device.info().is_gpu) {
      const std::string drawback = device.processor().drawback();
      if (!drawback.empty()) std::cout << "gpu note: " << drawback << '\n';
    }
    print_profile_status(std::cout, *target.device);
  }
  return 0;
}

}  // namespace lockstep::perf
