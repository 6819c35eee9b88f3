#pragma once

// The costs that `lockstep tune` has measured on one model of processor. docs/reference/tuning.md
// describes the file.

#include <iosfwd>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <lockstep/dense/detail/contract/engine.hpp>

namespace lockstep::detail {

struct MachineProfile {
  using Key = std::tuple<std::string, char, std::string>;  ///< engine, type and path

  std::string processor;  ///< its key
  std::map<Key, Costs> costs = {};

  /// An engine's paths, with this profile's costs where it has them.
  [[nodiscard]] std::vector<Path> paths_of(const EngineTraits& engine, char type) const;
};

void write_profile(std::ostream& out, const MachineProfile& profile);

/// Throws Error, saying what is wrong, unless the text is a whole profile of a known version.
MachineProfile parse_profile(std::istream& in);

/// A processor's name as one word, such as "nvidia-h200".
std::string processor_key(const std::string& processor);

/// Where a processor's profile belongs. Empty if profiles are turned off, or there is no home.
std::string profile_path(const std::string& processor);

struct LoadedProfile {
  MachineProfile profile;  ///< without costs if there is an obstacle
  std::string obstacle;    ///< why the file is not used
};

/// Never fails for anything that is, or is not, in the file system.
LoadedProfile load_profile(const std::string& processor);

}  // namespace lockstep::detail
