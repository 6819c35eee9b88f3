#include "ode/mechanisms.hpp"

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf::ode {

chemistry::Mechanism canteras_mechanism(const std::string& file, int species) {
  const char* const named = std::getenv("CANTERA_DATA");  // NOLINT(concurrency-mt-unsafe)
  std::istringstream folders(
      formatted("{}:{}/cantera/data", named != nullptr ? named : "", LOCKSTEP_CANTERA));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path path = std::filesystem::path(folder) / file;
    if (folder.empty() || !std::filesystem::exists(path)) continue;
    chemistry::Mechanism mechanism = chemistry::read_mechanism(path);
    if (std::ssize(mechanism.species) == species) return mechanism;
    throw InputError(formatted("{} has {} species; this workload is compiled for {}", path.string(),
                               mechanism.species.size(), species));
  }
  throw InputError(
      formatted("this workload needs Cantera's {}; set CANTERA_DATA to its folder, or use "
                "scripts/run, which installs it",
                file));
}

}  // namespace lockstep::perf::ode
