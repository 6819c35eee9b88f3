#pragma once

// From a block's registers to C. The sums pass through shared memory, so that one short loop with
// coalesced accesses serves every tile, target and layout. Only the usual case has a shorter way.

#include <type_traits>

#include <lockstep/dense/detail/contract/tile_order.hpp>
#include <lockstep/dense/detail/cuda/ptx.cuh>
#include <lockstep/dense/detail/gpu/arguments.hpp>
#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu::cuda {

/// The epilogue of a plain product.
struct Unchanged {
  template <class T>
  __device__ T operator()(T value, Index /*row*/, Index /*col*/) const {
    return value;
  }
};

template <class Tile, class Epilogue>
class WriteBack {
  using T = typename Tile::Scalar;
  static constexpr int tile_rows = Tile::tiling.rows;
  static constexpr int tile_cols = Tile::tiling.cols;
  static constexpr int threads = Tile::tiling.threads;
  static constexpr int run = 16 / sizeof(T);
  static constexpr int pitch = tile_rows + run;
  static constexpr int pipeline_entries =
      Tile::tiling.stages * (Tile::SlabA::size + Tile::SlabB::size);
  static constexpr int pass_cols =
      pitch * tile_cols <= pipeline_entries ? tile_cols : tile_cols / 2;

  // In single precision the cache would flush subnormal sums to zero.
  static constexpr bool can_add = std::is_same_v<T, double> && std::is_same_v<Epilogue, Unchanged>;

 public:
  static constexpr int shared_entries = pitch * pass_cols;

  __device__ WriteBack(const GemmArguments<T>& args, TileCorner corner)
      : args_(args), corner_(corner) {}

  /// Asks for the entries that will be read, so that they reach the L2 cache in the meantime.
  __device__ __forceinline__ void prefetch() const {
    constexpr int line = 128 / sizeof(T);
    constexpr int lines_down = (tile_rows + line - 1) / line;
    const int i = static_cast<int>(threadIdx.x % lines_down) * line;
    if (args_.c_is_replaced || args_.c.strides.row != 1 || i >= rows()) return;
#pragma unroll 1
    for (int t = 0; t < args_.c.count; ++t) {
      if (!args_.c.blocks[t].is_read() || is_added(t)) continue;
#pragma unroll 1
      for (int j = threadIdx.x / lines_down; j < cols(); j += threads / lines_down) {
        prefetch_to_l2(corner_of(t) + args_.c.strides.offset(i, j));
      }
    }
  }

  __device__ __forceinline__ void operator()(const Tile& tile, T* shared,
                                             const Epilogue& epilogue) const {
    const bool is_vectorisable = args_.c_vectorisable && wanted().covers(tile_rows, tile_cols);
    if constexpr (Tile::writes_directly && std::is_same_v<Epilogue, Unchanged>) {
      if (is_vectorisable && args_.c_is_replaced) return write_directly(tile);
    }
#pragma unroll 1
    for (int first = 0; first < tile_cols; first += pass_cols) {
      __syncthreads();
#pragma unroll
      for (int j = 0; j < Tile::cols; ++j) {
        const unsigned col = Tile::col(j) - first;
        if (pass_cols < tile_cols && col >= pass_cols) continue;
#pragma unroll
        for (int i = 0; i < Tile::rows; ++i) tile.store(shared + col * pitch + Tile::row(i), i, j);
      }
      __syncthreads();
#pragma unroll 1
      for (int t = 0; t < args_.c.count; ++t) {
        if (is_added(t)) {
          if constexpr (can_add) add(t, shared, first);
        } else if (is_vectorisable) {
          write<run, 16>(t, shared, first, epilogue);
        } else {
          write<1, alignof(T)>(t, shared, first, epilogue);
        }
      }
    }
  }

 private:
  __device__ int rows() const { return lesser(args_.a.extent - corner_.row, tile_rows); }
  __device__ int cols() const { return lesser(args_.b.extent - corner_.col, tile_cols); }
  __device__ Diagonals wanted() const { return args_.c.diagonals.from(corner_.row, corner_.col); }
  __device__ bool is_added(int t) const {
    return can_add && args_.c.blocks[t].beta == T(1) && args_.c.strides.row == 1;
  }
  __device__ T* corner_of(int t) const {
    return args_.c.blocks[t].data + blockIdx.y * args_.part_stride +
           args_.c.strides.offset(corner_.row, corner_.col);
  }

