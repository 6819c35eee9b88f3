#pragma once

// Moves one operand from global to shared memory, a slab of the inner dimension at a time.

#include <lockstep/dense/detail/cuda/ptx.cuh>
#include <lockstep/dense/detail/gpu/slab.hpp>

namespace lockstep::detail::gpu::cuda {

/// One thread's share of copying a tile's slabs. Threads walk along `Source`, the panel's major
/// index, so that their reads coalesce. Places past the panel's last x are left as they are: they
/// only reach sums that are never written.
template <class Layout, Major Source, int Threads>
class SlabCopier {
  using T = typename Layout::Scalar;
  static constexpr bool along_x = Source == Major::x;
  static constexpr int line = along_x ? Layout::extent : Layout::depth;
  static constexpr int lines = along_x ? Layout::depth : Layout::extent;

  // A slab that is reordered on its way has to be copied entry by entry.
  static constexpr bool reorders = Source != Layout::major;
  static constexpr int run = 16 / sizeof(T);

 public:
  __device__ SlabCopier(const Panel<T>& panel, Index x0, Index part)
      : panel_(panel),
        corner_(panel.data + x0 * panel.x_stride + part * panel.part_stride),
        xs_(static_cast<int>(lesser(panel.extent - x0, Layout::extent))) {}

  /// Whether a Cursor<true> may be used.
  __device__ bool can_go_wide() const {
    return reorders ? along() == 1 : panel_.vectorisable && (!along_x || xs_ % run == 0);
  }

  /// Copies the slabs, 16 bytes or one entry at a time.
  template <bool Wide>
  class Cursor {
    static constexpr bool wide = Wide && !reorders;
    static constexpr int width = wide ? run : 1;
    // A thread that copies single entries takes one from each 32-byte sector of its lines, which
    // needs no address arithmetic if they are dense.
    static constexpr int span = Wide && reorders ? lesser(2 * run, line) : line;
    static constexpr int threads_per_line = span / width;
    static constexpr int lines_per_pass = Threads / threads_per_line;
    static constexpr int passes = (lines + lines_per_pass - 1) / lines_per_pass;
    static_assert(Threads % threads_per_line == 0 && (lines % lines_per_pass == 0 || passes == 1));

   public:
    __device__ explicit Cursor(const SlabCopier& copier) {
      const int position = static_cast<int>(threadIdx.x % threads_per_line) * width;
      const int first_line = static_cast<int>(threadIdx.x / threads_per_line);
      from_ = reinterpret_cast<const char*>(copier.corner_ + position * copier.along() +
                                            first_line * copier.across());
      pass_bytes_ = lines_per_pass * copier.across() * sizeof(T);
      turn_bytes_ = Layout::depth * copier.panel_.k_stride * sizeof(T) - (passes - 1) * pass_bytes_;
      to_ = offset(position, first_line);
      xs_left_ = first_line < lines ? copier.xs_ - (along_x ? position : first_line) : 0;
    }

    /// No branches, so that the compiler can weave these copies in between the arithmetic.
    __device__ __forceinline__ void copy_next(T* slab, bool wanted) {
      if (!wanted) xs_left_ = 0;
#pragma unroll
      for (int l = 0; l < lines; l += lines_per_pass) {
#pragma unroll
        for (int at = 0; at < line; at += span) {
          copy_entries<width, wide ? 16 : alignof(T)>(
              slab + to_ + offset(at, l), from_ + at * sizeof(T), (along_x ? 0 : l) < xs_left_);
        }
        advance(from_, l + lines_per_pass < lines ? pass_bytes_ : turn_bytes_);
      }
    }

    /// Copies the `ks` inner indices that begin `skipped` further on, and fills up with zeros.
    __device__ __forceinline__ void copy_partial(const SlabCopier& copier, T* slab, Index skipped,
                                                 int ks) const {
      constexpr int entry_bytes = sizeof(T);
      constexpr int piece = wide ? 16 : alignof(T);
      const char* from = from_ + skipped * copier.panel_.k_stride * entry_bytes;
      ks -= along_x ? threadIdx.x / threads_per_line : threadIdx.x % threads_per_line * width;
#pragma unroll
      for (int l = 0; l < lines; l += lines_per_pass, from += pass_bytes_) {
#pragma unroll
        for (int at = 0; at < line; at += span) {
          const int inside = along_x ? (l < ks ? width : 0) : ::max(ks - at, 0);
#pragma unroll
          for (int byte = 0; byte < width * entry_bytes; byte += piece) {
            copy_async_part_if<piece>((along_x ? 0 : l) < xs_left_,
                                      reinterpret_cast<char*>(slab + to_ + offset(at, l)) + byte,
                                      from + at * entry_bytes + byte,
                                      ::min(inside * entry_bytes, piece));
          }
        }
      }
    }

   private:
    const char* from_;
    Index pass_bytes_;
    Index turn_bytes_;  ///< from a slab's last pass to the next slab's first
    int to_;
    int xs_left_;
  };

 private:
  __device__ Index along() const { return along_x ? panel_.x_stride : panel_.k_stride; }
  __device__ Index across() const { return along_x ? panel_.k_stride : panel_.x_stride; }
  __device__ static constexpr int offset(int position, int line_number) {
    return along_x ? Layout::offset(position, line_number) : Layout::offset(line_number, position);
  }

  /// Copies `Width` adjacent entries in pieces of `Piece` bytes.
  template <int Width, int Piece>
  __device__ __forceinline__ static void copy_entries(T* to, const void* from, bool wanted) {
#pragma unroll
    for (int byte = 0; byte < Width * static_cast<int>(sizeof(T)); byte += Piece) {
      copy_async_if<Piece>(wanted, reinterpret_cast<char*>(to) + byte,
                           static_cast<const char*>(from) + byte);
    }
  }

  const Panel<T>& panel_;
  const T* corner_;
  int xs_;
};

}  // namespace lockstep::detail::gpu::cuda
