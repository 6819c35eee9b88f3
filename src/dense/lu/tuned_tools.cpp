#include <map>
#include <mutex>

#include <lockstep/dense/detail/lu/routines.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

#include "cpu/lu/engine.hpp"
#include "gpu/engines.hpp"

namespace lockstep::detail::lu {

template <class T>
const Engine<T>& tuned_engine(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) return cpu::lu::engine<T>();
  // Never destroyed, as a program may still solve while it exits.
  static auto& cards = *new std::map<int, std::unique_ptr<Engine<T>>>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<Engine<T>>& engine = cards[queue.device];
  if (!engine) engine = gpu::make_lu_engine<T>(queue.device);
  return *engine;
}

template <class T>
Tools<T> tuned_tools(const Queue& queue, const Allocator& allocator, const GemmOptions& options) {
  return {&best_engine<T>(queue), &tuned_engine<T>(queue), queue, allocator, options};
}

#define LOCKSTEP_INSTANTIATE(T)                         \
  template const Engine<T>& tuned_engine(const Queue&); \
  template Tools<T> tuned_tools(const Queue&, const Allocator&, const GemmOptions&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
