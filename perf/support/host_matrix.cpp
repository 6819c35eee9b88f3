#include "support/host_matrix.hpp"

#include <algorithm>

namespace lockstep::perf {

void HostMatrix::fill(std::byte value) {
  [[maybe_unused]] constexpr std::size_t lines_to_share = 1 << 14;
#pragma omp parallel for schedule(static) if (lines_.size() >= lines_to_share)
  for (CacheLine& each : lines_) std::ranges::fill(each.bytes, value);
}

}  // namespace lockstep::perf