  /// With no barrier, and no arithmetic that would queue behind other blocks' products.
  __device__ __forceinline__ void write_directly(const Tile& tile) const {
    struct alignas(Tile::adjacent_rows * sizeof(T)) Run {
      T entries[Tile::adjacent_rows];
    };
    T* const start = corner_of(0) + Tile::row(0) + Tile::col(0) * args_.c.strides.col;
    const int rows_left = rows() - Tile::row(0);
    const int cols_left = cols() - Tile::col(0);
#pragma unroll
    for (int j = 0; j < Tile::cols; ++j) {
      const int right = Tile::col(j) - Tile::col(0);
#pragma unroll
      for (int i = 0; i < Tile::rows; i += Tile::adjacent_rows) {
        const int below = Tile::row(i) - Tile::row(0);
        Run sums;
#pragma unroll
        for (int e = 0; e < Tile::adjacent_rows; ++e) sums.entries[e] = tile.sum(i + e, j);
        if (below < rows_left && right < cols_left) {
          *reinterpret_cast<Run*>(start + right * args_.c.strides.col + below) = sums;
        }
      }
    }
  }

  /// Lets the L2 cache add to the target, so that the block need not wait for a load. No other
  /// thread touches the entry, so the order of the sums is still fixed.
  __device__ __forceinline__ void add(int t, const T* shared, int first_col) const {
    const int i = threadIdx.x % tile_rows;
    const Diagonals part = wanted().from(i, first_col);
    const int j_end = i < rows() ? ::min(cols() - first_col, pass_cols) : 0;
    const auto first = static_cast<int>(lesser(part.most < 0 ? -part.most : 0, j_end));
    const auto end = static_cast<int>(lesser(1 - part.least, j_end));
    const T alpha = args_.c.blocks[t].alpha;
    T* const start = corner_of(t) + args_.c.strides.offset(i, first_col);
#pragma unroll 8
    for (int j = threadIdx.x / tile_rows; j < end; j += threads / tile_rows) {
      if (j >= first) add_in_l2(start + j * args_.c.strides.col, alpha * shared[j * pitch + i]);
    }
  }

  /// Threads lie along the lines in which C is adjacent, and step from line to line.
  template <int Width, int Alignment>
  __device__ __forceinline__ void write(int t, const T* shared, int first_col,
                                        const Epilogue& epilogue) const {
    struct alignas(Alignment) Run {
      T entries[Width];
    };
    constexpr int per_column = tile_rows / Width;
    static_assert(threads % per_column == 0 && threads % pass_cols == 0);
    const Strides strides = args_.c.strides;
    const bool by_rows = Alignment < 16 && strides.col < strides.row;
    const int i0 = by_rows ? threadIdx.x / pass_cols : threadIdx.x % per_column * Width;
    const int j0 = by_rows ? threadIdx.x % pass_cols : threadIdx.x / per_column;
    const int di = by_rows ? threads / pass_cols : 0;
    const int dj = by_rows ? 0 : threads / per_column;
    const int i_end = rows();
    const int j_end = ::min(cols() - first_col, pass_cols);
    const auto is_inside = [&](int e) { return i0 + e * di < i_end && j0 + e * dj < j_end; };
    const Diagonals part = wanted().from(i0, first_col + j0);
    const auto is_wanted = [&](int e) { return Alignment == 16 || part.holds(e * di, e * dj); };

    const Target<T> target = args_.c.blocks[t];
    T* const start = corner_of(t) + strides.offset(i0, first_col + j0);
    const Index step = strides.offset(di, dj);
    const auto entry = [&](int e) { return reinterpret_cast<Run*>(start + e * step); };

    // A batch's loads all start before its first store, which the compiler must assume to alias.
    constexpr int batch = lesser(ceil_div(per_column * pass_cols, threads), 4);
#pragma unroll 1
    for (int first = 0; is_inside(first); first += batch) {
      Run old[batch] = {};
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        if (target.is_read() && is_inside(first + e) && is_wanted(first + e))
          old[e] = *entry(first + e);
      }
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        if (!is_inside(first + e)) break;
        if (!is_wanted(first + e)) continue;
        const int i = i0 + (first + e) * di;
        const int j = j0 + (first + e) * dj;
        const Index col = corner_.col + first_col + j;
        Run sums = *reinterpret_cast<const Run*>(shared + j * pitch + i);
#pragma unroll
        for (int w = 0; w < Width; ++w) {
          const T sum = conjugate_if(args_.conjugates_sums, sums.entries[w]);
          const Index row = corner_.row + i + w;
          sums.entries[w] =
              epilogue(scaled(target.alpha, sum) + scaled(target.beta, old[e].entries[w]),
                       args_.c_transposed ? col : row, args_.c_transposed ? row : col);
        }
        *entry(first + e) = sums;
      }
    }
  }

  const GemmArguments<T>& args_;
  TileCorner corner_;
};

}  // namespace lockstep::detail::gpu::cuda
