#include "classics/picture.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include <png.h>

#include "support/text.hpp"
#include "support/types.hpp"

namespace lockstep::perf {

int side_for(Index cells, int step) {
  return static_cast<int>(round_up(static_cast<Index>(std::ceil(std::sqrt(cells))), step));
}

std::string picture_of(int side, const std::function<double(Index pixel)>& brightness) {
  const Index shown = std::min(side, 256);
  const auto level = [](double share) {
    return static_cast<png_byte>(share > 0 ? 255 * std::min(share, 1.0) : 0);
  };
  std::vector<png_byte> colours;  // from black through blue to white
  for (int colour = 0; colour < 256; ++colour) {
    const double share = colour / 255.0;
    colours.insert(colours.end(), {level(share * share), level(share), level(std::sqrt(share))});
  }
  std::vector<png_byte> pixels;
  for (Index y = shown - 1; y >= 0; --y) {
    for (Index x = 0; x < shown; ++x) {
      pixels.push_back(level(brightness(y * side / shown * side + x * side / shown)));
    }
  }

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = shown;
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = 256;
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(bytes, 0);
  if (png_image_write_to_memory(&image, file.data(), &bytes, 0, pixels.data(), 0, colours.data()) ==
      0) {
    throw std::runtime_error(std::string("cannot make a picture: ") + image.message);
  }
  return in_base_64(file.substr(0, bytes));
}

}  // namespace lockstep::perf
