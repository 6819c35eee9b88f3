#pragma once

// The inner loops of the CPU engine: all the code that depends on the instruction set.

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::cpu {

using detail::Index;

enum class Isa { baseline, avx2, avx512, neon };

template <class T>
struct Kernels {
  using Real = detail::RealOf<T>;

  const char* name;
  Index tile_rows;  ///< of the tile of C that stays in registers
  Index tile_cols;
  Index depth;  ///< of a packed block

  /// Adds up a sum's terms, and packs them as one strip per `tile_rows` rows.
  void (*pack_a)(Real* packed, const detail::Sum<T>& a, Index rows, Index depth);
  /// Likewise, as one strip per `tile_cols` columns.
  void (*pack_b)(Real* packed, const detail::Sum<T>& b, Index depth, Index cols);
  /// Writes the product of two packed blocks to the targets.
  void (*multiply)(const Real* a, const Real* b, detail::Shape shape, const detail::Targets<T>& c);
  /// Applies an update to rows [first, last) of column j.
  void (*update)(const detail::Update<T>& update, Index first, Index last, Index j);
};

/// Reals that one entry takes up once packed. See packing.hpp for why a complex A takes four.
template <class T>
inline constexpr Index packed_reals_a = Index{detail::parts_of<T>} * detail::parts_of<T>;
template <class T>
inline constexpr Index packed_reals_b = detail::parts_of<T>;

/// Defined by kernels.cpp, which is compiled once for each instruction set.
template <class T, Isa>
Kernels<T> kernels_for();

}  // namespace lockstep::cpu
