#include "registry/machine_profile.hpp"

#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <lockstep/core/error.hpp>

namespace lockstep::detail {
namespace {

namespace fs = std::filesystem;

fs::path profile_folder() {
  const auto is_set = [](const char* value) { return value != nullptr && *value != '\0'; };
  if (const char* folder = std::getenv("LOCKSTEP_PROFILES")) return folder;
  if (const char* config = std::getenv("XDG_CONFIG_HOME"); is_set(config)) {
    return fs::path(config) / "lockstep";
  }
  const char* home = std::getenv("HOME");
  return is_set(home) ? fs::path(home) / ".config" / "lockstep" : fs::path();
}

MachineProfile read_profile(const std::string& path) {
  constexpr std::uintmax_t largest_file = 1 << 20;
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw Error("there is no such file");
  if (failure) throw Error("it cannot be read");
  if (!fs::is_regular_file(status)) throw Error("it is not a plain file");  // a pipe could hang
  if (fs::file_size(path, failure) > largest_file) throw Error("it is larger than 1 MiB");
  std::ifstream in(path, std::ios::binary);
  if (!in) throw Error("it cannot be read");
  return parse_profile(in);
}

}  // namespace

std::vector<Path> MachineProfile::paths_of(const EngineTraits& engine, char type) const {
  std::vector<Path> paths(engine.paths.begin(), engine.paths.end());
  for (Path& path : paths) {
    const auto found = costs.find({engine.name, type, path.name});
    if (found != costs.end()) path.costs = found->second;
  }
  return paths;
}

std::string processor_key(const std::string& processor) {
  std::string key;
  for (const char c : processor) {
    if (c >= 'A' && c <= 'Z') {
      key += static_cast<char>(c - 'A' + 'a');
    } else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      key += c;
    } else if (!key.empty() && key.back() != '-') {
      key += '-';
    }
  }
  if (key.ends_with('-')) key.pop_back();
  return key.empty() ? "unknown" : key;
}

std::string profile_path(const std::string& processor) {
  const fs::path folder = profile_folder();
  return folder.empty() ? "" : (folder / (processor_key(processor) + ".profile")).string();
}

LoadedProfile load_profile(const std::string& processor) {
  LoadedProfile loaded{{processor_key(processor)}, ""};
  const std::string path = profile_path(processor);
  if (path.empty()) return {loaded.profile, "profiles are turned off"};

  // Reading 1e999 would stop a program that traps overflow.
  std::fenv_t callers{};
  std::feholdexcept(&callers);
  try {
    MachineProfile profile = read_profile(path);
    if (profile.processor != loaded.profile.processor) throw Error("it is for another processor");
    loaded.profile = std::move(profile);
  } catch (const std::exception& fault) {
    loaded.obstacle = fault.what();
  }
  std::fesetenv(&callers);
  return loaded;
}

}  // namespace lockstep::detail
