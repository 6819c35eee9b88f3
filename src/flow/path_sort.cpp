#include <array>
#include <numeric>

#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

void sort_stretch(const std::uint8_t* paths, Index first, Index last, Index* positions) {
  std::array<int, path_count> next{};
  for (Index i = 0; i < last - first; ++i) ++next[paths[i]];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  for (Index i = 0; i < last - first; ++i) positions[next[paths[i]]++] = first + i;
}

}  // namespace lockstep::detail
