#pragma once

// Moves one operand from global to shared memory, a slab of the inner dimension at a time.
// A and B are treated alike: an operand is indexed by (x, k), x being a row of A or a column of B.

#include <cstdint>

#include <lockstep/dense/detail/operands.hpp>

#include "ptx.cuh"

namespace lockstep::cuda {

using detail::Index;

/// Which index is adjacent in memory.
enum class Major { x, k };

/// An operand in global memory.
template <class T>
struct Panel {
  const T* data;
  Index extent;  ///< along x
  Index x_stride;
  Index k_stride;
  Major major;
  bool vectorisable;  ///< every line along the major index is dense and starts on 16 bytes
  bool conjugated;

  /// `operand` has x as its row index.
  static Panel of(const detail::Sum<T>& operand, Index extent) {
    const auto [x_stride, k_stride] = operand.strides;
    const T* data = operand.terms[0].data;
    const Major major = k_stride < x_stride ? Major::k : Major::x;
    const Index along = major == Major::k ? k_stride : x_stride;
    const Index across = major == Major::k ? x_stride : k_stride;
    const bool vectorisable = along == 1 && across * sizeof(T) % 16 == 0 &&
                              reinterpret_cast<std::uintptr_t>(data) % 16 == 0;
    return {data, extent, x_stride, k_stride, major, vectorisable, operand.conjugated};
  }
};

/// The layout of a slab in shared memory. `Pad` keeps a warp's reads in different banks.
template <class T, int Extent, int Depth, Major Order, int Pad>
struct Slab {
  using Scalar = T;
  static constexpr int extent = Extent;
  static constexpr int depth = Depth;
  static constexpr Major major = Order;
  static constexpr int pitch = (Order == Major::x ? Extent : Depth) + Pad;
  static constexpr int size = pitch * (Order == Major::x ? Depth : Extent);

  __device__ static constexpr int offset(int x, int k) {
    return Order == Major::x ? k * pitch + x : x * pitch + k;
  }
};

/// One thread's share of copying a tile's slabs, in order of k. Threads walk along `Source`, the
/// panel's major index, so that their reads coalesce.
template <class Layout, Major Source, int Threads>
class SlabCopier {
  using T = typename Layout::Scalar;
  static constexpr bool along_x = Source == Major::x;
  static constexpr int line = along_x ? Layout::extent : Layout::depth;
  static constexpr int lines = along_x ? Layout::depth : Layout::extent;

  // A slab that is reordered on its way has to be copied entry by entry.
  static constexpr bool reorders = Source != Layout::major;
  static constexpr int width = reorders ? 1 : 16 / sizeof(T);

 public:
  __device__ SlabCopier(const Panel<T>& panel, Index x0)
      : panel_(panel),
        corner_(panel.data + x0 * panel.x_stride),
        xs_(static_cast<int>(detail::lesser(panel.extent - x0, Layout::extent))) {}

  /// Whether copy_fast() may take the slabs that are of full depth.
  __device__ bool is_fast() const {
    return xs_ == Layout::extent && (reorders || panel_.vectorisable);
  }

  /// No branches, so that the compiler can weave these copies in between the arithmetic.
  __device__ __forceinline__ void copy_fast(T* slab) {
    copy_whole<width, reorders ? alignof(T) : 16>(slab, reorders ? along() : 1);
    corner_ += Layout::depth * panel_.k_stride;
  }

  /// Copies any slab, given how much of k is left. Entries past the panel's edges become zero.
  __device__ __forceinline__ void copy(T* slab, Index k_left) {
    if (xs_ == Layout::extent && k_left >= Layout::depth) {
      copy_whole<1, alignof(T)>(slab, along());
    } else {
      copy_edge(slab, static_cast<int>(detail::lesser(k_left, Layout::depth)));
    }
    corner_ += Layout::depth * panel_.k_stride;
  }

 private:
  __device__ Index along() const { return along_x ? panel_.x_stride : panel_.k_stride; }
  __device__ Index across() const { return along_x ? panel_.k_stride : panel_.x_stride; }
  __device__ static constexpr int offset(int position, int line_number) {
    return along_x ? Layout::offset(position, line_number) : Layout::offset(line_number, position);
  }

  /// Copies `Width` adjacent entries in pieces of `Piece` bytes.
  template <int Width, int Piece>
  __device__ __forceinline__ static void copy_entries(T* to, const T* from) {
#pragma unroll
    for (int byte = 0; byte < Width * static_cast<int>(sizeof(T)); byte += Piece) {
      copy_async<Piece>(reinterpret_cast<char*>(to) + byte,
                        reinterpret_cast<const char*>(from) + byte);
    }
  }

  template <int Width, int Piece>
  __device__ __forceinline__ void copy_whole(T* slab, Index step) const {
    constexpr int threads_per_line = line / Width;
    constexpr int lines_per_pass = Threads / threads_per_line;
    static_assert(Threads % threads_per_line == 0 && lines % lines_per_pass == 0);
    const int position = static_cast<int>(threadIdx.x % threads_per_line) * Width;
    const int first_line = static_cast<int>(threadIdx.x / threads_per_line);
    T* to = slab + offset(position, first_line);
    const T* from = corner_ + position * step + first_line * across();
#pragma unroll
    for (int l = 0; l < lines; l += lines_per_pass) {
      copy_entries<Width, Piece>(to + offset(0, l), from);
      from += lines_per_pass * across();
    }
  }

  __device__ __forceinline__ void copy_edge(T* slab, int ks) const {
    const int position = static_cast<int>(threadIdx.x % line);
    const int filled_lines = position >= (along_x ? xs_ : ks) ? 0 : along_x ? ks : xs_;
    int l = static_cast<int>(threadIdx.x / line);
    const T* from = corner_ + position * along() + l * across();
#pragma unroll 1
    for (; l < lines; l += Threads / line, from += Threads / line * across()) {
      if (l < filled_lines) {
        copy_entries<1, alignof(T)>(slab + offset(position, l), from);
      } else {
        slab[offset(position, l)] = T(0);
      }
    }
  }

  const Panel<T>& panel_;
  const T* corner_;  ///< of the next slab
  int xs_;
};

}  // namespace lockstep::cuda
