#pragma once

// What the two kernels of the integer product share: their tiles, the slabs that each tile needs,
// and the way from its sums to its bytes.

#include <cuda_runtime.h>

#include <lockstep/dense/detail/contract/tile_order.hpp>

#include "cuda/residues/multiply.hpp"

namespace lockstep::detail::gpu::cuda {

using residues::Multiplication;
using residues::Word;

inline constexpr int longest_run = residues::longest_unreduced_sum / slab_side;

// Counts have 32 bits, as wider divisions are slow.
__device__ inline unsigned tiles_per_plane(const Multiplication& job) {
  return static_cast<unsigned>(
      tile_count(band_rows, band_rows, job.c.rows, job.c.cols, job.diagonals));
}

__device__ inline unsigned half_tiles(const Multiplication& job) {
  return 2 * tiles_per_plane(job) * job.planes();
}

/// A block's work: 256 rows and 128 columns of one plane of C.
struct HalfTile {
  int plane;
  Index row;
  Index col;

  __device__ HalfTile(const Multiplication& job, unsigned number) {
    const unsigned per_plane = tiles_per_plane(job);
    const TileCorner corner = tile_corner<band_rows, band_rows>(number / 2 % per_plane, job.c.rows,
                                                                job.c.cols, job.diagonals);
    plane = static_cast<int>(number / 2 / per_plane);
    row = corner.row;
    col = corner.col + number % 2 * slab_side;
  }

  /// The first slab of the upper or lower half of its rows.
  [[nodiscard]] const __device__ std::uint8_t* rows(const Multiplication& job, int half) const {
    return job.a[plane] + slab_offset(job.a, row + half * slab_side, 0);
  }
  [[nodiscard]] const __device__ std::uint8_t* cols(const Multiplication& job) const {
    return job.of_b(plane) + slab_offset(job.b, col, 0);
  }
  [[nodiscard]] __device__ std::uint8_t* first_column(const Multiplication& job) const {
    return job.c[plane] + band_offset(job.c, row, col);
  }

  /// Makes room in the sums for another run of slabs. After the last, each is a byte.
  __device__ __forceinline__ void reduce(const Multiplication& job, Word (&sums)[128],
                                         bool is_last) const {
    if (!job.bounds) {
      const residues::Modulus& modulus = job.basis.moduli[plane / (job.parts * job.steps)];
#pragma unroll
      for (Word& sum : sums) sum = modulus.reduce(sum);
    } else if (is_last) {
#pragma unroll
      for (Word& sum : sums) sum = residues::LowerBound::of(sum).code;
    } else {  // another run may take a sum past 2^31, as the tensor cores let it wrap, but not 2^32
#pragma unroll
      for (Word& sum : sums) sum = ::min(sum, residues::LowerBound::largest_sum);
    }
  }
};

/// The slabs of a tile in which both operands have entries that are not zero, and always the first.
/// A whole warp makes each call.
class SlabList {
 public:
  __device__ SlabList(const Multiplication& job, const HalfTile& tile)
      : all_(static_cast<int>(job.a.cols / slab_side)),
        of_a_(job.bounds ? nullptr : nonzero_marks(job.a, tile.plane % job.steps, tile.row)),
        of_b_(job.bounds ? nullptr : nonzero_marks(job.b, tile.plane % job.steps, tile.col)) {}

  [[nodiscard]] __device__ int count() const {
    int sum = 0;
    for (int first = 0; first < all_; first += 32) sum += __popc(marks_from(first));
    return sum;
  }

  /// At most count() times.
  __device__ int next() {
    while (left_ == 0) left_ = marks_from(first_ += 32);
    const int slab = first_ + lowest_bit(left_);
    left_ &= left_ - 1;
    return slab;
  }

 private:
  [[nodiscard]] __device__ unsigned marks_from(int first) const {
    const int slab = first + static_cast<int>(threadIdx.x % 32);
    return __ballot_sync(
        ~0U, slab < all_ && (of_a_ == nullptr || slab == 0 || (of_a_[slab] & of_b_[slab])));
  }

  int all_;
  const bool* of_a_;
  const bool* of_b_;
  int first_ = -32;
  unsigned left_ = 0;
};

/// Writes a quarter of the rows of 16 columns, in the order of row_in_band(). byte_of(group, v) is
/// value v of the tensor cores' fragment for the eight rows from 32 group + 8 run on.
template <class ByteOf>
__device__ __forceinline__ void write_runs(std::uint8_t* first_column, int run,
                                           const ByteOf& byte_of) {
  const unsigned lane = threadIdx.x % 32;
  std::uint8_t* const mine = first_column + lane / 4 * band_rows + lane % 4 * 16 + 64 * run;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    Word words[4] = {};
#pragma unroll
    for (int byte = 0; byte < 16; ++byte) {
      words[byte / 4] += byte_of(byte % 8, 2 * half + byte / 8) << 8 * (byte % 4);
    }
    *reinterpret_cast<uint4*>(mine + 8 * half * band_rows) = {words[0], words[1], words[2],
                                                              words[3]};
  }
}

}  // namespace lockstep::detail::gpu::cuda
