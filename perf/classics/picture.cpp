#include "classics/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <lockstep/core/detail/index.hpp>

#include "support/text.hpp"

namespace lockstep::perf {

int side_for(Index cells, int step) {
  return static_cast<int>(detail::round_up(static_cast<Index>(std::ceil(std::sqrt(cells))), step));
}

std::string picture_of(int side, const std::function<double(Index pixel)>& brightness) {
  const auto shown = static_cast<std::uint32_t>(std::min<Index>(detail::round_up(side, 4), 256));
  const auto level = [](double share) {
    return static_cast<char>(static_cast<int>(share > 0 ? 255 * std::min(share, 1.0) : 0));
  };
  std::string file = "BM";
  constexpr std::uint32_t header = 54 + 4 * 256;
  // One plane of 8 bits, uncompressed.
  for (const std::uint32_t field : {header + shown * shown, 0U, header, 40U, shown, shown,
                                    8U << 16 | 1U, 0U, 0U, 0U, 0U, 0U, 0U}) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(field >> shift);
  }
  for (int colour = 0; colour < 256; ++colour) {  // from black through blue to white
    const double share = colour / 255.0;
    file += {level(std::sqrt(share)), level(share), level(share * share), 0};
  }
  for (Index y = 0; y < shown; ++y) {
    for (Index x = 0; x < shown; ++x) {
      file += level(brightness(y * side / shown * side + x * side / shown));
    }
  }
  return in_base_64(file);
}

}  // namespace lockstep::perf
