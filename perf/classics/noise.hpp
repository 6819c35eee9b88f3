#pragma once

// Random data as a function of its place, so that a device and its checker need not share it.

#include <cstdint>

#include "support/types.hpp"

namespace lockstep::perf {

/// SplitMix64.
LOCKSTEP_INLINE std::uint64_t random_bits(int seed, std::int64_t place) {
  auto z = static_cast<std::uint64_t>(place + (std::int64_t{seed} << 48)) * 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/// Uniform in [0, 1).
LOCKSTEP_INLINE double random_share(int seed, std::int64_t place) {
  return static_cast<double>(random_bits(seed, place) >> 11) * 0x1p-53;
}

/// Uniform in [-1, 1).
LOCKSTEP_INLINE double random_signed(int seed, std::int64_t place) {
  return 2 * random_share(seed, place) - 1;
}

}  // namespace lockstep::perf
