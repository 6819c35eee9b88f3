#pragma once

#if defined(_OPENMP)
#include <omp.h>
#endif

#include <lockstep/core/detail/fork.hpp>

#include "kernels.hpp"

namespace lockstep::cpu {

struct Range {
  Index begin;
  Index end;

  [[nodiscard]] Index size() const { return end - begin; }
};

/// Part `index` of `extent`, when that is cut into parts of `size`.
inline Range part(Index index, Index size, Index extent) {
  return {index * size, lesser((index + 1) * size, extent)};
}

template <class Visit>
void for_each_part(Range range, Index size, const Visit& visit) {
  for (Index x = range.begin; x < range.end; x += size) {
    visit(Range{x, lesser(x + size, range.end)});
  }
}

/// One thread's view of those that run a call. There may be fewer than were asked for.
struct Team {
  Index rank = 0;
  Index size = 1;

  /// This thread's part of `count` tasks. Only the first `count` threads get any.
  [[nodiscard]] Range share(Index count) const {
    if (size == 1) return {0, count};
    if (count <= size) return {lesser(rank, count), lesser(rank + 1, count)};
    return {count * rank / size, count * (rank + 1) / size};
  }

  void barrier() const {
    if (size == 1) return;  // the enclosing region, if any, is the caller's
#pragma omp barrier
  }
};

template <class Work>
void run_team([[maybe_unused]] int threads, const Work& work) {
#if defined(_OPENMP)
  if (threads > 1) {
    const auto in_region = [&] {
#pragma omp parallel num_threads(threads)
      work(Team{omp_get_thread_num(), omp_get_num_threads()});
    };
    if (!detail::is_forked_thread()) return in_region();
    if (detail::run_on_fresh_thread(in_region)) return;
  }
#endif
  work(Team{});
}

}  // namespace lockstep::cpu
