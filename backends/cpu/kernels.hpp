#pragma once

// The inner loops of the CPU engine: all the code that depends on the instruction set.

#include <lockstep/dense/detail/contract/engine.hpp>

#include "processor.hpp"

namespace lockstep::cpu {

using detail::ceil_div;
using detail::Index;
using detail::lesser;
using detail::Patch;
using detail::round_up;
using detail::Shape;

inline constexpr Index line_bytes = 64;
inline constexpr Index unrolled_steps = 4;  ///< of the micro-kernel's main loop

LOCKSTEP_INLINE void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

/// The sizes that one scalar type has on one instruction set, in entries unless they say otherwise.
struct Geometry {
  Index entry_bytes;
  Index parts;      ///< reals in an entry
  Index width;      ///< of a vector
  Index tile_rows;  ///< of the tile of C that stays in registers
  Index tile_cols;
  Index dot_rows;  ///< likewise, for dot products
  Index dot_cols;
  Index depth;    ///< inner indices that a tile sums before it is written
  Index streams;  ///< columns of A that can stream from memory side by side
};

/// An operand as the kernels read it, be it packed or in place. It is cut into strips of one tile's
/// rows (A) or columns (B), and entry x of strip s at inner index k is at
/// data[s * next + x * across + k * step].
template <class T>
struct Strips {
  const T* data;
  Index next;
  Index across;
  Index step;
  Index ahead = 0;  ///< from an entry to one that is worth prefetching
};

/// A product whose sums stay in registers from the first inner index to the last.
template <class T>
struct Block {
  Strips<T> a;
  Strips<T> b;
  Index depth;
  bool conjugate_a;
  bool conjugate_b;
  /// A C that misses the cache is prefetched in one of two ways; 0 turns either off.
  Index c_stretch;  ///< deep tiles fetch their own columns, this many unrolled loops apart
  Index c_ahead;    ///< shallow ones fetch the tile that is this many rows further down
};

template <class T>
struct Kernels {
  /// Writes the product of a block, whose strips begin at the patch's corner, to the patch.
  using Multiply = void(const Block<T>& block, const detail::Targets<T>& c, const Patch& patch);
  /// Adds up a sum's terms on a patch, and leaves conjugation to Multiply.
  using Pack = void(T* packed, const detail::Sum<T>& sum, const Patch& patch);

  Isa isa;
  const char* name;
  Geometry geometry;

  Multiply* multiply_tiles;  ///< needs adjacent rows in A
  Multiply* multiply_dots;   ///< needs adjacent inner indices in A and B
  Pack* pack_a;              ///< a last, lower strip is padded to whole vectors only
  Pack* pack_b_rows;         ///< needs adjacent columns, and keeps them so
  Pack* pack_b_columns;      ///< makes inner indices adjacent
  void (*update)(const detail::Update<T>& update, const Patch& patch);
};

/// Entries that a packed column of B takes up. An odd number of lines spreads columns over all of
/// the cache's sets.
LOCKSTEP_INLINE constexpr Index column_pitch(Index depth, Index entry_bytes) {
  return (ceil_div(depth * entry_bytes, line_bytes) | 1) * line_bytes / entry_bytes;
}

/// Defined by kernels.cpp, which is compiled once for each instruction set.
template <class T, Isa>
Kernels<T> kernels_for();

}  // namespace lockstep::cpu
