#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <png.h>

namespace euler {

/// Writes n x n values, by rows from the bottom, as a PNG file: black for the least, then red and
/// yellow, and white for the greatest.
inline void write_picture(const std::string& path, const std::vector<double>& values, int n) {
  const auto [least, most] = std::ranges::minmax(values);
  std::vector<png_byte> pixels;
  for (const double value : values) {
    const double heat = most > least ? 3 * (value - least) / (most - least) : 0;
    for (const double colour : {heat, heat - 1, heat - 2}) {
      pixels.push_back(static_cast<png_byte>(255 * std::clamp(colour, 0.0, 1.0)));
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = n;
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), -3 * n, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path + ": " + image.message);
  }
}

}  // namespace euler
