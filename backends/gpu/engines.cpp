#include "engines.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "tiled_engine.hpp"

namespace lockstep::detail::gpu {

template <class T>
std::span<const Engine<T>* const> engines(int device) {
  // Never destroyed, as a program may still multiply while it exits.
  static auto& cards = *new std::map<int, std::vector<const Engine<T>*>>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!cards.contains(device)) {
    std::vector<const Engine<T>*> made;
    for (const Design& design : designs_for<T>(device)) made.push_back(new TiledEngine<T>(design));
    cards.emplace(device, made);
  }
  return cards.at(device);
}

#define LOCKSTEP_INSTANTIATE(T) template std::span<const Engine<T>* const> engines<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
