#include "engines.hpp"

#include <vector>

#include "cpu_engine.hpp"
#include "kernels.hpp"

namespace lockstep::cpu {
namespace {

template <class T, Isa Set>
const detail::Engine<T>* engine_for() {
  return new CpuEngine<T>(kernels_for<T, Set>());
}

template <class T>
std::vector<const detail::Engine<T>*> detect_engines() {
#if defined(__x86_64__)
  std::vector<const detail::Engine<T>*> found;
  if (may_use(Isa::avx512)) found.push_back(engine_for<T, Isa::avx512>());
  if (may_use(Isa::avx2)) found.push_back(engine_for<T, Isa::avx2>());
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
  // Never destroyed, as a program may still multiply while it exits.
  static const auto& found = *new auto(detect_engines<T>());
  return found;
}

#define LOCKSTEP_INSTANTIATE(T) template std::span<const detail::Engine<T>* const> engines<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::cpu
