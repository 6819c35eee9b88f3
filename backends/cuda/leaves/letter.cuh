#pragma once

// How the blocks of one kernel tell each other something. Each 8-byte word carries the number of
// its column, so a reader knows a fresh word by itself, and there is no fence or barrier.

#include <cstdint>

namespace lockstep::detail::gpu::cuda {

/// Two words, each of 48 bits of content and a stamp of 16. Memory that is zero bears no stamp.
class alignas(16) Letter {
 public:
  __device__ static unsigned stamp_for(int column) { return column % 0xFFFF + 1; }

  __device__ static void send(Letter* to, uint3 content, unsigned stamp) {
    const std::uint64_t first = std::uint64_t{content.x} << 32 | (content.z & 0xFFFF0000) | stamp;
    const std::uint64_t second = std::uint64_t{content.y} << 32 | content.z << 16 | stamp;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(first), "l"(second)
                 : "memory");
  }

  /// What is there now.
  __device__ static Letter at(const Letter* from) {
    Letter letter;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(letter.first_), "=l"(letter.second_)
                 : "l"(from)
                 : "memory");
    return letter;
  }

  __device__ bool bears(unsigned stamp) const {
    return ((first_ & 0xFFFF) == stamp) & ((second_ & 0xFFFF) == stamp);
  }

  __device__ uint3 content() const {
    return {static_cast<unsigned>(first_ >> 32), static_cast<unsigned>(second_ >> 32),
            static_cast<unsigned>((first_ & 0xFFFF0000) | (second_ >> 16 & 0xFFFF))};
  }

 private:
  std::uint64_t first_;
  std::uint64_t second_;
};

}  // namespace lockstep::detail::gpu::cuda
