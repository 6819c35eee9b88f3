#include "devices/device.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep::perf {

void Device::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  if (processor().is_gpu()) {
    processor().copy(to, from, bytes);
    return wait();
  }
  constexpr std::size_t stretch = std::size_t{1} << 20;
  // Threads spin for a while afterwards, which would slow a short call of a library with its own.
#pragma omp parallel for schedule(static) if (bytes > 64 * stretch)
  for (std::size_t first = 0; first < bytes; first += stretch) {
    std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                std::min(stretch, bytes - first));
  }
}

}  // namespace lockstep::perf
