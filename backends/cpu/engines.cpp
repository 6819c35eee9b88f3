#include "engines.hpp"

#include <cstdlib>
#include <string_view>
#include <vector>

#include <lockstep/core/error.hpp>

#include "cpu_engine.hpp"
#include "kernels.hpp"

namespace lockstep::cpu {
namespace {

Isa parse_max_isa(const char* setting) {
  const std::string_view name = setting != nullptr ? setting : "";
  if (name.empty() || name == "avx512") return Isa::avx512;
  if (name == "avx2") return Isa::avx2;
  if (name == "baseline") return Isa::baseline;
  throw Error("LOCKSTEP_MAX_ISA is \"" + std::string(name) + "\", but must be baseline, avx2 or avx512");
}

Isa max_isa() {
  static const Isa isa = parse_max_isa(std::getenv("LOCKSTEP_MAX_ISA"));
  return isa;
}

template <class T, Isa Set>
const detail::Engine<T>* engine_for() {
  static const CpuEngine<T> engine(kernels_for<T, Set>());
  return &engine;
}

template <class T>
std::vector<const detail::Engine<T>*> detect_engines([[maybe_unused]] Isa cap) {
#if defined(__x86_64__)
  std::vector<const detail::Engine<T>*> found;
  __builtin_cpu_init();
  if (cap >= Isa::avx512 && __builtin_cpu_supports("avx512f")) found.push_back(engine_for<T, Isa::avx512>());
  if (cap >= Isa::avx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    found.push_back(engine_for<T, Isa::avx2>());
  }
  found.push_back(engine_for<T, Isa::baseline>());
  return found;
#elif defined(__aarch64__)
  return {engine_for<T, Isa::neon>()};  // NEON is this architecture's baseline
#else
  return {engine_for<T, Isa::baseline>()};
#endif
}

}  // namespace

template <class T>
std::span<const detail::Engine<T>* const> engines() {
  static const auto found = detect_engines<T>(max_isa());
  return found;
}

#define LOCKSTEP_INSTANTIATE(T) template std::span<const detail::Engine<T>* const> engines<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu
