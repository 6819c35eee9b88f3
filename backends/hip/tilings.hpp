#pragma once

// The rows of the tensor cores' table that AMD's matrix cores use too.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <lockstep/dense/detail/gpu/slab.hpp>
#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu::hip {

inline constexpr int wavefront_lanes = 64;
inline constexpr std::size_t lds_bytes = std::size_t{64} * 1024;  // a compute unit's shared memory

/// Slabs keep the order that they have in global memory. The lanes that are served together read
/// 128 bytes, and the padding puts those in different banks.
template <class T>
constexpr int pad_for(Major order) {
  if (order == Major::x) return sizeof(T) == 4 ? 16 : 0;
  return sizeof(T) == 4 ? 2 : 1;
}

/// The same tile and warps, as wavefronts. Registers hold the next slab, so there is one stage.
template <class T>
constexpr Tiling on_wavefronts(std::string_view name) {
  Tiling row = *std::ranges::find(tensor_tilings<double>, name, &Tiling::name);
  const std::size_t bytes = (row.rows + row.cols) * (row.depth + pad_for<T>(Major::k)) * sizeof(T);
  row.blocks_per_sm = std::min(row.blocks_per_sm, static_cast<int>(lds_bytes / bytes));
  row.stages = 1;
  row.lanes = wavefront_lanes;
  row.threads = wavefront_lanes * row.warps_down * row.warps_across;
  return row;
}

template <class T>
inline constexpr std::array mfma_tilings{on_wavefronts<T>("128x64"), on_wavefronts<T>("128x128"),
                                         on_wavefronts<T>("64x32"), on_wavefronts<T>("16x16")};
template <class Real>
inline constexpr std::array mfma_tilings<Complex<Real>>{on_wavefronts<Complex<Real>>("64x64"),
                                                        on_wavefronts<Complex<Real>>("16x16")};

}  // namespace lockstep::detail::gpu::hip
