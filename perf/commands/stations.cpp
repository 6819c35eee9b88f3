#include "commands/stations.hpp"

#include <stdexcept>

#include <lockstep/core/version.hpp>

#include "support/host.hpp"

namespace lockstep::perf {

const Device& required_gpu(const Machine& machine) {
  if (machine.gpu() == nullptr) throw std::runtime_error("no GPU: " + machine.why_no_gpu());
  return *machine.gpu();
}

std::vector<Station> stations_of(const Machine& machine, const std::string& choice,
                                 const std::string& blas) {
  std::vector<Station> stations;
  if (choice != "gpu") stations.push_back({&machine.cpu(), load_cpu_peer(blas)});
  if (choice == "gpu" || machine.gpu() != nullptr) {
    stations.push_back({&required_gpu(machine), load_gpu_peer()});
  }
  return stations;
}

MachineFacts facts_of(const Machine& machine, const std::vector<Station>& stations) {
  MachineFacts facts{
      version(), Machine::kokkos_version(), host_threads(), machine.why_no_gpu(), {}};
  for (const auto& [device, peer] : stations) {
    facts.processors.push_back({device->info(), peer ? peer->name : ""});
  }
  return facts;
}

}  // namespace lockstep::perf
