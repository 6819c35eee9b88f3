#pragma once

// The table of numbers for each instruction set.

#include "kernels.hpp"

namespace lockstep::cpu {

/// The register tile is `vectors_down` x `cols` vectors, which leaves registers for one column of
/// A and an entry of B. `depth` keeps a strip of B, in doubles, within the L1 cache.
struct IsaTable {
  Isa isa;
  const char* name;
  int vector_bytes;
  int vectors_down;
  int cols;
  int depth;
  int lookahead;  ///< steps ahead that the operands are prefetched; 0 leaves it to the hardware
};

inline constexpr IsaTable baseline{Isa::baseline, "cpu-baseline", 16, 2, 4, 256, 0};
inline constexpr IsaTable avx2{Isa::avx2, "cpu-avx2", 32, 2, 6, 256, 8};
inline constexpr IsaTable avx512{Isa::avx512, "cpu-avx512", 64, 4, 6, 384, 6};
inline constexpr IsaTable neon{Isa::neon, "cpu-neon", 16, 3, 6, 256, 0};

template <class Real, int Bytes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops these attributes from an alias
  typedef Real type __attribute__((vector_size(Bytes), aligned(sizeof(Real)), may_alias));
};

}  // namespace lockstep::cpu
