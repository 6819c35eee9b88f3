#include <lockstep/dense/detail/tuned_engines.hpp>

#include "cpu/engines.hpp"
#if defined(LOCKSTEP_HAS_CUDA)
#include "cuda/engines.hpp"
#endif

namespace lockstep::detail {

template <class T>
std::span<const Engine<T>* const> tuned_engines(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) return cpu::engines<T>();
#if defined(LOCKSTEP_HAS_CUDA)
  if (queue.kind == Queue::Kind::cuda) return cuda::engines<T>(queue.device);
#endif
  return {};
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::span<const Engine<T>* const> tuned_engines(const Queue&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail
