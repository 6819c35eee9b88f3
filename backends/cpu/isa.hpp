#pragma once

// The table of numbers for each instruction set. All code that kernels.cpp compiles is a template
// of a table, so that the linker cannot mix up instruction sets.

#include "kernels.hpp"

namespace lockstep::cpu {

/// The register tile is `vectors_down` x `cols` vectors, which leaves registers for one column of
/// A and an entry of B. A complex column of B counts as two.
struct IsaTable {
  Isa isa;
  const char* name;
  int vector_bytes;
  int vectors_down;
  int cols;
  int dot_cols;  ///< of a tile of dot products
  int depth;
  int streams;
};

inline constexpr IsaTable baseline{Isa::baseline, "cpu-baseline", 16, 2, 4, 2, 256, 32};
inline constexpr IsaTable avx2{Isa::avx2, "cpu-avx2", 32, 2, 6, 3, 384, 32};
inline constexpr IsaTable avx512{Isa::avx512, "cpu-avx512", 64, 3, 8, 4, 384, 16};
inline constexpr IsaTable neon{Isa::neon, "cpu-neon", 16, 3, 6, 4, 256, 16};

}  // namespace lockstep::cpu
