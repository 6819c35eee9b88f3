#include <fstream>
#include <string>
#include <string_view>

#include "engines.hpp"

namespace lockstep::cpu {
namespace {

/// The first value of a field in /proc/cpuinfo, or nothing.
std::string cpuinfo_field(std::string_view field) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(field)) continue;
    const auto start = line.find_first_not_of(" \t:", field.size());
    if (start != std::string::npos) return line.substr(start);
  }
  return {};
}

}  // namespace

std::string processor_name() {
  if (std::string name = cpuinfo_field("model name"); !name.empty()) return name;
  // Arm kernels give numbers in place of a name.
  if (const std::string part = cpuinfo_field("CPU part"); !part.empty()) {
    return "Arm implementer " + cpuinfo_field("CPU implementer") + " part " + part;
  }
  return "unknown processor";
}

}  // namespace lockstep::cpu
