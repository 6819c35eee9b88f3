#include "commands/stations.hpp"

#include <stdexcept>

#include <lockstep/core/version.hpp>

#include "support/host.hpp"

namespace lockstep::perf {

const Device& required_gpu(const Machine& machine) {
  if (machine.gpu() == nullptr) throw std::runtime_error("no GPU: " + machine.why_no_gpu());
  return *machine.gpu();
}

std::vector<const Device*> devices_of(const Machine& machine, const std::string& choice) {
  std::vector<const Device*> devices;
  if (choice != "gpu") devices.push_back(&machine.cpu());
  if (choice == "gpu" || machine.gpu() != nullptr) devices.push_back(&required_gpu(machine));
  return devices;
}

std::vector<Station> stations_of(const Machine& machine, const std::string& choice,
                                 const std::vector<std::string>& blas) {
  std::vector<Station> stations;
  for (const Device* device : devices_of(machine, choice)) {
    stations.push_back({device, device->info().is_gpu ? load_gpu_peer() : load_cpu_peer(blas)});
  }
  return stations;
}

MachineFacts facts_of(const Machine& machine, const std::vector<Station>& stations) {
  MachineFacts facts{
      version(), Machine::kokkos_version(), host_threads(), machine.why_no_gpu(), {}};
  for (const auto& [device, peer] : stations) {
    std::string vendors;
    if (peer) {
      vendors = peer->name;
      for (const Peer& rival : peer->rivals) vendors += ", " + rival.name;
    }
    facts.processors.push_back({device->info(), vendors});
  }
  return facts;
}

}  // namespace lockstep::perf
