#pragma once

#include <lockstep/core/detail/bits.hpp>

#include "gpu/device.cuh"

namespace lockstep::detail::gpu {

/// For a whole block: the include() of all threads' parts, in a fixed order.
template <int Threads, class Part>
__device__ __forceinline__ Part block_total(Part part) {
  constexpr int groups = Threads / 32;
  struct Words {
    unsigned all[sizeof(Part) / sizeof(unsigned)];
  };
  __shared__ Words of_groups[groups];
  const auto include_partners = [&](int members) {
    for (int distance = members / 2; distance > 0; distance /= 2) {
      auto words = bit_cast<Words>(part);
#pragma unroll
      for (unsigned& word : words.all) word = from_partner(word, distance);
      part.include(bit_cast<Part>(words));
    }
  };
  include_partners(32);
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_groups[threadIdx.x / 32] = bit_cast<Words>(part);
  __syncthreads();
  part = bit_cast<Part>(of_groups[threadIdx.x % groups]);
  include_partners(groups);
  return part;
}

}  // namespace lockstep::detail::gpu
