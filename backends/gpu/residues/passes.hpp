#pragma once

// The passes of a product by residues that need no matrix instruction, and the layouts that they
// share with the one that does.
//
// An operand's plane is cut into slabs of 128 lines by 128 bytes, each stored as the tensor cores
// want it in shared memory, so that one bulk copy fetches it. A plane of C is cut into bands of 256
// rows, each stored column by column, in the order in which the tensor cores deliver the rows.

#include <cstddef>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::gpu {

inline constexpr int slab_side = 128;
inline constexpr int slab_bytes = slab_side * slab_side;
inline constexpr int band_rows = 256;

/// Where the slab that holds (line, k) starts.
LOCKSTEP_INLINE Index slab_offset(const residues::Planes& planes, Index line, Index k) {
  return (line / slab_side * (planes.cols / slab_side) + k / slab_side) * slab_bytes;
}

/// Runs of 16 bytes are permuted, to spread eight lines over all banks.
LOCKSTEP_INLINE int offset_in_slab(int line, int byte) {
  return line * slab_side + (byte ^ line % 8 * 16);
}

/// Where the 256 bytes of a column start, in the band that holds `row`.
LOCKSTEP_INLINE Index band_offset(const residues::Planes& planes, Index row, Index col) {
  return (row / band_rows * planes.cols + col) * band_rows;
}

/// Eight bytes in a row hold rows that are this far apart.
inline constexpr int band_row_step = 32;
LOCKSTEP_INLINE int row_in_band(int byte) { return byte / 8 + byte % 8 * band_row_step; }

/// Where an entry of a plane of C lies.
LOCKSTEP_INLINE Index offset_in_c(const residues::Planes& planes, Index row, Index col) {
  const Index in_band = row % band_rows;
  return band_offset(planes, row, col) + in_band % band_row_step * 8 + in_band / band_row_step;
}

/// The marks of the slabs of one band of an operand's lines.
LOCKSTEP_INLINE bool* nonzero_marks(const residues::Planes& planes, int step, Index line) {
  return planes.nonzero + (step * planes.rows + line) / band_rows * (planes.cols / slab_side);
}

/// For a kernel that mostly has nothing to do. Its blocks then take several turns.
inline constexpr Index most_idle_blocks = 2048;

template <class T>
void run_step(const Queue& queue, residues::Step step, const residues::Call<T>& call);

void certify(const Queue& queue, const residues::Certification& job);

std::size_t survey_bytes(Index lines, Index length);

template <class T>
void survey(const Queue& queue, const residues::Call<T>& call, std::byte* scratch);

template <class T>
void encode_sizes(const Queue& queue, const residues::Encoding<T>& job);

template <class T>
void encode(const Queue& queue, const residues::Encoding<T>& job);

template <class T>
void rebuild(const Queue& queue, const residues::Rebuilding<T>& job);

}  // namespace lockstep::detail::gpu
