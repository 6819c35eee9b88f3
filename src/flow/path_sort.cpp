#include <array>
#include <atomic>
#include <numeric>

#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {
namespace {

using ForEachPath = std::array<Index, 256>;

ForEachPath counts_of(const std::uint8_t* paths, Index count) {
  ForEachPath counts{};
  for (Index i = 0; i < count; ++i) ++counts[paths[i]];
  return counts;
}

void place(const std::uint8_t* paths, Index first, Index last, ForEachPath& next,
           Index* positions) {
  for (Index i = 0; i < last - first; ++i) positions[next[paths[i]]++] = first + i;
}

Index add_atomically(Index& counter, Index count) {
  return count == 0 ? 0 : std::atomic_ref(counter).fetch_add(count, std::memory_order_relaxed);
}

}  // namespace

void sort_stretch(const std::uint8_t* paths, Index first, Index last, Index* positions) {
  ForEachPath next = counts_of(paths, last - first);
  std::exclusive_scan(next.begin(), next.begin() + path_count, next.begin(), Index{0});
  place(paths, first, last, next, positions);
}

void count_stretch(const SortMemory& memory, int kinds, Index first, Index last) {
  const ForEachPath counts = counts_of(memory.paths + first, last - first);
  for (int path = 0; path < kinds; ++path) add_atomically(memory.totals[path], counts[path]);
}

void place_stretch(const SortMemory& memory, int kinds, Index first, Index last) {
  ForEachPath next = counts_of(memory.paths + first, last - first);
  Index start = 0;
  for (int path = 0; path < kinds; ++path) {
    next[path] = start + add_atomically(memory.placed[path], next[path]);
    start += memory.totals[path];
  }
  place(memory.paths + first, first, last, next, memory.positions);
}

}  // namespace lockstep::detail
