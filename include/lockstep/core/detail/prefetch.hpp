#pragma once

#include <cstdint>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// Asks a CPU for `count` entries that lie `ahead` bytes past these, and that need not exist. On a
/// large server, a core's own prefetcher keeps too few lines in flight to fill the memory's
/// channels.
template <class T>
[[gnu::always_inline]] inline void prefetch_ahead(const T* first, Index count, Index ahead) {
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(first) + ahead;
  for (std::uintptr_t line = (start + 63) / 64 * 64; line < start + count * sizeof(T); line += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(*-int-to-ptr)
  }
}

/// The same without a loop, for calls that follow each other through memory.
template <int Bytes>
LOCKSTEP_INLINE void prefetch_ahead([[maybe_unused]] const void* first,
                                    [[maybe_unused]] Index ahead) {
#if !LOCKSTEP_GPU_PASS
  LOCKSTEP_UNROLL
  for (int line = 0; line < Bytes; line += 64) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(first) + ahead + line;
    __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(*-int-to-ptr)
  }
#endif
}

/// Asks an NVIDIA card to bring an entry into its L2 cache.
LOCKSTEP_INLINE void prefetch_on_gpu([[maybe_unused]] const void* entry) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(entry));
#endif
}

}  // namespace lockstep::detail
