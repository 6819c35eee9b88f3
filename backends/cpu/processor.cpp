#include "processor.hpp"

#if defined(_OPENMP)
#include <omp.h>
#endif

#include <cstdlib>
#include <fstream>
#include <string_view>

#include <lockstep/core/error.hpp>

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

// hipcc also compiles this file for the GPU, where it still defines __x86_64__.
#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
namespace {

Isa parse_max_isa(const char* setting) {
  const std::string_view name = setting != nullptr ? setting : "";
  if (name.empty() || name == "avx512") return Isa::avx512;
  if (name == "avx2") return Isa::avx2;
  if (name == "baseline") return Isa::baseline;
  throw Error("LOCKSTEP_MAX_ISA is \"" + std::string(name) +
              "\", but must be baseline, avx2 or avx512");
}

}  // namespace

bool may_use(Isa isa) {
  static const Isa widest = parse_max_isa(std::getenv("LOCKSTEP_MAX_ISA"));
  if (isa > widest) return false;
  __builtin_cpu_init();
  if (isa == Isa::avx512) return __builtin_cpu_supports("avx512f");
  return isa == Isa::baseline || (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
}
#endif

int available_threads() {
#if defined(_OPENMP)
  if (omp_get_active_level() < omp_get_max_active_levels()) return omp_get_max_threads();
#endif
  return 1;
}

std::string processor_name() {
  if (std::string name = cpuinfo_field("model name"); !name.empty()) return name;
  // Arm kernels give numbers in place of a name.
  if (const std::string part = cpuinfo_field("CPU part"); !part.empty()) {
    return "Arm implementer " + cpuinfo_field("CPU implementer") + " part " + part;
  }
  return "unknown processor";
}

}  // namespace lockstep::cpu
