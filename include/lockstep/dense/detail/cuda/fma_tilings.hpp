#pragma once

// The table of numbers for ordinary multiply-adds. Its columns are those of tensor_tilings.

#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu::cuda {

// clang-format off
template <class T>
inline constexpr std::array fma_tilings{
    Tiling{"128x64",  128,  64, 16,   2, 2,  3},
    Tiling{"64x64",    64,  64, 16,   2, 2,  5},
    Tiling{"128x16",  128,  16, 16,   4, 1,  6},
    Tiling{"32x16",    32,  16, 16,   1, 1, 20}};
template <>
inline constexpr std::array fma_tilings<Complex<float>>{
    Tiling{"128x64",  128,  64,  8,   2, 2,  2},
    Tiling{"64x16",    64,  16, 16,   4, 1,  6},
    Tiling{"16x16",    16,  16, 16,   1, 2, 14}};
// Only cards without FP64 tensor cores run these two.
template <>
inline constexpr std::array fma_tilings<double>{
    Tiling{"64x64",    64,  64,  8,   2, 2,  3}};
template <>
inline constexpr std::array fma_tilings<Complex<double>>{
    Tiling{"32x32",    32,  32,  8,   2, 2,  3}};
// clang-format on

}  // namespace lockstep::detail::gpu::cuda
