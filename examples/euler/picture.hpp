#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace euler {

/// Writes n x n values, by rows from the bottom, as a BMP file: black for the least, then red and
/// yellow, and white for the greatest.
inline void write_picture(const std::string& path, const std::vector<double>& values, int n) {
  std::ofstream file(path, std::ios::binary);
  const auto put = [&](std::uint32_t number, int bytes) {
    for (int b = 0; b < bytes; ++b) file.put(static_cast<char>(number >> 8 * b));
  };
  constexpr std::uint32_t header = 54;
  const auto side = static_cast<std::uint32_t>(n);
  file << "BM";
  // One plane of 32 bits, uncompressed.
  for (const std::uint32_t field : {header + 4 * side * side, 0U, header, 40U, side, side,
                                    32U << 16 | 1U, 0U, 0U, 0U, 0U, 0U, 0U}) {
    put(field, 4);
  }

  const auto [least, most] = std::ranges::minmax(values);
  for (const double value : values) {
    const double heat = most > least ? 3 * (value - least) / (most - least) : 0;
    for (const double colour : {heat - 2, heat - 1, heat, 1.0}) {
      put(static_cast<std::uint32_t>(255 * std::clamp(colour, 0.0, 1.0)), 1);
    }
  }
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace euler
